//! PulseAudio moves a stream to another sink when its own is unplugged, and says nothing. That other
//! sink is often the laptop's speakers, so the sink itself is watched.

use std::sync::Weak;
use std::time::Duration;

use cpal::traits::HostTrait;
use cpal::{DeviceId, Error, ErrorKind};

use super::health::Health;

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// Reports the device as lost once it is no longer listed. The thread ends with the stream.
pub(super) fn watch(id: DeviceId, health: Weak<Health>) {
    std::thread::spawn(move || {
        let Ok(host) = cpal::host_from_id(id.host()) else { return };
        while host.device_by_id(&id).is_some() && health.strong_count() > 0 {
            std::thread::sleep(LOOK_EVERY);
        }
        if let Some(health) = health.upgrade() {
            health
                .report(Error::with_message(ErrorKind::DeviceNotAvailable, "its server no longer lists it"));
        }
    });
}
