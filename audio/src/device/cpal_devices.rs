//! The outputs of the back ends that cpal drives: ALSA, JACK, Core Audio and WASAPI.

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{Device, DeviceDirection, DeviceId, Host, HostId};

use super::jack_lock::JackLock;
use super::open_stream::OpenStream;
use super::request::{DeviceError, DeviceInfo, DeviceRequest};
use super::stream;

pub(super) fn outputs(host: HostId, is_wanted: impl Fn(&DeviceInfo) -> bool) -> Vec<DeviceInfo> {
    let devices = connect(host).and_then(|host| host.output_devices().ok()).into_iter().flatten();
    // ALSA's null device swallows samples as fast as they come, so it is no clock.
    (devices.filter_map(described))
        .filter(|(device, info)| info.id != "alsa:null" && is_wanted(info) && is_usable(device))
        .map(|(_, info)| info)
        .collect()
}

/// JACK has none, so it is used only when it is named.
pub(super) fn default_id(host: HostId) -> Option<String> {
    let host = Some(host).filter(|host| host.name() != "JACK").and_then(connect)?;
    Some(host.default_output_device().filter(is_usable)?.id().ok()?.to_string())
}

pub(super) fn open(id: &str, request: &DeviceRequest, promote: fn()) -> Result<OpenStream, DeviceError> {
    let (device, info) = by_id(id).and_then(described).ok_or_else(|| DeviceError::NotFound(id.into()))?;
    let _lock = JackLock::for_device(id);
    stream::open(&device, info, request, promote)
}

fn by_id(id: &str) -> Option<Device> {
    let id: DeviceId = id.parse().ok()?;
    let host = connect(id.host())?;
    // ALSA does not always list its default.
    let default = || host.default_output_device().filter(|device| device.id().is_ok_and(|it| it == id));
    host.device_by_id(&id).or_else(default)
}

pub(super) fn connect(host: HostId) -> Option<Host> {
    // This keeps ALSA from printing a screenful, on this thread, about every device that it cannot find.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    let _lock = (host.name() == "JACK").then(JackLock::to_open);
    cpal::host_from_id(host).ok()
}

/// ALSA lists plug-ins whose server or card is not there.
fn is_usable(device: &Device) -> bool {
    match device.supported_output_configs() {
        Ok(mut configs) => configs.next().is_some(),
        Err(error) => error.kind() == cpal::ErrorKind::DeviceBusy,
    }
}

fn described(device: Device) -> Option<(Device, DeviceInfo)> {
    let id = device.id().ok()?.to_string();
    let description = device.description().ok();
    // JACK's input claims to be able to play.
    if description.as_ref().is_some_and(|description| description.direction() == DeviceDirection::Input) {
        return None;
    }
    let name = description.map_or_else(|| id.clone(), |description| description.name().to_owned());
    Some((device, DeviceInfo { id, name, is_default: false }))
}
