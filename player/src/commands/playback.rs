//! What `player --motion` and `player demo` share: their flags for the outputs, and starting a song.

use std::num::NonZeroU16;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use player_audio::{DeviceError, Output, Request};
use player_motion::Seconds;
use player_profiles::Profile;
use player_transport::Song;

use super::devices;
use crate::endpoint::{self, Endpoint};
use crate::engine::{self, Destination};
use crate::{report, system, values};

#[derive(clap::Args)]
#[group(id = "playback")]
pub(crate) struct Args {
    /// Start this far into the song, as 62.5 or 1:02.5; a negative time counts in with silence
    #[arg(long, value_name = "SECONDS", value_parser = values::time, allow_hyphen_values = true)]
    pub start: Option<Seconds>,
    /// Mix in a metronome, to check the beats by ear
    #[arg(long)]
    pub click: bool,
    /// Where to send the poses; give it once for each destination
    #[arg(long, value_name = "HOST:PORT", default_value = endpoint::POSE_STREAM)]
    osc: Vec<Endpoint>,
    /// Send each pose this long before it is heard, to cancel a display's delay; negative is later
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::milliseconds, allow_negative_numbers = true)]
    lead: Seconds,
    /// Send at most this many poses a second [default: every pip]
    #[arg(long, value_name = "HZ", value_parser = values::send_rate)]
    send_rate: Option<f64>,
    /// The audio output: an id from `player devices`, part of a name, or `none` for no sound
    #[arg(long, value_name = "ID")]
    pub device: Option<String>,
    /// Open the output with this many channels [default: the output's own number]
    #[arg(long, value_name = "N")]
    device_channels: Option<NonZeroU16>,
}

impl Args {
    pub(super) fn open(&self, device: Option<&str>) -> Result<Output, DeviceError> {
        system::sharpen_timers();
        let channels = self.device_channels.map(NonZeroU16::get);
        Output::open(
            &Request { device: device.map(Into::into), channels, rate: None },
            system::promote_audio_thread,
        )
    }

    pub(super) fn play(&self, output: Output, song: Song, profile: &Profile, start: Seconds) -> Result<()> {
        let (position, end) = (output.rate().frame_at(start), song.seconds_at(song.end));
        ensure!(position < song.end, "--start {start} is past the end of {}, which is at {end}", song.name);
        if output.is_silent() {
            report::note("output: no sound; the silent clock keeps time");
        } else {
            let (info, rate, channels) = (output.info(), output.rate().0, output.channels());
            report::note(format_args!("output: {} ({}), {rate} Hz, {channels} channels", info.id, info.name));
        }
        let mut destinations: Vec<Destination> = Vec::new();
        for endpoint in &self.osc {
            // Two streams to one port would look like duplicates to its receiver.
            if destinations.iter().all(|earlier| earlier.endpoint != *endpoint) {
                destinations.push(Destination {
                    endpoint: endpoint.clone(),
                    lead: self.lead,
                    rate: self.send_rate,
                });
            }
        }
        let endpoints: Vec<_> = destinations.iter().map(|it| it.endpoint.to_string()).collect();
        let (channels, model) = (profile.channels().len(), profile.model());
        report::note(format_args!("poses: {channels} channels of {model} to {}", endpoints.join(", ")));
        engine::play(output, song, position, profile, &destinations)
    }
}

pub(super) fn with_alternatives(error: DeviceError) -> anyhow::Error {
    let rows: String = devices::table().lines().map(|row| format!("\n  {row}")).collect();
    anyhow!("{error}\nChoose one of these with --device:{rows}")
}

pub(super) fn title(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
