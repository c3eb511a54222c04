//! Lists the server's sources, and records from one.

use player_transport::{Frame, SampleRate};
use pulseaudio::protocol::stream::BufferAttr;
use pulseaudio::protocol::{
    Command, CreateRecordStreamReply, ProtocolError, RecordStreamParams, SampleFormat, SampleSpec,
    SourceInfo, SourceInfoList,
};

use super::connection::{Connection, stream_flags};
use crate::device::recorded::{Recorded, one_channel};
use crate::device::request::DeviceInfo;

const BLOCKS_A_SECOND: u32 = 100;

pub(in crate::device) fn inputs() -> Vec<DeviceInfo> {
    let describe = |source: SourceInfo| DeviceInfo {
        id: format!("pulseaudio:{}", source.name.to_string_lossy()),
        name: source.description.unwrap_or(source.name).to_string_lossy().into(),
        is_default: false,
    };
    sources().into_iter().flat_map(|(_, all)| all).map(describe).collect()
}

fn sources() -> Option<(Connection, SourceInfoList)> {
    let mut server = Connection::open().ok()??;
    let all = server.ask(&Command::GetSourceInfoList).ok()?;
    Some((server, all))
}

pub(in crate::device) fn record(
    name: &str,
    channel: Option<usize>,
    take: &mut dyn FnMut(Recorded) -> bool,
) -> Result<(), String> {
    let (mut server, all) = sources().ok_or("its server is gone")?;
    let source = all.iter().find(|it| it.name.to_string_lossy() == name).ok_or("it is gone")?;
    let (channels, rate) =
        (usize::from(source.channel_map.num_channels()), SampleRate(source.sample_spec.sample_rate));
    if channel.is_some_and(|it| it >= channels) {
        return Err(format!("it has {channels} channels"));
    }
    let (failed, frame_bytes) = (|cause: ProtocolError| cause.to_string(), channels * size_of::<f32>());
    let request = Command::CreateRecordStream(RecordStreamParams {
        sample_spec: SampleSpec { format: SampleFormat::Float32Le, ..source.sample_spec },
        channel_map: source.channel_map,
        source_name: Some(source.name.clone()),
        buffer_attr: BufferAttr {
            fragment_size: rate.0 / BLOCKS_A_SECOND * frame_bytes as u32,
            ..Default::default()
        },
        flags: stream_flags(),
        ..Default::default()
    });
    server.ask::<CreateRecordStreamReply>(&request).map_err(failed)?;
    let mut bytes = Vec::new();
    loop {
        bytes.extend_from_slice(server.receive_samples().map_err(failed)?.ok_or("its server took it away")?);
        let pick = |frame: &[u8]| {
            one_channel(channel, channels, |index| f32::from_le_bytes(frame.as_chunks().0[index]))
        };
        let samples = Vec::from_iter(bytes.chunks_exact(frame_bytes).map(pick));
        bytes.drain(..samples.len() * frame_bytes);
        let time = crate::now() + rate.seconds_at(Frame(-(samples.len() as i64)));
        if !take(Recorded { samples: &samples, rate, time }) {
            return Ok(());
        }
    }
}
