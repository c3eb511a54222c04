//! Listening to an audio input.

use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    Device, DeviceId, FromSample, HostId, InputCallbackInfo, SampleFormat, SizedSample, Stream, StreamConfig,
};
use player_motion::Seconds;
use player_transport::{DeviceClock, Frame, HostTime, SampleRate};
use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapProd, HeapRb};

use super::backend::Backend;
use super::health::Health;
use super::jack_lock::JackLock;
use super::recorded::{Recorded, one_channel};
use super::request::{DeviceError, DeviceInfo};
use super::{cpal_devices, worker};

const POLL: Duration = Duration::from_millis(5);
/// An input that gives nothing for so many polls has failed.
const SILENT_POLLS: u32 = 400;
const QUEUED_SECONDS: usize = 4;

/// Every input that there is now, and an error that names the back ends that did not answer in time.
pub fn inputs() -> (Vec<DeviceInfo>, Option<DeviceError>) {
    let (found, timeout) = Backend::list_all("inputs", |backend| {
        worker::start(Some(backend.name()), move || match backend {
            #[cfg(target_os = "linux")]
            Backend::PulseAudio => super::pulseaudio::inputs(),
            Backend::Cpal(host) => Vec::from_iter(cpal_inputs([host]).map(|(_, info)| info)),
        })
    });
    (found.into_iter().map(|(_, info)| info).collect(), timeout)
}

fn cpal_inputs(hosts: impl IntoIterator<Item = HostId>) -> impl Iterator<Item = (Device, DeviceInfo)> {
    let hosts = hosts.into_iter().filter_map(cpal_devices::connect);
    let describe = |device: Device| {
        let (id, name) = (device.id().ok()?.to_string(), device.description().ok()?.name().to_owned());
        let is_usable =
            !["alsa:null", "jack:output"].contains(&&*id) && device.default_input_config().is_ok();
        is_usable.then_some((device, DeviceInfo { id, name, is_default: false }))
    };
    hosts.flat_map(|host| host.input_devices().into_iter().flatten()).filter_map(describe)
}

/// The input with this id, or the only one that has it as a part of its id or its name.
pub fn find_input(wanted: &str) -> Result<DeviceInfo, DeviceError> {
    let ((mut all, timeout), part) = (inputs(), wanted.to_lowercase());
    let is_an_id = all.iter().any(|it| it.id == wanted);
    all.retain(|it| {
        if is_an_id {
            it.id == wanted
        } else {
            format!("{} {}", it.id, it.name).to_lowercase().contains(&part)
        }
    });
    match all.len() {
        0 if !cfg!(feature = "jack") && part.starts_with("jack") => Err(DeviceError::NoJack),
        0 => Err(timeout.unwrap_or_else(|| {
            DeviceError::Input(
                wanted.into(),
                "there is none of that name; `player devices` lists them".into(),
            )
        })),
        1 => Ok(all.remove(0)),
        _ => {
            let ids = Vec::from_iter(all.into_iter().map(|it| it.id)).join(", ");
            Err(DeviceError::Input(wanted.into(), format!("it matches several: {ids}")))
        }
    }
}

/// Hands on what an input hears, until that fails or `take` says false. With no `channel`, which counts from 0, it is
/// the mean of the first two.
pub fn record(
    id: &str,
    channel: Option<usize>,
    take: &mut dyn FnMut(Recorded) -> bool,
) -> Result<(), DeviceError> {
    let mut clock = None;
    let mut steadied = |block: Recorded| {
        let clock = clock.get_or_insert_with(|| DeviceClock::new(block.rate));
        take(Recorded { time: clock.time_of_block(block.samples.len(), block.time, block.time), ..block })
    };
    #[cfg(target_os = "linux")]
    if let Some(source) = id.strip_prefix("pulseaudio:") {
        return super::pulseaudio::record(source, channel, &mut steadied)
            .map_err(|cause| DeviceError::Input(id.into(), cause));
    }
    record_with_cpal(id, channel, &mut steadied).map_err(|cause| DeviceError::Input(id.into(), cause))
}

fn record_with_cpal(
    id: &str,
    channel: Option<usize>,
    take: &mut dyn FnMut(Recorded) -> bool,
) -> Result<(), String> {
    let (device, _) = cpal_inputs(id.parse().map(|it: DeviceId| it.host()))
        .find(|(_, info)| info.id == id)
        .ok_or("it is gone")?;
    let usual = device.default_input_config().map_err(|error| error.to_string())?;
    let channels = usual.channels().max(channel.map_or(0, |it| it as u16 + 1));
    let (config, rate) = (StreamConfig { channels, ..usual.config() }, SampleRate(usual.sample_rate()));
    let ((samples, mut queued), (stamps, mut blocks)) =
        (HeapRb::new(QUEUED_SECONDS * rate.0 as usize).split(), HeapRb::new(4096).split());
    let (health, writer) = (Arc::<Health>::default(), BlockWriter { channel, samples, stamps });
    let lock = JackLock::for_device(id);
    let stream = match usual.sample_format() {
        SampleFormat::I16 => build::<i16>(&device, config, writer, Arc::clone(&health)),
        SampleFormat::I24 => build::<cpal::I24>(&device, config, writer, Arc::clone(&health)),
        SampleFormat::I32 => build::<i32>(&device, config, writer, Arc::clone(&health)),
        _ => build::<f32>(&device, config, writer, Arc::clone(&health)),
    };
    drop(lock);
    let _stream = stream.and_then(|it| it.play().map(|()| it)).map_err(|error| error.to_string())?;
    let mut silent_polls = 0;
    while silent_polls < SILENT_POLLS && !health.is_lost() {
        silent_polls += 1;
        while let Some((time, count)) = blocks.try_pop() {
            silent_polls = 0;
            if !take(Recorded { samples: &Vec::from_iter(queued.pop_iter().take(count)), rate, time }) {
                return Ok(());
            }
        }
        sleep(POLL);
    }
    Err("it has stopped".into())
}

struct BlockWriter {
    channel: Option<usize>,
    samples: HeapProd<f32>,
    /// When each block began, and its length.
    stamps: HeapProd<(HostTime, usize)>,
}

fn build<T>(
    device: &Device,
    config: StreamConfig,
    mut writer: BlockWriter,
    health: Arc<Health>,
) -> Result<Stream, cpal::Error>
where
    T: SizedSample,
    f32: FromSample<T>,
{
    let (channels, rate) = (usize::from(config.channels), SampleRate(config.sample_rate));
    let callback = move |block: &[T], info: &InputCallbackInfo| {
        let (stamp, count) = (info.timestamp(), block.len() / channels);
        let age = stamp.callback.saturating_duration_since(stamp.capture).as_secs_f64();
        // No block can have begun less than its own length ago.
        let time = crate::now() + Seconds(-age.max(rate.seconds_at(Frame(count as i64)).0));
        if writer.samples.vacant_len() >= count && !writer.stamps.is_full() {
            let pick = |frame: &[T]| one_channel(writer.channel, channels, |index| frame[index].to_sample());
            writer.samples.push_iter(block.chunks_exact(channels).map(pick));
            let _ = writer.stamps.try_push((time, count));
        }
    };
    device.build_input_stream(
        config,
        callback,
        move |error| health.report(error),
        Some(Duration::from_secs(3)),
    )
}
