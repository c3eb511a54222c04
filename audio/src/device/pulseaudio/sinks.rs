//! Lists the server's sinks, and opens a stream that stays on one of them.

use std::ffi::{CStr, CString};

use player_transport::SampleRate;
use pulseaudio::protocol::sample_spec::MAX_CHANNELS;
use pulseaudio::protocol::stream::BufferAttr;
use pulseaudio::protocol::{
    Command, CreatePlaybackStreamReply, DEFAULT_SINK, GetSinkInfo, PlaybackStreamParams, Prop, Props,
    ProtocolError, PulseError, SampleFormat, SampleSpec, SinkInfo, SinkInfoList,
};

use super::connection::{Connection, stream_flags};
use super::playback;
use crate::device::open_stream::{OpenStream, period_frames};
use crate::device::renderer::Renderer;
use crate::device::request::{DeviceError, DeviceInfo, DeviceRequest};

pub(in crate::device) fn outputs(is_wanted: impl Fn(&DeviceInfo) -> bool) -> Vec<DeviceInfo> {
    let server = Connection::open().ok().flatten();
    let sinks = server.and_then(|mut server| server.ask::<SinkInfoList>(&Command::GetSinkInfoList).ok());
    sinks.iter().flatten().map(describe).filter(is_wanted).collect()
}

pub(in crate::device) fn default_id() -> Option<String> {
    Some(describe(&find(DEFAULT_SINK).ok()??.1).id)
}

pub(in crate::device) fn open(
    id: &str,
    request: &DeviceRequest,
    promote: fn(),
) -> Result<OpenStream, DeviceError> {
    let failed = |cause: ProtocolError| DeviceError::Open(id.into(), cause.to_string());
    let name = id.split_once(':').and_then(|(_, name)| CString::new(name).ok()).unwrap_or_default();
    let found = find(&name).map_err(failed)?.filter(|(_, sink)| sink.name == name);
    let (mut server, sink) = found.ok_or_else(|| DeviceError::NotFound(id.into()))?;
    let (outputs, own_rate) = (sink.channel_map.num_channels(), sink.sample_spec.sample_rate);
    let (channels, rate) =
        (request.channels.unwrap_or(outputs.into()), request.rate.unwrap_or(SampleRate(own_rate)));
    if channels > MAX_CHANNELS.into() {
        return Err(DeviceError::Open(
            id.into(),
            format!("it cannot play {channels} channels at {} Hz", rate.0),
        ));
    }
    let created: CreatePlaybackStreamReply = server.ask(&create_stream(&sink, rate)).map_err(failed)?;
    if created.sink_index != sink.index {
        return Err(DeviceError::Open(id.into(), "its server sent the sound to another output".into()));
    }
    let warning = if channels > outputs.into() {
        Some(format!(
            "it has {outputs} of the {channels} outputs asked for, so the other channels are not played"
        ))
    } else {
        (own_rate != rate.0)
            .then(|| format!("it now runs at {own_rate} Hz, so its server resamples from {} Hz", rate.0))
    };
    let closer = server.closer().map_err(|cause| failed(cause.into()))?;
    let (renderer, handle) = Renderer::new(rate, channels.into(), Some(promote));
    playback::spawn(server, created, renderer);
    Ok(OpenStream {
        info: describe(&sink),
        outputs: channels.min(outputs.into()).into(),
        warning,
        renderer: handle,
        stream: Box::new(closer),
    })
}

fn find(name: &CStr) -> Result<Option<(Connection, SinkInfo)>, ProtocolError> {
    let Some(mut server) = Connection::open()? else { return Ok(None) };
    match server.ask(&Command::GetSinkInfo(GetSinkInfo { index: None, name: Some(name.into()) })) {
        Err(ProtocolError::ServerError(PulseError::NoEntity | PulseError::Invalid)) => Ok(None),
        sink => Ok(Some((server, sink?))),
    }
}

fn describe(sink: &SinkInfo) -> DeviceInfo {
    let name = sink.description.as_ref().unwrap_or(&sink.name).to_string_lossy().into();
    DeviceInfo { id: format!("pulseaudio:{}", sink.name.to_string_lossy()), name, is_default: false }
}

/// Servers route and mix by the channels' names, so the stream has exactly the channels of its sink.
fn create_stream(sink: &SinkInfo, rate: SampleRate) -> Command {
    let channels = sink.channel_map.num_channels();
    let period = period_frames(rate) * u32::from(channels) * size_of::<f32>() as u32;
    let mut props = Props::new();
    props.set(Prop::MediaName, c"player");
    Command::CreatePlaybackStream(PlaybackStreamParams {
        sample_spec: SampleSpec { format: SampleFormat::Float32Le, channels, sample_rate: rate.0 },
        channel_map: sink.channel_map,
        sink_name: Some(sink.name.clone()),
        // Left alone, a server queues two seconds.
        buffer_attr: BufferAttr {
            target_length: 2 * period,
            minimum_request_length: period,
            ..Default::default()
        },
        flags: stream_flags(),
        props,
        ..Default::default()
    })
}
