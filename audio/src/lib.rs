//! Sound in and sound out: decoding a song into memory, and opening and watching the device.

mod decode;
mod device;
mod host_clock;

pub use decode::{DecodeError, Notice, decode, is_decoder_thread};
pub use device::{DeviceError, DeviceInfo, Fault, Output, Request, devices};
pub use host_clock::{now, sleep_until};
