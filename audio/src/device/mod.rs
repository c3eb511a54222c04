//! The two clock sources that play in real time: a sound card, and the silent clock. Also the inputs.

mod backend;
mod catalogue;
#[cfg(target_os = "macos")]
mod core_audio;
mod cpal_devices;
mod dropouts;
mod health;
mod input;
mod jack_lock;
#[cfg(feature = "jack")]
mod jack_patch;
mod open_stream;
#[cfg(target_os = "linux")]
mod pulseaudio;
mod recorded;
mod renderer;
mod request;
mod silent;
mod sound_card;
mod stream;
mod worker;

pub use self::catalogue::devices;
pub use self::health::DeviceFault;
pub use self::input::{find_input, inputs, record};
pub use self::jack_lock::JackLock;
pub use self::recorded::Recorded;
pub use self::request::{DeviceError, DeviceInfo, DeviceRequest};
pub use self::silent::SilentClock;
pub use self::sound_card::SoundCard;
