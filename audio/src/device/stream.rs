//! A cpal stream in whatever format the device wants.

use std::sync::Arc;
use std::time::Duration;

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{
    BufferSize, Device, Error, ErrorKind, FromSample, OutputCallbackInfo, SampleFormat, SizedSample, Stream,
    StreamConfig, SupportedBufferSize, SupportedStreamConfig,
};
use player_motion::Seconds;
use player_transport::SampleRate;

use super::dropouts::DropoutDetector;
use super::open_stream::{OpenStream, period_frames};
use super::renderer::{Renderer, RendererHandle};
use super::request::{DeviceError, DeviceInfo, DeviceRequest};

/// A larger buffer is rendered in parts.
const SCRATCH_FRAMES: usize = 16_384;
const DRIVER_TIMEOUT: Duration = Duration::from_secs(3);
/// Exactly 1 would overflow a 24-bit sample.
const LOUDEST: f32 = 1.0 - f32::EPSILON;

pub(super) fn open(
    device: &Device,
    info: DeviceInfo,
    request: &DeviceRequest,
    promote: fn(),
) -> Result<OpenStream, DeviceError> {
    let is_jack = info.id.starts_with("jack:");
    let (stream, renderer) = start(device, request, (!is_jack).then_some(promote)).map_err(|cause| {
        let own_rate = device.default_output_config().ok().map(|config| SampleRate(config.sample_rate()));
        match own_rate.zip(request.rate) {
            Some((now, needed)) if now != needed && cause.kind() == ErrorKind::UnsupportedConfig => {
                DeviceError::OtherRate { id: info.id.clone(), now, needed }
            }
            _ => DeviceError::Open(info.id.clone(), cause.to_string()),
        }
    })?;
    #[cfg(feature = "jack")]
    if is_jack {
        let (watcher, warning) = super::jack_patch::restore(&request.jack_patch, &renderer.health)
            .map_err(|cause| DeviceError::Open(info.id.clone(), cause.to_string()))?;
        // The watcher is dropped first, or it would take the closing for a change to the patch.
        let outputs = renderer.channels.min(watcher.outputs);
        return Ok(OpenStream { info, outputs, warning, renderer, stream: Box::new((watcher, stream)) });
    }
    let is_plug_in = info.id.starts_with("alsa:") && !info.id.contains("hw:");
    let warning = (is_plug_in && request.least_channels > 2).then(|| {
        "an ALSA plug-in may mix the buses into one another; choose the card's own hw: device".into()
    });
    Ok(OpenStream { info, outputs: renderer.channels, warning, renderer, stream: Box::new(stream) })
}

fn start(
    device: &Device,
    request: &DeviceRequest,
    promote: Option<fn()>,
) -> Result<(Stream, RendererHandle), Error> {
    let supported = choose_config(device, request)?;
    let rate = SampleRate(supported.sample_rate());
    let attempt = |buffer_size| {
        let (renderer, handle) = Renderer::new(rate, supported.channels().into(), promote);
        let config = StreamConfig { buffer_size, ..supported.config() };
        let stream = builder(supported.sample_format())?(device, config, renderer)?;
        stream.play()?;
        Ok((stream, handle))
    };
    let is_wasapi = device.id()?.host().name() == "WASAPI";
    match buffer_frames(supported.buffer_size(), period_frames(rate), is_wasapi) {
        Some(frames) => attempt(BufferSize::Fixed(frames)).or_else(|_: Error| attempt(BufferSize::Default)),
        None => attempt(BufferSize::Default),
    }
}

/// What size to ask for, where there is a choice. Left alone, some ALSA devices queue all that they can hold.
fn buffer_frames(supported: &SupportedBufferSize, period: u32, is_wasapi: bool) -> Option<u32> {
    // WASAPI's size is that of its whole queue. It gives its own period as both bounds, but takes more.
    let wanted = if is_wasapi { 2 * period } else { period };
    match *supported {
        SupportedBufferSize::Range { min, max } if min < max => Some(wanted.clamp(min, max)),
        _ => is_wasapi.then_some(wanted),
    }
}

fn choose_config(device: &Device, request: &DeviceRequest) -> Result<SupportedStreamConfig, Error> {
    let default = device.default_output_config().ok();
    let own = default.as_ref().map(SupportedStreamConfig::channels);
    // If it has too few, it opens with all that it has, so that the caller can say what is lacking.
    let enough = || {
        let all = Vec::from_iter(device.supported_output_configs().ok()?.map(|range| range.channels()));
        all.iter().filter(|&&it| it >= request.least_channels).min().or(all.iter().max()).copied()
    };
    let has_too_few = own.unwrap_or(u16::MAX) < request.least_channels;
    let channels = request.channels.or_else(|| if has_too_few { enough() } else { own });
    let rate = request.rate.map(|rate| rate.0).or(default.as_ref().map(SupportedStreamConfig::sample_rate));
    let fits = |config: &SupportedStreamConfig| {
        (channels, rate) == (Some(config.channels()), Some(config.sample_rate()))
            && builder(config.sample_format()).is_ok()
    };
    if let Some(default) = default.filter(fits) {
        return Ok(default);
    }
    let best = (device.supported_output_configs()?)
        .filter(|range| builder(range.sample_format()).is_ok())
        .filter(|range| channels.is_none_or(|channels| range.channels() == channels))
        .filter(|range| rate.is_none_or(|rate| range.contains_rate(rate)))
        .max_by(|a, b| a.cmp_default_heuristics(b));
    let best = best.ok_or_else(|| {
        let (channels, rate) = (channels.unwrap_or(2), rate.unwrap_or(48_000));
        Error::with_message(
            ErrorKind::UnsupportedConfig,
            format!("it cannot play {channels} channels at {rate} Hz"),
        )
    })?;
    Ok(match rate {
        Some(rate) => best.with_sample_rate(rate),
        None => best.try_with_standard_sample_rate().unwrap_or_else(|| best.with_max_sample_rate()),
    })
}

type Builder = fn(&Device, StreamConfig, Renderer) -> Result<Stream, Error>;

fn builder(format: SampleFormat) -> Result<Builder, Error> {
    Ok(match format {
        SampleFormat::F32 => build::<f32>,
        SampleFormat::F64 => build::<f64>,
        SampleFormat::I8 => build::<i8>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I24 => build::<cpal::I24>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::I64 => build::<i64>,
        SampleFormat::U8 => build::<u8>,
        SampleFormat::U16 => build::<u16>,
        SampleFormat::U24 => build::<cpal::U24>,
        SampleFormat::U32 => build::<u32>,
        SampleFormat::U64 => build::<u64>,
        _ => return Err(Error::with_message(ErrorKind::UnsupportedConfig, format!("{format} is not PCM"))),
    })
}

fn build<T>(device: &Device, config: StreamConfig, mut renderer: Renderer) -> Result<Stream, Error>
where
    T: SizedSample + FromSample<f32>,
{
    let health = Arc::clone(&renderer.health);
    let mut scratch = vec![0.0; SCRATCH_FRAMES * renderer.channels];
    let scratch_lasts = Seconds(SCRATCH_FRAMES as f64 / f64::from(config.sample_rate));
    // WASAPI reports no xruns of its own.
    let mut dropouts = cfg!(windows).then(|| DropoutDetector::new(SampleRate(config.sample_rate)));
    #[cfg(target_os = "macos")]
    let unreported = Seconds(
        f64::from(super::core_audio::stream_latency_frames(device.id()?.id()).unwrap_or(0))
            / f64::from(config.sample_rate),
    );
    #[cfg(not(target_os = "macos"))]
    let unreported = Seconds(0.0);
    let callback = move |out: &mut [T], info: &OutputCallbackInfo| {
        // Each back end has its own origin for timestamps, so only their difference is used.
        let (now, stamp) = (crate::now(), info.timestamp());
        let latency = Seconds(stamp.playback.saturating_duration_since(stamp.callback).as_secs_f64());
        let mut heard = now + latency + unreported;
        let plays_at = Seconds(stamp.playback.as_nanos() as f64 / 1e9);
        if dropouts.as_mut().is_some_and(|it| it.follows_a_gap(plays_at, out.len() / renderer.channels)) {
            renderer.health.count_xrun();
        }
        for part in out.chunks_mut(scratch.len()) {
            let samples = &mut scratch[..part.len()];
            renderer.render(samples, now, heard);
            part.iter_mut()
                .zip(samples)
                .for_each(|(out, sample)| *out = T::from_sample(sample.clamp(-1.0, LOUDEST)));
            heard = heard + scratch_lasts;
        }
    };
    device.build_output_stream(config, callback, move |error| health.report(error), Some(DRIVER_TIMEOUT))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_buffer_bounds_are_binding_on_jack_but_not_on_wasapi() {
        let equal = SupportedBufferSize::Range { min: 480, max: 480 };
        assert_eq!(buffer_frames(&equal, 1024, false), None);
        assert_eq!(buffer_frames(&equal, 1024, true), Some(2048));
        assert_eq!(buffer_frames(&SupportedBufferSize::Range { min: 16, max: 512 }, 1024, false), Some(512));
    }
}
