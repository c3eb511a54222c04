//! Beat lists: a row for each beat, with its time in one column and perhaps its count in another.

mod cells;
mod columns;
mod header;
mod marks;
mod numbers;
mod separator;
mod titles;
mod totals;

use player_documents::{Result, at_line};
use player_motion::statistics::{median, typical_gap};

use self::cells::{Row, cells, rows, sample};
use self::columns::{Column, time_column};
use self::header::HeaderRow;
use self::marks::{Heading, counted_positions, flagged_positions, is_count, signature};
use self::numbers::number;
use self::titles::{check_title, first_beat_row, looks_like_time, not_a_time};
use self::totals::{ends_in_sum, is_total};
use super::beat_list::BeatList;
use super::choice::TrackChoice;

pub(super) fn read(text: &str, choice: &TrackChoice) -> Result<BeatList> {
    let rows = rows(text)?;
    let (titles, rows) = rows.split_at(first_beat_row(&rows)?);
    let (rows, totals) =
        rows.split_at(rows.iter().rposition(|row| !is_total(row, &rows[0])).unwrap_or(0) + 1);
    let header = HeaderRow::find(titles, &rows[0]);
    let times_in = time_column(&header, rows, choice)?;
    let column = times_in.index;
    check_beat_numbers(&header, rows, column)?;
    check_stated_tempo(&header, rows, &times_in)?;
    let mut warnings =
        Vec::from_iter(titles.last().map(|row| check_title(row, column)).transpose()?.flatten());
    let (mut times, mut kept, mut footer) = (Vec::new(), Vec::new(), totals.first());
    let last = rows.iter().rposition(|row| times_in.seconds(row).is_some());
    for (index, row) in rows.iter().enumerate() {
        if let Some(time) = times_in.seconds(row) {
            times.push((row.line, time));
            kept.push(row);
        } else if last.is_some_and(|last| index > last) && !looks_like_time(row.cell(column)) {
            footer = Some(row);
            break;
        } else if !header.is_repeated_by(row) {
            return Err(not_a_time(row, column));
        }
    }
    if ends_in_sum(&times) {
        times.pop();
        footer = kept.pop();
    }
    warnings.extend(
        footer.map(|row| format!("line {} and any after it are not beats, and are left out", row.line)),
    );
    if !header.names_times(column) && kept.len() > 2 && is_count(&cells(&kept, column)) {
        let doubt =
            "these look like a count of beats, but are read as seconds; head them \"time\" if they are";
        warnings.push(doubt.into());
    }
    let has_ends = check_points(&header, &kept, column)?;
    let width = kept.iter().map(|row| row.width()).max().unwrap_or(0);
    let others = (0..width).filter(|&other| other != column && !(has_ends && other == column + 1));
    // A title can pass for a header, so only one that names the times is believed about the rest.
    let heading = |other| if header.names_times(column) { header.heading(other) } else { Heading::Unsaid };
    let positions = (others.clone().find_map(|other| counted_positions(&cells(&kept, other))))
        .or_else(|| others.clone().find_map(|other| flagged_positions(&cells(&kept, other), heading(other))));
    let headed = others.clone().find(|&other| header.names_signatures(other));
    let stated =
        |row: &&Row| row.cells().enumerate().find_map(|(it, label)| signature(label, Some(it) == headed));
    Ok(BeatList {
        positions: positions.unwrap_or_default(),
        signatures: kept.iter().map(stated).collect(),
        warnings,
        ..BeatList::new(if has_ends { "Audacity labels" } else { "list of beats" }, "line", times)
    })
}

fn first_numbers(rows: &[Row], column: usize) -> Vec<f64> {
    sample(rows).iter().filter_map(|row| number(row.cell(column))).map(|it| it.to_f64()).collect()
}

/// Refuses a list of tempo changes. It looks like a list of beats, but its rows are fewer than its tempo says.
fn check_stated_tempo(header: &HeaderRow, rows: &[Row], times: &Column) -> Result<()> {
    let Some(tempi) = header.tempo_column().filter(|&tempi| tempi != times.index) else { return Ok(()) };
    let stated = median(first_numbers(rows, tempi));
    let found = 60.0 / typical_gap(&times.times);
    if stated >= 20.0 && found > 0.0 && stated > 1.5 * found {
        let cause = format!(
            "the rows say {stated} BPM but come {found:.1} to a minute, so they are not beats; \
             list every beat, or export the tempo changes as MIDI"
        );
        return Err(at_line(rows[0].line, cause));
    }
    Ok(())
}

/// Refuses a sheet with a row for each bar, numbered 0, 4, 8. It would play at a quarter of its tempo.
fn check_beat_numbers(header: &HeaderRow, rows: &[Row], times: usize) -> Result<()> {
    let Some(column) = header.beat_column().filter(|&column| column != times && header.names_times(times))
    else {
        return Ok(());
    };
    let numbers = first_numbers(rows, column);
    let step = typical_gap(&numbers);
    if step > 1.0 && numbers.is_sorted_by(|a, b| a < b) && numbers.iter().all(|it| it.fract() == 0.0) {
        let cause = format!("the rows are {step} beats apart; list every beat, or export the tempo as MIDI");
        return Err(at_line(rows[0].line, cause));
    }
    Ok(())
}

/// Refuses regions. Gives whether the column after the times holds ends, as Audacity's does.
fn check_points(header: &HeaderRow, rows: &[&Row], column: usize) -> Result<bool> {
    const REGION: &str = "this label is a region, with a start and an end, and so not a beat; export a point label for each beat";
    let spans: Option<Vec<_>> =
        rows.iter().map(|row| number(row.cell(column)).zip(number(row.cell(column + 1)))).collect();
    let Some(spans) = spans.filter(|spans| spans.iter().all(|(start, end)| start <= end)) else {
        return Ok(false);
    };
    let Some(first_region) = spans.iter().position(|(start, end)| start < end) else { return Ok(true) };
    let ends = cells(rows, column + 1);
    let is_ends = match header.names_times(column) || header.names_ends(column + 1) {
        true => header.names_ends(column + 1),
        // A short list's counts or tempi can all be above its times too.
        false if is_count(&ends) => ends.iter().all(|end| end.ends_with("000")),
        false => {
            spans.is_sorted_by(|a, b| a.1 < b.1)
                || rows.iter().all(|row| row.width() > column + 2 && number(row.cell(column + 2)).is_none())
        }
    };
    if is_ends { Err(at_line(rows[first_region].line, REGION)) } else { Ok(false) }
}
