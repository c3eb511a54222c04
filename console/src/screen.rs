//! Draws the operator's screen. It is laid out for 80 by 24, and uses any more that there is.

use std::collections::VecDeque;

use player_documents::printable;
use player_engine::{
    CONTROLS, Declaration, Event, FormChange, GoAction, LinkState, Lock, OutputState, Readiness, RigState,
    ShowState,
};
use player_show::SetEntry;
use player_transport::PlayState;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Paragraph};

use crate::keys::{self, Keyboard};
use crate::wording;

const METER_CELLS: usize = 16;
const METER_FLOOR_DB: f32 = -48.0;

pub(crate) fn draw(
    frame: &mut Frame,
    state: &ShowState,
    log: &VecDeque<String>,
    keyboard: &Keyboard,
    page: &[String],
) {
    let header = header(state);
    let [top, middle, log_area, help, link] = Layout::vertical([
        Length(header.len() as u16),
        Fill(1),
        Length(4),
        Length(3),
        Length((!page.is_empty()).into()),
    ])
    .areas(frame.area());
    let [set, right] = Layout::horizontal([Length(26), Fill(1)]).areas(middle);
    let rig_lines = rigs(
        &state.rigs,
        right.width.saturating_sub(2).into(),
        usize::from(right.height / 2).saturating_sub(2),
    );
    let shares = [rig_lines.len(), state.outputs.len()].map(|lines| Fill(lines.min(99) as u16 + 2));
    let [rig_area, output_area] = Layout::vertical(shares).areas(right);
    frame.render_widget(Paragraph::new(header), top);
    set_list(frame, state, keyboard.chosen_song, set);
    boxed(frame, rig_area, "Rigs", rig_lines);
    // If they do not all fit, those in trouble come first.
    let mut outputs: Vec<_> = state.outputs.iter().collect();
    outputs.sort_by_key(|output| output.link.is_sending());
    boxed(frame, output_area, "Outputs", outputs.into_iter().map(|it| output(it, state)).collect());
    // An alarm stays in view, below the log, for as long as it holds.
    let lasting = state
        .alarms
        .iter()
        .cloned()
        .map(Event::Alarm)
        .chain(state.file_has_changed.then_some(Event::FileChanged));
    let alarms = Vec::from_iter(lasting.map(|event| event.to_string()));
    let latest = log
        .iter()
        .skip(log.len().saturating_sub(log_area.height.into()))
        .filter(|line| !alarms.contains(line));
    let rows: Vec<_> = latest.chain(&alarms).flat_map(|line| log_rows(line, log_area.width.into())).collect();
    frame.render_widget(Paragraph::new(&rows[rows.len().saturating_sub(log_area.height.into())..]), log_area);
    let help_lines = match &keyboard.line {
        Some(line) => {
            vec![Line::from(keys::TYPING_HELP).dim(), Line::from(format!(":{}_", printable(line))).bold()]
        }
        None if keyboard.is_asking_to_quit => vec![Line::from("Press q again to quit").bold()],
        None if keyboard.chosen_song.is_some() => {
            vec![Line::from("Enter goes to the marked song now").bold()]
        }
        None => keys::HELP.map(|line| Line::from(line).dim()).into(),
    };
    frame.render_widget(Paragraph::new(help_lines), help);
    // A link with a token is shown only when it is asked for, since anyone who sees it can run the show.
    frame.render_widget(
        Line::from(if let [only] = page { only } else { "w shows the page's links and its QR code" }),
        link,
    );
    if keyboard.shows_page && page.len() > 1 {
        frame.render_widget(Clear, frame.area());
        frame.render_widget(Paragraph::new(page.join("\n")).white().on_black(), frame.area());
    }
    if let Some(page) = keyboard.page_of_commands {
        let [_, below] = Layout::vertical([Length(2), Fill(1)]).areas(frame.area());
        let pages = Vec::from_iter(CONTROLS.chunks(usize::from(below.height.saturating_sub(2)).max(1)));
        let describe = |it: &Declaration| format!("{:20}{}", it.usage(), it.description).into();
        let (page, count) = (page % pages.len(), pages.len());
        let title = format!("Commands, page {} of {count}. Enter turns the page, and Tab closes", page + 1);
        frame.render_widget(Clear, below);
        boxed(frame, below, &title, pages[page].iter().map(describe).collect());
    }
}

fn header(state: &ShowState) -> Vec<Line<'static>> {
    let colour = match state.play_state {
        _ if state.has_no_audio() || state.is_panicked => Color::Red,
        PlayState::Playing if state.pair.is_none_or(|it| it.is_active()) => Color::Green,
        _ => Color::Yellow,
    };
    let badge = Span::styled(format!(" {:8} ", state.headline()), Style::new().fg(colour).reversed().bold());
    let title = Span::from(format!(" {}. {}", state.song + 1, printable(&state.set[state.song].name))).bold();
    let section = state.section().map(|index| format!("  {}", printable(&state.sections[index].name)));
    let form = Span::from(printable(&wording::form(state)));
    let is_ahead = state.armed.as_ref().is_some_and(|it| matches!(it.change, FormChange::EnterVamp(_)));
    let form = if is_ahead && state.go != GoAction::Release { form } else { form.yellow().bold() };
    let blackout = Span::from(if state.is_blackout { " BLACKOUT " } else { "" }).red().reversed().bold();
    let level = 20.0 * state.peak.log10();
    let lit = ((1.0 - level / METER_FLOOR_DB) * METER_CELLS as f32).clamp(0.0, METER_CELLS as f32) as usize;
    let meter = Span::from(format!("{:.<METER_CELLS$}", "#".repeat(lit))).fg(if state.peak >= 1.0 {
        Color::Red
    } else {
        Color::Green
    });
    let level = if level > -99.0 { format!("{level:3.0}") } else { "  -".into() };
    let audio = format!(
        " {level} dB  volume {:.2}  xruns {}  {}",
        state.volume,
        state.xruns,
        printable(&state.device)
    );
    let lateness = state.lateness.map_or("none sent on a beat yet".into(), |(p99, worst)| {
        format!("99% within {:.2} ms, worst {:.2} ms", p99.0 * 1e3, worst.0 * 1e3)
    });
    let source = state.source.as_ref().map(|it| {
        let is_locked = it.is_followed && it.lock == Lock::Locked;
        Line::from(printable(&format!("Source {it}"))).fg(if is_locked {
            Color::Green
        } else {
            Color::Yellow
        })
    });
    let pair = state.pair.map(|it| Line::from(format!("Pair {it}")));
    let lines = [
        Line::from(vec![badge, blackout, title]),
        Line::from(format!("{}{}", wording::position(state), section.unwrap_or_default())),
        form.into(),
        Line::from(vec!["Audio ".into(), meter, audio.into()]),
        Line::from(format!("Poses {lateness}  lead {:+.0} ms", state.lead.0 * 1e3)),
    ];
    lines.into_iter().chain(source).chain(pair).collect()
}

fn set_list(frame: &mut Frame, state: &ShowState, chosen: Option<usize>, area: Rect) {
    let (rows, width) =
        (usize::from(area.height.saturating_sub(2)), usize::from(area.width.saturating_sub(2)));
    let first =
        chosen.unwrap_or(state.song).saturating_sub(rows / 3).min(state.set.len().saturating_sub(rows));
    let row = |(index, SetEntry { name, continues, .. }): (usize, &SetEntry)| {
        let note = match state.next.filter(|(next, _)| *next == index) {
            Some((_, Readiness::Ready)) => " ready",
            Some((_, Readiness::Loading)) => " loading",
            Some((_, Readiness::Failed)) => " FAILED",
            None => "",
        };
        let (mark, link) = (if index == state.song { '>' } else { ' ' }, if *continues { '+' } else { ' ' });
        let room = width.saturating_sub(5 + note.len());
        let line = Line::from(format!("{mark}{:2}{link} {:room$.room$}{note}", index + 1, printable(name)));
        if index == chosen.unwrap_or(state.song) { line.reversed() } else { line }
    };
    boxed(frame, area, "Set list", state.set.iter().enumerate().skip(first).take(rows).map(row).collect());
}

/// A line for each rig, with its launch keys below it if there are `rows` enough.
fn rigs(rigs: &[RigState], width: usize, rows: usize) -> Vec<Line<'static>> {
    let (mut lines, mut keys) = (Vec::<Line>::new(), 1..=9);
    let name_width = rigs.iter().map(|rig| rig.name.len()).max().unwrap_or(0).min(width / 3);
    for rig in rigs {
        let launch_keys: String =
            rig.launchable.iter().zip(&mut keys).map(|(clip, key)| format!("  {key} {clip}")).collect();
        let launch_keys = Span::from(printable(&launch_keys)).dim();
        lines.push(
            format!("{:name_width$.name_width$}  {}", rig.name, printable(&wording::activity(rig))).into(),
        );
        match lines.last_mut() {
            Some(line) if 2 * rigs.len() > rows || rig.launchable.is_empty() => line.push_span(launch_keys),
            _ => lines.push(launch_keys.into()),
        }
    }
    lines
}

fn output(output: &OutputState, state: &ShowState) -> Line<'static> {
    let (word, colour) = match output.link {
        LinkState::Sending | LinkState::Moved(_) => ("ok", Color::Green),
        LinkState::Connecting => ("connecting", Color::Yellow),
        LinkState::NotReading => ("not reading", Color::Yellow),
        LinkState::NobodyListening => ("no listener", Color::Yellow),
        LinkState::Unreachable(_) => ("UNREACHABLE", Color::Red),
    };
    let name = output.name.as_ref().unwrap_or(&state.rigs[output.rig].name);
    let rest = format!("{:+5.0} ms  {name} {}", output.lead.0 * 1e3, printable(&output.place));
    Line::from(vec![Span::from(format!("{word:11} ")).fg(colour), rest.into()])
}

/// An error ends with its cause, so a long line is folded, not cut.
fn log_rows(line: &str, width: usize) -> Vec<Line<'static>> {
    let is_trouble =
        ["NO AUDIO", "DISK", "error", "warning", "refused"].iter().any(|start| line.starts_with(start));
    let (characters, colour): (Vec<_>, _) =
        (printable(line).chars().collect(), if is_trouble { Color::Yellow } else { Color::Reset });
    characters.chunks(width.max(1)).map(|row| Line::from(String::from_iter(row)).fg(colour)).collect()
}

fn boxed(frame: &mut Frame, area: Rect, title: &str, lines: Vec<Line>) {
    let hidden = lines.len().saturating_sub(area.height.saturating_sub(2).into());
    let title = if hidden > 0 { format!(" {title} ({hidden} more below) ") } else { format!(" {title} ") };
    frame.render_widget(Paragraph::new(lines).block(Block::bordered().title(title)), area);
}
