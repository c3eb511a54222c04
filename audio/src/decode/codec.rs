//! Turns packets into samples: with symphonia's decoders, except for surround Vorbis.

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use symphonia::core::audio::{
    AsGenericAudioBufferRef, AudioBuffer, AudioMut, AudioSpec, GenericAudioBufferRef,
};
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::{Error, Result};
use symphonia::core::packet::Packet;

pub(super) enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    /// symphonia 0.6 undoes channel coupling in the wrong order, which silences a channel of 5.1.
    SurroundVorbis(Box<Vorbis>),
}

impl Codec {
    pub(super) fn new(parameters: &AudioCodecParameters, gapless: bool) -> Result<Self> {
        if parameters.codec == CODEC_ID_VORBIS
            && parameters.channels.as_ref().is_some_and(|it| it.count() > 2)
        {
            let vorbis = Vorbis::new(parameters).ok_or(Error::DecodeError("vorbis: invalid header"))?;
            return Ok(Self::SurroundVorbis(Box::new(vorbis)));
        }
        let options = AudioDecoderOptions::default().gapless(gapless);
        symphonia::default::get_codecs().make_audio_decoder(parameters, &options).map(Self::Symphonia)
    }

    /// Some containers state the rate wrongly or not at all, so this is the codec's own.
    pub(super) fn rate(&self) -> Option<u32> {
        match self {
            Self::Symphonia(decoder) => decoder.codec_params().sample_rate,
            Self::SurroundVorbis(vorbis) => Some(vorbis.identity.audio_sample_rate),
        }
    }

    pub(super) fn decode(&mut self, packet: &Packet) -> Result<GenericAudioBufferRef<'_>> {
        match self {
            Self::Symphonia(decoder) => decoder.decode(packet),
            Self::SurroundVorbis(vorbis) => vorbis.decode(packet),
        }
    }
}

pub(super) struct Vorbis {
    identity: IdentHeader,
    setup: SetupHeader,
    overlap: PreviousWindowRight,
    /// For each channel in WAV's order, its place in Vorbis's.
    order: &'static [usize],
    block: AudioBuffer<f32>,
}

impl Vorbis {
    fn new(parameters: &AudioCodecParameters) -> Option<Self> {
        const IDENTITY_BYTES: usize = 30;
        let (identity, setup) = parameters.extra_data.as_ref()?.split_at_checked(IDENTITY_BYTES)?;
        let identity = read_header_ident(identity).ok()?;
        let block_sizes = (identity.blocksize_0, identity.blocksize_1);
        let order: &[usize] = match identity.audio_channels {
            3 => &[0, 2, 1],
            4 => &[0, 1, 2, 3],
            5 => &[0, 2, 1, 3, 4],
            6 => &[0, 2, 1, 5, 3, 4],
            7 => &[0, 2, 1, 6, 5, 3, 4],
            8 => &[0, 2, 1, 7, 5, 6, 3, 4],
            _ => return None,
        };
        let spec = AudioSpec::new(identity.audio_sample_rate, parameters.channels.clone()?);
        Some(Self {
            setup: read_header_setup(setup, identity.audio_channels, block_sizes).ok()?,
            overlap: PreviousWindowRight::new(),
            order,
            block: AudioBuffer::new(spec, 1 << identity.blocksize_1),
            identity,
        })
    }

    fn decode(&mut self, packet: &Packet) -> Result<GenericAudioBufferRef<'_>> {
        let channels: Vec<Vec<f32>> =
            read_audio_packet_generic(&self.identity, &self.setup, &packet.data, &mut self.overlap)
                .map_err(|_| Error::DecodeError("vorbis: invalid packet"))?;
        self.block.clear();
        self.block.render_silence(Some(channels[0].len()));
        for (plane, &source) in self.block.iter_planes_mut().zip(self.order) {
            plane.copy_from_slice(&channels[source]);
        }
        self.block.trim(packet.trim_start.get() as usize, packet.trim_end.get() as usize);
        Ok(self.block.as_generic_audio_buffer_ref())
    }
}
