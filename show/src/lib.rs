//! The show file: reading it, finding what is wrong with it, and preparing its songs.
//!
//! [`read`] gives a [`Plan`], which says what is asked for. Flags can make one too. A [`SongLoader`] opens the
//! files that a plan names, and gives the [`Programme`] that the engine plays. Each step adds what it finds
//! wrong to [`Findings`] and goes on, so that a user learns of every mistake at once.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("show.toml");
//! std::fs::write(&path, "version = 1\non_audio_los = \"hold\"")?;
//! let (_, findings) = player_show::read(&path)?;
//! assert!(findings.faults()[0].ends_with("did you mean on_audio_loss?"));
//! # anyhow::Ok(())
//! ```

mod avatar;
mod bus_review;
mod clock_choice;
pub mod edit;
mod export;
mod file;
mod findings;
mod following;
mod form;
mod grip;
mod improviser;
mod joins;
mod loader;
mod loudness;
mod mix_plan;
mod motions;
mod moving_table;
mod output_plan;
mod plan;
mod programme;
mod prop_file;
mod props;
mod registry;
mod reload;
mod resume;
mod review;
mod rig_character;
mod rig_loader;
mod routing;
mod seams;
mod show_fingerprint;
mod song_plan;
mod sounds;
mod survey;
mod sync_plan;
mod tempo;
mod timecodes;
mod timeout;
mod tracks;

pub use clock_choice::{AudioInput, ClockChoice};
pub use export::{DanceChoice, export_song};
pub use file::{SHOW_FILE, STAGE_SIZES, content_of, read};
pub use findings::{At, Finding, Findings, WrittenIn};
pub use following::FOLLOWING_BPM;
pub use grip::{Grip, SocketPlace};
pub use improviser::{Improviser, MusicNow, improvised};
pub use loader::{DEFAULT_FORMAT, SongLoader};
pub use loudness::{Loudness, loudness};
pub use mix_plan::{BusPlan, MixPlan, SongPoint, StemPlan};
pub use moving_table::moving_table;
pub use output_plan::{DmxPlan, OutputKind, OutputPlan};
pub use plan::{AudioLoss, CharacterPlan, Plan, RegistryPlan, StagePlan, StageSettings, TimecodePlan};
pub use programme::{Destination, Load, Payload, PreparedSong, Programme, Rig, SetEntry, ShowIdentity};
pub use prop_file::PropFile;
pub use props::Prop;
pub use reload::{Reload, Reloaded};
pub use resume::ResumePoint;
pub use review::{review, uncovered};
pub use show_fingerprint::show_fingerprint;
pub use song_plan::{ClipPlan, SongPlan, VampPlan};
pub use survey::Survey;
pub use sync_plan::{MidiInputPlan, MidiOutputPlan, MidiRule, SyncPlan};
pub use tempo::{TempoSource, describe_tempo};
pub use timecodes::TimecodeSpans;
