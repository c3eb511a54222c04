//! A rig's physical values at the times of its frames: motion that has no beats yet.

use std::sync::Arc;

use player_profiles::json::{ParsedTable, Table, TableFault, Value};
use player_profiles::{Error, Fingerprint, Kind, Profile, Result, TypeUri, Within, require};

use crate::Seconds;
use crate::motion::check_identity;

/// Valid by construction: one or more frames, each a pose of the profile, at increasing times.
#[derive(Clone, Debug)]
pub struct Capture {
    profile: Arc<Profile>,
    times: Vec<Seconds>,
    frames: Arc<Table>,
    provenance: Value,
}

impl Capture {
    pub fn new(profile: Profile, times: Vec<Seconds>, frames: Table, provenance: Value) -> Result<Self> {
        Self::check(profile, times, Ok(Arc::new(frames)), provenance)
    }

    pub fn from_json(document: Value) -> Result<Self> {
        let mut fields = Kind::Capture.open(document)?;
        let type_uri = fields.read("type_uri", TypeUri::from_json)?;
        let declared = fields.read("profile_sha256", Value::into_text)?;
        let profile = fields.read("profile", Profile::from_json)?;
        let times = fields
            .read("frame_times_seconds", |all| all.into_each("frame", |it| it.into_float().map(Seconds)))?;
        let frames = fields.read("frames", Value::into_table)?;
        let provenance = fields.read("provenance", Ok)?;
        fields.finish()?;
        check_identity(&profile, &type_uri, &declared)?;
        Self::check(profile, times, frames, provenance)
    }

    fn check(profile: Profile, times: Vec<Seconds>, frames: ParsedTable, provenance: Value) -> Result<Self> {
        let frames = frames.map_err(|fault| explain(fault, &profile))?;
        let count = frames.rows().len();
        require!(count > 0, "there are no frames; a capture needs at least one");
        require!(times.len() == count, "there are {} frame times for {count} frames", times.len());
        if frames.width() != profile.channels().len() {
            return Err(wrong_width(0, frames.width(), &profile));
        }
        if let Some(before) = times.windows(2).position(|pair| pair[0] >= pair[1]) {
            let cause =
                format!("times must increase, but {} follows {}", times[before + 1].0, times[before].0);
            return Err(Error::malformed(cause).within(place(before + 1)).within("frame_times_seconds"));
        }
        for (row, values) in frames.rows().enumerate() {
            profile.check_physical(values).within(|| place(row))?;
        }
        let provenance = provenance.into_object().within(|| "provenance")?;
        Ok(Self { profile: Arc::new(profile), times, frames, provenance })
    }

    pub fn to_json(&self) -> Value {
        Kind::Capture.document([
            ("type_uri", self.profile.type_uri().as_str().into()),
            ("profile_sha256", self.profile.fingerprint().to_string().into()),
            ("profile", self.profile.to_json()),
            ("frame_times_seconds", Value::list(self.times.iter().map(|time| time.0))),
            ("frames", Arc::clone(&self.frames).into()),
            ("provenance", self.provenance.clone()),
        ])
    }

    pub fn profile(&self) -> &Arc<Profile> {
        &self.profile
    }

    pub fn times(&self) -> &[Seconds] {
        &self.times
    }

    /// # Panics
    /// If `index` is past the last frame.
    pub fn frame(&self, index: usize) -> &[f64] {
        self.frames.rows().nth(index).expect("the frame exists")
    }

    pub fn provenance(&self) -> &Value {
        &self.provenance
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.to_json())
    }
}

fn place(row: usize) -> String {
    format!("frame {}", row + 1)
}

fn explain(fault: TableFault, profile: &Profile) -> Error {
    match fault {
        TableFault::Cell { row, column, cause } => {
            Error::malformed(cause).within(profile.place(column)).within(place(row))
        }
        TableFault::NotARow { row } => Error::malformed("expected a list of values").within(place(row)),
        TableFault::Uneven { first_width, .. } if first_width != profile.channels().len() => {
            wrong_width(0, first_width, profile)
        }
        TableFault::Uneven { row, width, .. } => wrong_width(row, width, profile),
    }
}

fn wrong_width(row: usize, width: usize, profile: &Profile) -> Error {
    Error::malformed(format!("there are {width} values for {} channels", profile.channels().len()))
        .within(place(row))
}
