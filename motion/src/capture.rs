//! A rig's physical values at the times of its frames: motion that has no beats yet.

use std::sync::Arc;

use derive_getters::Getters;
use player_documents::json::{ParsedTable, Table, Value};
use player_documents::{Error, Kind, Result, Within, require};
use player_profiles::Profile;

use crate::Seconds;
use crate::header;
use crate::table_names::TableNames;

/// One or more frames at increasing times, each checked to be a pose of the profile.
#[derive(Clone, Debug, Getters)]
pub struct Capture {
    /// What each column drives.
    profile: Arc<Profile>,
    /// When each frame is, in the capture's own seconds.
    times: Vec<Seconds>,
    #[getter(skip)]
    frames: Arc<Table>,
    /// Free-form notes on how it was made.
    provenance: Value,
}

impl Capture {
    /// `frames` has a row of physical values for each of the `times`. `provenance` may be any object.
    pub fn new(profile: Profile, times: Vec<Seconds>, frames: Table, provenance: Value) -> Result<Self> {
        Self::check(profile, times, Ok(Arc::new(frames)), provenance)
    }

    /// Reads a `rig-capture` document.
    pub fn from_json(document: Value) -> Result<Self> {
        let mut fields = Kind::Capture.open(document)?;
        let profile = header::read(&mut fields)?;
        let times = fields
            .read("frame_times_seconds", |all| all.into_each("frame", |it| it.into_float().map(Seconds)))?;
        let frames = fields.read("frames", Value::into_table)?;
        let provenance = fields.read("provenance", Ok)?;
        fields.finish()?;
        Self::check(profile, times, frames, provenance)
    }

    fn check(profile: Profile, times: Vec<Seconds>, frames: ParsedTable, provenance: Value) -> Result<Self> {
        let width = profile.channels().len();
        let names =
            TableNames { cells: "values", width, row: &place, column: &|column| profile.place(column) };
        let frames = frames.map_err(|fault| names.explain(fault))?;
        let count = frames.rows().len();
        require!(count > 0, "there are no frames; a capture needs at least one");
        require!(times.len() == count, "there are {} frame times for {count} frames", times.len());
        if frames.width() != width {
            return Err(names.wrong_width(0, frames.width()));
        }
        if let Some(before) = times.windows(2).position(|pair| pair[0] >= pair[1]) {
            let cause =
                format!("times must increase, but {} follows {}", times[before + 1].0, times[before].0);
            return Err(Error::malformed(cause).within(place(before + 1)).within("frame_times_seconds"));
        }
        frames.check_rows(|row, values| profile.check_physical(values).within(|| place(row)))?;
        let provenance = provenance.into_object().within(|| "provenance")?;
        Ok(Self { profile: Arc::new(profile), times, frames, provenance })
    }

    /// The `rig-capture` document. It shares the frames and does not copy them.
    pub fn to_json(&self) -> Value {
        Kind::Capture.document(header::fields(&self.profile).chain([
            ("frame_times_seconds", Value::list(self.times.iter().map(|time| time.0))),
            ("frames", Ok(Arc::clone(&self.frames)).into()),
            ("provenance", self.provenance.clone()),
        ]))
    }

    /// The physical values of a frame, counted from 0.
    ///
    /// # Panics
    /// If `index` is past the last frame.
    pub fn frame(&self, index: usize) -> &[f64] {
        self.frames.rows().nth(index).expect("the frame exists")
    }
}

fn place(row: usize) -> String {
    format!("frame {}", row + 1)
}
