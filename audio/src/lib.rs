//! Sound in and sound out: decoding a song, and opening and watching the device.
//!
//! ```
//! use player_audio::SilentClock;
//! use player_transport::{ClockSource, PlayheadHandle, SampleRate};
//!
//! let mut clock = SilentClock::start((SampleRate(48_000), 2), || {});
//! let (rate, channels) = clock.format();
//! let (playhead, mut handle, _) = PlayheadHandle::new(rate, channels);
//! clock.drive(playhead);
//! assert!(!handle.latest().has_song());
//! ```

mod decode;
mod device;
mod host_clock;
mod stay_awake;

pub use decode::{
    DecodeError, MonoPart, Notice, Resampling, container_in, container_of, decode, decode_mono,
    is_decoder_thread, open_sound,
};
pub use device::{
    DeviceError, DeviceFault, DeviceInfo, DeviceRequest, JackLock, Recorded, SilentClock, SoundCard, devices,
    find_input, inputs, record,
};
pub use host_clock::{now, sleep_until};
pub use stay_awake::StayAwake;
