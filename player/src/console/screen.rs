//! Draws the operator's screen. It is laid out for 80 by 24, and uses any more that there is.

use std::collections::VecDeque;

use player_transport::State;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph};

use super::keys::{self, Keyboard};
use super::prompt;
use crate::engine::{Condition, OutputView, RigView, View};
use crate::report::{number, printable};

const METER_CELLS: usize = 16;
const METER_FLOOR_DB: f32 = -48.0;

pub(super) fn draw(frame: &mut Frame, view: &View, log: &VecDeque<String>, keyboard: &Keyboard) {
    let [top, middle, news, help] =
        Layout::vertical([Length(4), Fill(1), Length(4), Length(2)]).areas(frame.area());
    let [set, right] = Layout::horizontal([Length(26), Fill(1)]).areas(middle);
    let rig_lines = rigs(
        &view.rigs,
        right.width.saturating_sub(2).into(),
        usize::from(right.height / 2).saturating_sub(2),
    );
    let shares = [rig_lines.len(), view.outputs.len()].map(|lines| Fill(lines.min(99) as u16 + 2));
    let [rig_area, output_area] = Layout::vertical(shares).areas(right);
    frame.render_widget(Paragraph::new(header(view)), top);
    set_list(frame, view, keyboard.chosen_song, set);
    boxed(frame, rig_area, "Rigs", rig_lines);
    // If they do not all fit, those in trouble come first.
    let mut outputs: Vec<_> = view.outputs.iter().collect();
    outputs.sort_by_key(|output| output.condition == Condition::Sending);
    boxed(frame, output_area, "Outputs", outputs.into_iter().map(output).collect());
    let latest = log.iter().skip(log.len().saturating_sub(news.height.into()));
    let rows: Vec<_> = latest.flat_map(|line| news_rows(line, news.width.into())).collect();
    frame.render_widget(Paragraph::new(&rows[rows.len().saturating_sub(news.height.into())..]), news);
    let help_lines = match &keyboard.line {
        Some(line) => {
            vec![Line::from(prompt::HELP).dim(), Line::from(format!(":{}_", printable(line))).bold()]
        }
        None if keyboard.is_asking_to_quit => vec![Line::from("Press q again to quit").bold()],
        None if keyboard.chosen_song.is_some() => {
            vec![Line::from("Enter goes to the marked song now").bold()]
        }
        None => keys::HELP.map(|line| Line::from(line).dim()).into(),
    };
    frame.render_widget(Paragraph::new(help_lines), help);
}

fn header(view: &View) -> Vec<Line<'static>> {
    let colour = match view.state {
        _ if view.no_audio || view.is_panicked => Color::Red,
        State::Playing => Color::Green,
        State::Paused | State::Stopped => Color::Yellow,
    };
    let state =
        Span::styled(format!(" {:8} ", super::state(view)), Style::new().fg(colour).reversed().bold());
    let title = Span::from(format!(" {}. {}", view.song + 1, printable(&view.set[view.song].0))).bold();
    let section = view.section().map(|index| format!("  {}", printable(&view.sections[index].name)));
    let repeat =
        view.repeat.as_ref().map(|beats| format!("  LOOP {}-{}", number(beats.start.0), number(beats.end.0)));
    let level = 20.0 * view.peak.log10();
    let lit = ((1.0 - level / METER_FLOOR_DB) * METER_CELLS as f32).clamp(0.0, METER_CELLS as f32) as usize;
    let meter = Span::from(format!("{:.<METER_CELLS$}", "#".repeat(lit))).fg(if view.peak >= 1.0 {
        Color::Red
    } else {
        Color::Green
    });
    let level = if level > -99.0 { format!("{level:3.0}") } else { "  -".into() };
    let audio =
        format!(" {level} dB  volume {:.2}  xruns {}  {}", view.volume, view.xruns, printable(&view.device));
    let lateness = view.lateness.map_or("none sent on a beat yet".into(), |(p99, worst)| {
        format!("99% within {:.2} ms, worst {:.2} ms", p99.0 * 1e3, worst.0 * 1e3)
    });
    vec![
        Line::from(vec![state, title]),
        Line::from(format!(
            "{}{}{}",
            super::position(view),
            repeat.unwrap_or_default(),
            section.unwrap_or_default()
        )),
        Line::from(vec!["Audio ".into(), meter, audio.into()]),
        Line::from(format!("Poses {lateness}  lead {:+.0} ms", view.lead.0 * 1e3)),
    ]
}

fn set_list(frame: &mut Frame, view: &View, chosen: Option<usize>, area: Rect) {
    let (rows, width) =
        (usize::from(area.height.saturating_sub(2)), usize::from(area.width.saturating_sub(2)));
    let first = chosen.unwrap_or(view.song).saturating_sub(rows / 3).min(view.set.len().saturating_sub(rows));
    let row = |(index, (name, continues)): (usize, &(String, bool))| {
        let note = view
            .next
            .filter(|(next, _)| *next == index)
            .map_or(String::new(), |(_, note)| format!(" {note}"));
        let (mark, link) = (if index == view.song { '>' } else { ' ' }, if *continues { '+' } else { ' ' });
        let room = width.saturating_sub(5 + note.len());
        let line = Line::from(format!("{mark}{:2}{link} {:room$.room$}{note}", index + 1, printable(name)));
        if index == chosen.unwrap_or(view.song) { line.reversed() } else { line }
    };
    boxed(frame, area, "Set list", view.set.iter().enumerate().skip(first).take(rows).map(row).collect());
}

/// A line for each rig, with its launch keys below it if there are `rows` enough.
fn rigs(rigs: &[RigView], width: usize, rows: usize) -> Vec<Line<'static>> {
    let (mut lines, mut keys) = (Vec::<Line>::new(), 1..=9);
    let name_width = rigs.iter().map(|rig| rig.name.len()).max().unwrap_or(0).min(width / 3);
    for rig in rigs {
        let launch_keys: String =
            rig.launchable.iter().zip(&mut keys).map(|(clip, key)| format!("  {key} {clip}")).collect();
        let launch_keys = Span::from(printable(&launch_keys)).dim();
        let held = rig.held.as_ref().map(|pose| format!("  HOLD {pose}")).unwrap_or_default();
        lines.push(
            format!("{:name_width$.name_width$}  {}", rig.name, printable(&(rig.doing.clone() + &held)))
                .into(),
        );
        match lines.last_mut() {
            Some(line) if 2 * rigs.len() > rows || rig.launchable.is_empty() => line.push_span(launch_keys),
            _ => lines.push(launch_keys.into()),
        }
    }
    lines
}

fn output(output: &OutputView) -> Line<'static> {
    let (word, colour) = match output.condition {
        Condition::Sending => ("ok", Color::Green),
        Condition::Connecting => ("connecting", Color::Yellow),
        Condition::NotReading => ("not reading", Color::Yellow),
        Condition::NobodyListening => ("no listener", Color::Yellow),
        Condition::Unreachable(_) => ("UNREACHABLE", Color::Red),
    };
    let rest = format!("{:+5.0} ms  {}", output.lead.0 * 1e3, printable(&output.label));
    Line::from(vec![Span::from(format!("{word:11} ")).fg(colour), rest.into()])
}

/// An error ends with its cause, so a long line is folded, not cut.
fn news_rows(line: &str, width: usize) -> Vec<Line<'static>> {
    let is_trouble = ["NO AUDIO", "error", "warning", "refused"].iter().any(|start| line.starts_with(start));
    let (characters, colour): (Vec<_>, _) =
        (printable(line).chars().collect(), if is_trouble { Color::Yellow } else { Color::Reset });
    characters.chunks(width.max(1)).map(|row| Line::from(String::from_iter(row)).fg(colour)).collect()
}

fn boxed(frame: &mut Frame, area: Rect, title: &str, lines: Vec<Line>) {
    let hidden = lines.len().saturating_sub(area.height.saturating_sub(2).into());
    let title = if hidden > 0 { format!(" {title} ({hidden} more below) ") } else { format!(" {title} ") };
    frame.render_widget(Paragraph::new(lines).block(Block::bordered().title(title)), area);
}
