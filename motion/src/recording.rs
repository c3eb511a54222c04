//! Rows of samples in -1..1, one for each pip.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use derive_getters::Getters;
use player_documents::json::{MAX_CELLS, ParsedTable, Table, TableFault, Value};
use player_documents::{Kind, Result, Within, require};
use player_profiles::{Name, Profile, round_samples};

use crate::table_names::TableNames;
use crate::{Clock, PIPS_PER_BEAT, Pip};

/// A row of samples for each pip. One that exists has passed the rules of the format, and its samples are
/// rounded to 12 decimals.
#[derive(Clone, Debug, Getters)]
pub struct Recording {
    /// What shows and packages call it.
    name: Name,
    /// The name of each column.
    dimensions: Vec<Name>,
    /// The tempo that it was made for, and the pip of its first row.
    clock: Clock,
    /// Free-form notes on how it was made.
    provenance: Value,
    #[getter(skip)]
    samples: Arc<Table>,
}

impl Recording {
    /// Checks and rounds the samples. `provenance` may be any object.
    pub fn new(
        name: Name,
        dimensions: Vec<Name>,
        clock: Clock,
        provenance: Value,
        samples: Table,
    ) -> Result<Self> {
        UncheckedRecording {
            name,
            dimensions,
            clock,
            provenance,
            samples: Ok(Arc::new(samples)),
            rounding: None,
        }
        .check(None)
    }

    /// Reads a `recording` document.
    pub fn from_json(document: Value) -> Result<Self> {
        UncheckedRecording::from_json(document)?.check(None)
    }

    /// The `recording` document. It shares the rows and does not copy them.
    pub fn to_json(&self) -> Value {
        Kind::Recording.document([
            ("pips_per_beat", PIPS_PER_BEAT.into()),
            ("sample_dtype", "float64".into()),
            ("sample_decimals", 12.into()),
            ("name", self.name.as_str().into()),
            ("dimensions", Value::list(self.dimensions.iter().map(Name::as_str))),
            ("clock", self.clock.to_json()),
            ("provenance", self.provenance.clone()),
            ("samples", Ok(Arc::clone(&self.samples)).into()),
        ])
    }

    /// The samples of each pip, in order.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.samples.rows()
    }

    /// All of the rows.
    pub fn samples(&self) -> &Table {
        &self.samples
    }

    /// The pips that have a row. There is at least one.
    pub fn pips(&self) -> Range<Pip> {
        self.clock.start_pip..Pip(self.clock.start_pip.0 + self.rows().len() as i32)
    }

    /// The samples of one pip, or `None` outside the recording.
    pub fn row(&self, pip: Pip) -> Option<&[f64]> {
        self.rows().nth(usize::try_from(i64::from(pip.0) - i64::from(self.clock.start_pip.0)).ok()?)
    }
}

type Rounding = std::result::Result<(), TableFault>;

/// A recording whose fields have been read, and whose rows have yet to be checked.
pub(crate) struct UncheckedRecording {
    name: Name,
    dimensions: Vec<Name>,
    clock: Clock,
    provenance: Value,
    samples: ParsedTable,
    /// How rounding went, once it has been done.
    rounding: Option<Rounding>,
}

impl UncheckedRecording {
    pub(crate) fn from_json(document: Value) -> Result<Self> {
        let mut fields = Kind::Recording.open(document)?;
        fields.constant("pips_per_beat", PIPS_PER_BEAT)?;
        fields.constant("sample_dtype", "float64")?;
        fields.constant("sample_decimals", 12)?;
        let recording = Self {
            name: fields.read("name", Name::from_json)?,
            dimensions: fields.read("dimensions", |names| names.into_each("name", Name::from_json))?,
            clock: fields.read("clock", Clock::from_json)?,
            provenance: fields.read("provenance", Ok)?,
            samples: fields.read("samples", Value::into_table)?,
            rounding: None,
        };
        fields.finish().map(|()| recording)
    }

    /// The part of [`Self::check`] that needs no profile, and so can be done while that is read.
    pub(crate) fn round(&mut self) {
        if let (None, Ok(samples)) = (&self.rounding, &mut self.samples) {
            self.rounding = Some(Arc::make_mut(samples).change_rows(check_and_round));
        }
    }

    /// With a profile, errors name a column by its bone.
    pub(crate) fn check(mut self, profile: Option<&Profile>) -> Result<Recording> {
        self.round();
        let Self { name, dimensions, clock, provenance, samples, rounding } = self;
        clock.validate().within(|| "clock")?;
        check_dimensions(&dimensions).within(|| "dimensions")?;
        let names = TableNames {
            cells: "samples",
            width: dimensions.len(),
            row: &|row| format!("pip {}", i64::from(clock.start_pip.0) + row as i64),
            column: &|column| match (profile, dimensions.get(column)) {
                (Some(profile), _) => profile.place(column),
                (None, Some(name)) => format!("channel {} ({name})", column + 1),
                (None, None) => format!("channel {}", column + 1),
            },
        };
        let samples = samples.map_err(|fault| names.explain(fault))?;
        check_size(&samples, clock.start_pip, &names)?;
        rounding.transpose().map_err(|fault| names.explain(fault))?;
        let provenance = provenance.into_object().within(|| "provenance")?;
        Ok(Recording { name, dimensions, clock, provenance, samples })
    }
}

fn check_and_round(row: usize, cells: &mut [f64]) -> Rounding {
    // A fold has no branch, so it checks several cells at once. The search runs only after a fault.
    if !cells.iter().fold(true, |all, cell| all & (cell.abs() <= 1.0))
        && let Some(column) = cells.iter().position(|cell| !(-1.0..=1.0).contains(cell))
    {
        return Err(TableFault::Cell(
            row,
            column,
            format!("the sample {:?} is outside -1..1", cells[column]),
        ));
    }
    round_samples(cells);
    Ok(())
}

fn check_dimensions(dimensions: &[Name]) -> Result<()> {
    require!(!dimensions.is_empty(), "a recording needs at least one");
    let mut seen = HashSet::new();
    for name in dimensions {
        require!(seen.insert(name), "{name} is listed twice");
    }
    Ok(())
}

fn check_size(samples: &Table, start: Pip, names: &TableNames) -> Result<()> {
    let (rows, width) = (samples.rows().len(), samples.width());
    require!(rows > 0, "there are no samples; a recording needs at least one row");
    if width != names.width {
        return Err(names.wrong_width(0, width));
    }
    require!(rows * width <= MAX_CELLS => TooLarge, "{rows} rows of {width} pass the limit of {MAX_CELLS} values");
    require!(start.0.checked_add(rows as i32).is_some(), "{rows} rows from pip {start} run past 32 bits");
    Ok(())
}
