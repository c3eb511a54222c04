//! What each key does on the operator's screen.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use player_motion::{Beat, Seconds};
use player_osc::{Control, SongChoice};
use player_transport::{HostTime, State};

use super::prompt;
use crate::engine::{Input, VOLUMES, View};

const VOLUME_STEP: f32 = 0.05;
const LEAD_STEP: f64 = 0.005;
/// Longer than a keyboard's delay before it repeats, so that a held key is one GO.
const GO_KEY_REST: Seconds = Seconds(0.7);
const LONGEST_LINE: usize = 200;

pub(super) const HELP: [&str; 2] = [
    "Space GO   p play/pause   s stop   Esc panic   Up Down song   Left Right bar",
    "[ ] section   l loop   1-9 launch   - + volume   < > lead   : type   q quit",
];

#[derive(Default)]
pub(super) struct Keyboard {
    /// A command that is being typed.
    pub line: Option<String>,
    pub is_asking_to_quit: bool,
    /// The song that Enter would go to.
    pub chosen_song: Option<usize>,
    go_key_at: Option<HostTime>,
}

impl Keyboard {
    pub(super) fn press(&mut self, key: KeyEvent, view: Option<&View>, now: HostTime) -> Option<Input> {
        let was_asking = std::mem::take(&mut self.is_asking_to_quit);
        let code = match key.code {
            KeyCode::Char(character) => KeyCode::Char(character.to_ascii_lowercase()),
            code => code,
        };
        // Both together are AltGr, which is only a way to type a character.
        let [ctrl, alt] = [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|it| key.modifiers.contains(it));
        // Over a slow link, Escape and the key after it arrive together, and read as that key with Alt.
        let code = if alt && !ctrl { KeyCode::Esc } else { code };
        let chosen = self.chosen_song.take();
        let control = match (code, &mut self.line) {
            (KeyCode::Char('c'), _) if ctrl && !alt => Control::Quit,
            (KeyCode::Char(_), _) if ctrl && !alt => return None,
            // Escape is panic even in the middle of a word: there must be no state in which it is not.
            (KeyCode::Esc, line) => {
                *line = None;
                Control::Panic
            }
            (_, Some(_)) => return self.type_into_line(key.code),
            (KeyCode::Char('q'), _) if was_asking => Control::Quit,
            (KeyCode::Char('q'), _) => {
                self.is_asking_to_quit = true;
                return None;
            }
            (KeyCode::Char(':'), line) => {
                *line = Some(String::new());
                return None;
            }
            (KeyCode::Char(' ' | 'g'), _) => self
                .go_key_at
                .replace(now)
                .is_none_or(|before| now - before >= GO_KEY_REST)
                .then_some(Control::Go)?,
            // The arrows only point, since a mouse wheel sends them too.
            (KeyCode::Up | KeyCode::Down, _) => {
                let (from, last) = (chosen.unwrap_or(view?.song), view?.set.len() - 1);
                self.chosen_song =
                    Some(if code == KeyCode::Up { from.saturating_sub(1) } else { last.min(from + 1) });
                return None;
            }
            (KeyCode::Enter, _) => Control::Song(SongChoice::Number(chosen? + 1)),
            _ => shortcut(code, view?)?,
        };
        Some(Input::Controls(vec![control], None))
    }

    fn type_into_line(&mut self, code: KeyCode) -> Option<Input> {
        let line = self.line.as_mut()?;
        match code {
            KeyCode::Char(character) if line.len() < LONGEST_LINE => line.push(character),
            KeyCode::Backspace if line.pop().is_none() => self.line = None,
            KeyCode::Enter => {
                let line = self.line.take().filter(|line| !line.trim().is_empty())?;
                return Some(
                    prompt::parse(&line)
                        .map_or_else(Input::Refused, |control| Input::Controls(vec![control], None)),
                );
            }
            _ => {}
        }
        None
    }
}

fn shortcut(code: KeyCode, view: &View) -> Option<Control> {
    let bar_line =
        |bars_on: i32| Beat(f64::from(view.bar_and_beat().0 + bars_on) * f64::from(view.beats_per_bar));
    let volume = |step: f32| {
        Control::Volume((view.volume + step).clamp(*VOLUMES.start() as f32, *VOLUMES.end() as f32))
    };
    let section = view.section();
    let next_section = view.sections.get(section.map_or(0, |index| index + 1));
    Some(match code {
        KeyCode::Char('p') if view.state == State::Playing => Control::Pause,
        KeyCode::Char('p') => Control::Play,
        KeyCode::Char('s') => Control::Stop,
        KeyCode::Left => Control::SeekBeat(bar_line(-1)),
        KeyCode::Right => Control::SeekBeat(bar_line(1)),
        KeyCode::Char('[') => Control::SeekBeat(view.sections[section?.saturating_sub(1)].beat),
        KeyCode::Char(']') => Control::SeekBeat(next_section?.beat),
        KeyCode::Char('l') if view.repeat.is_some() => Control::ReleaseLoop,
        KeyCode::Char('l') => match section.zip(next_section) {
            Some((index, next)) => Control::Loop(view.sections[index].beat, next.beat),
            None => Control::Loop(bar_line(0), bar_line(4)),
        },
        KeyCode::Char('-') => volume(-VOLUME_STEP),
        KeyCode::Char('+' | '=') => volume(VOLUME_STEP),
        KeyCode::Char('<' | ',') => Control::Lead(Seconds(view.lead.0 - LEAD_STEP)),
        KeyCode::Char('>' | '.') => Control::Lead(Seconds(view.lead.0 + LEAD_STEP)),
        KeyCode::Char(digit @ '1'..='9') => {
            let mut clips =
                view.rigs.iter().flat_map(|rig| rig.launchable.iter().map(move |clip| (rig, clip)));
            let (rig, clip) = clips.nth(digit as usize - '1' as usize)?;
            Control::Launch { rig: rig.name.clone(), clip: clip.clone() }
        }
        _ => return None,
    })
}
