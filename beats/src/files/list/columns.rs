//! Finding the column of times, by what each column holds and then by its heading.

use player_documents::{Result, at_line, quoted};
use player_motion::Exact;
use player_motion::statistics::typical_gap;

use super::cells::{Row, cells, sample};
use super::header::HeaderRow;
use super::marks::{Heading, is_bars_and_beats, is_count};
use super::numbers::{is_bar_position, is_grouped, is_timecode, number};
use crate::counting::mostly;
use crate::files::beat_list::PLAUSIBLE_BPM;
use crate::files::choice::{Candidate, TrackChoice};
use crate::files::refusal::EXPECTED;

const SEVERAL: &str = "this line holds several times; list one beat to a line";
const IN_BARS: &str = "is a bar and a beat, so there are no times; export the times in seconds";

/// A column of numbers, and how to read them as seconds.
pub(super) struct Column {
    pub(super) index: usize,
    /// The mark between thousands, in a column of milliseconds that has one.
    grouping: Option<char>,
    per_second: Exact,
    /// The seconds in its first rows.
    pub(super) times: Vec<f64>,
    is_count: bool,
}

impl Column {
    fn new(index: usize, header: &HeaderRow, sample: &[&Row]) -> Self {
        let labels = cells(sample, index);
        let mut column = Self {
            index,
            grouping: None,
            per_second: 1.into(),
            times: Vec::new(),
            is_count: is_count(&labels),
        };
        // A title such as "Ms Groove" can pass for a header, so the unit is believed only if the numbers agree.
        if header.names_milliseconds(index) {
            let groups =
                |&mark: &char| labels.iter().all(|label| number(label).is_none() || is_grouped(label, mark));
            column.grouping = [',', '.'].into_iter().find(groups);
            match typical_gap(&column.read(sample)) > 20.0 {
                true => column.per_second = 1000.into(),
                false => column.grouping = None,
            }
        }
        Self { times: column.read(sample), ..column }
    }

    pub(super) fn seconds(&self, row: &Row) -> Option<Exact> {
        let cell = row.cell(self.index);
        let ungrouped =
            self.grouping.filter(|&mark| is_grouped(cell, mark)).map(|mark| cell.replace(mark, ""));
        Some(&number(ungrouped.as_deref().unwrap_or(cell))? / &self.per_second)
    }

    fn read(&self, rows: &[&Row]) -> Vec<f64> {
        rows.iter().filter_map(|row| self.seconds(row)).map(|time| time.to_f64()).collect()
    }

    /// A few faults are allowed, so that they are reported and not stepped around.
    fn rises(&self) -> bool {
        mostly(&self.times, |pair| pair[0] < pair[1])
    }

    fn is_paced_as_beats(&self) -> bool {
        PLAUSIBLE_BPM.contains(&(60.0 / typical_gap(&self.times)))
    }

    fn has_fractions(&self) -> bool {
        self.times.iter().any(|time| time.fract() != 0.0)
    }

    fn is_start_of(&self, other: &Self) -> bool {
        self.has_fractions() && self.times.iter().zip(&other.times).all(|(start, end)| start <= end)
    }

    /// Whether the two differ only in their rounding.
    fn agrees_with(&self, other: &Self) -> bool {
        self.times.iter().zip(&other.times).all(|(a, b)| (a - b).abs() <= 0.0051)
    }
}

/// The column of times. If none looks right, it is the one whose fault the user should hear of.
pub(super) fn time_column(header: &HeaderRow, rows: &[Row], choice: &TrackChoice) -> Result<Column> {
    let sample = sample(rows);
    let width = sample.iter().map(|row| row.width()).max().unwrap_or(0);
    let all: Vec<_> = (0..width).map(|index| Column::new(index, header, &sample)).collect();
    let is_numeric = |it: &&Column| it.seconds(&rows[0]).is_some() || 2 * it.times.len() > sample.len();
    let numeric: Vec<_> = all.iter().filter(is_numeric).collect();
    let is_named = |it: &Column| header.names_times(it.index);
    let mut fitting: Vec<_> =
        numeric.iter().copied().filter(|it| it.rises() && (is_named(it) || !it.is_count)).collect();
    check_one_to_a_row(&fitting, header, rows)?;
    // Labels have a start and then an end, and a region must not pass for a beat by its end.
    let is_end =
        |it: &Column| fitting.iter().any(|start| start.index + 1 == it.index && start.is_start_of(it));
    fitting = fitting.iter().copied().filter(|it| is_named(it) || !is_end(it)).collect();
    // Each test narrows the choice, unless it would leave nothing.
    let tests: [&dyn Fn(&Column) -> bool; 4] =
        [&Column::is_paced_as_beats, &is_named, &|it| !header.names_ends(it.index), &Column::has_fractions];
    for test in tests {
        if fitting.iter().any(|it| test(it)) {
            fitting.retain(|it| test(it));
        }
    }
    // Times that cannot be read are to be reported, and other numbers must not stand in for them.
    let named = || all.iter().filter(|it| is_named(it) && !header.names_lengths(it.index));
    let could_be_times = |it: &Column| is_named(it) || (it.has_fractions() && named().next().is_none());
    if !fitting.iter().any(|it| it.is_paced_as_beats() && could_be_times(it)) {
        check_other_units(rows)?;
    }
    let faulty = named().next().filter(|_| !fitting.iter().any(|it| is_named(it) || it.has_fractions()));
    let unnamed = numeric.first().filter(|it| {
        !it.is_count && it.has_fractions() && !it.rises() && header.heading(it.index) == Heading::Unsaid
    });
    let index = match (faulty, &fitting[..]) {
        (Some(column), _) => column.index,
        (_, [first, others @ ..]) if is_named(first) && !others.iter().all(|it| it.agrees_with(first)) => {
            let candidate = |it: &&Column| Candidate {
                number: (it.index + 1).to_string(),
                names: vec![header.name(it.index).into()],
            };
            fitting[choice.among(&Vec::from_iter(fitting.iter().map(candidate)), "columns of times")?].index
        }
        (_, [first, ..]) if is_named(first) || first.has_fractions() || unnamed.is_none() => first.index,
        _ => match numeric.iter().find(|it| !it.is_count && it.has_fractions()).or(numeric.first()) {
            Some(column) if !(column.is_count && width > 1 && !header.name(column.index).is_empty()) => {
                column.index
            }
            _ => {
                numeric.iter().try_for_each(|it| header.check_unit(it.index, &it.times))?;
                return Err(at_line(
                    rows[0].line,
                    format!("these are counts, and there is no column of times; {EXPECTED}"),
                ));
            }
        },
    };
    let column = Column::new(index, header, &sample);
    if is_bars_and_beats(&cells(&sample, index)) {
        return Err(at_line(rows[0].line, format!("{} {IN_BARS}", quoted(rows[0].cell(index)))));
    }
    if header.names_lengths(index) && !column.rises() {
        return Err(at_line(
            rows[0].line,
            "these are lengths, not times; add a column of their running total",
        ));
    }
    header.check_unit(index, &column.times)?;
    Ok(column)
}

/// Refuses a file whose beats are placed in something that cannot be turned into seconds.
pub(super) fn check_other_units(rows: &[Row]) -> Result<()> {
    const IN_TIMECODE: &str = "is timecode, and the file states no frame rate; export the times in seconds";
    let rows = &rows[..rows.len().min(256)];
    for (is_other, cause) in [(is_timecode as fn(&str) -> bool, IN_TIMECODE), (is_bar_position, IN_BARS)] {
        let found: Vec<_> =
            rows.iter().filter_map(|row| Some((row.line, row.cells().find(|it| is_other(it))?))).collect();
        if let Some((line, cell)) = found.first().filter(|_| 2 * found.len() >= rows.len()) {
            return Err(at_line(*line, format!("{} {cause}", quoted(cell))));
        }
    }
    Ok(())
}

/// Refuses times that run along the rows, as when a sheet has a row for each bar.
fn check_one_to_a_row(rising: &[&Column], header: &HeaderRow, rows: &[Row]) -> Result<()> {
    // A sheet on its side has a row of times under a row of counts.
    let runs_along = |row: &&Row| {
        let times = Vec::from_iter(row.cells().filter_map(number).map(|it| it.to_f64()));
        times.len() > 3 && times.is_sorted_by(|a, b| a < b) && times.iter().any(|it| it.fract() != 0.0)
    };
    if let Some(row) = rows.iter().take(3).find(runs_along).filter(|_| rows.len() <= 3) {
        return Err(at_line(row.line, SEVERAL));
    }
    let rising: Vec<_> =
        rising.iter().filter(|it| !it.times.is_empty() && header.tempo_column() != Some(it.index)).collect();
    let in_reading_order = (0..2).flat_map(|row| rising.iter().filter_map(move |it| it.times.get(row)));
    let counts_beats = rising.iter().filter(|it| header.heading(it.index) == Heading::Place).count();
    if (rising.len() > 2 || counts_beats > 1) && in_reading_order.is_sorted_by(|a, b| a < b) {
        return Err(at_line(rows[0].line, SEVERAL));
    }
    Ok(())
}
