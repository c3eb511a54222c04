//! What each key does on the operator's screen.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use player_engine::{Control, RigState, ShowState, SongChoice, VOLUMES};
use player_motion::Seconds;
use player_transport::{HostTime, PlayState};

const VOLUME_STEP: f32 = 0.05;
const LEAD_STEP: f64 = 0.005;
/// Longer than a keyboard's delay before it repeats, so that a held key is one GO.
const GO_KEY_GUARD: Seconds = Seconds(0.7);
const LONGEST_LINE: usize = 200;

pub(crate) const HELP: [&str; 3] = [
    "Space GO   p play/pause   s stop   Esc panic   Up Down song   Left Right bar",
    "[ ] section   l loop   1-9 launch   - + volume   < > lead   : type   q quit",
    "n queue a section   0 let a launch go   b blackout   t tap",
];

pub(crate) const TYPING_HELP: &str =
    "Enter runs it   Ctrl-U cancels   Esc is panic   help lists the commands";

#[derive(Clone, Default)]
pub(crate) struct Keyboard {
    /// A command that is being typed.
    pub line: Option<String>,
    pub is_asking_to_quit: bool,
    /// Until the next key.
    pub page_of_commands: Option<usize>,
    /// Until the next key.
    pub shows_page: bool,
    /// The song that Enter would go to.
    pub chosen_song: Option<usize>,
    go_key_at: Option<HostTime>,
}

impl Keyboard {
    /// The error says why a typed line is no command.
    pub(crate) fn press(
        &mut self,
        key: KeyEvent,
        state: Option<&ShowState>,
        now: HostTime,
    ) -> Option<Result<Control, String>> {
        let was_asking = std::mem::take(&mut self.is_asking_to_quit);
        let page_of_commands = self.page_of_commands.take();
        let showed_page = std::mem::take(&mut self.shows_page);
        let code = match key.code {
            KeyCode::Char(character) => KeyCode::Char(character.to_ascii_lowercase()),
            code => code,
        };
        // On Windows both together are AltGr, which is only a way to type a character.
        let [ctrl, alt] = [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|it| key.modifiers.contains(it));
        // A Unix terminal sends a key with Alt as Escape and that key, so it is panic everywhere.
        let code = if alt && !ctrl { KeyCode::Esc } else { code };
        let chosen = self.chosen_song.take();
        let control = match (code, &mut self.line) {
            (KeyCode::Char('c'), _) if ctrl && !alt => Control::Quit,
            (KeyCode::Char('u'), line) if ctrl && !alt => return line.take().and(None),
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
            (KeyCode::Char('w'), _) => {
                self.shows_page = !showed_page;
                return None;
            }
            (KeyCode::Char(':'), line) => {
                *line = Some(String::new());
                return None;
            }
            (KeyCode::Char(' ' | 'g'), _) => self
                .go_key_at
                .replace(now)
                .is_none_or(|before| now - before >= GO_KEY_GUARD)
                .then_some(Control::Go)?,
            // The arrows only point, since a mouse wheel sends them too.
            (KeyCode::Up | KeyCode::Down, _) => {
                let (from, last) = (chosen.unwrap_or(state?.song), state?.set.len() - 1);
                self.chosen_song =
                    Some(if code == KeyCode::Up { from.saturating_sub(1) } else { last.min(from + 1) });
                return None;
            }
            (KeyCode::Enter, _) if page_of_commands.is_some() => {
                self.page_of_commands = page_of_commands.map(|page| page + 1);
                return None;
            }
            (KeyCode::Enter, _) => Control::Song(SongChoice::Number(chosen? + 1)),
            _ => shortcut(code, state?)?,
        };
        Some(Ok(control))
    }

    fn type_into_line(&mut self, code: KeyCode) -> Option<Result<Control, String>> {
        let line = self.line.as_mut()?;
        match code {
            KeyCode::Char(character) if line.len() < LONGEST_LINE => line.push(character),
            KeyCode::Backspace if line.pop().is_none() => self.line = None,
            KeyCode::Enter => {
                let line = self.line.take().filter(|line| !line.trim().is_empty())?;
                self.page_of_commands =
                    ["help", "?"].contains(&line.trim().to_lowercase().as_str()).then_some(0);
                self.page_of_commands.is_none().then_some(())?;
                let cause =
                    |cause: Option<String>| cause.unwrap_or("this is no command; `help` lists them".into());
                return Some(
                    Control::parse(&line).map_err(|error| format!("{}: {}", line.trim(), cause(error))),
                );
            }
            _ => {}
        }
        None
    }
}

fn shortcut(code: KeyCode, state: &ShowState) -> Option<Control> {
    let bar_line = |bars_on: i64| state.bars.start_of(state.bar().number + bars_on);
    let volume = |step: f32| {
        Control::Volume((state.volume + step).clamp(*VOLUMES.start() as f32, *VOLUMES.end() as f32))
    };
    let section = state.section();
    let next_section = state.sections.get(section.map_or(0, |index| index + 1));
    Some(match code {
        KeyCode::Char('p') if state.play_state == PlayState::Playing => Control::Pause,
        KeyCode::Char('p') => Control::Play,
        KeyCode::Char('s') => Control::Stop,
        KeyCode::Left => Control::SeekBeat(bar_line(-1)),
        KeyCode::Right => Control::SeekBeat(bar_line(1)),
        KeyCode::Char('[') => Control::SeekBeat(state.sections[section?.saturating_sub(1)].beat),
        KeyCode::Char(']') => Control::SeekBeat(next_section?.beat),
        KeyCode::Char('l') if state.repeat.is_some() => Control::ReleaseLoop,
        KeyCode::Char('l') => match section.zip(next_section) {
            Some((index, next)) => Control::Loop(state.sections[index].beat, next.beat),
            None => Control::Loop(bar_line(0), bar_line(4)),
        },
        // Each press moves on by one, round to the first section and then to none.
        KeyCode::Char('n') => {
            let queued = state.sections.iter().position(|it| Some(&*it.name) == state.queued_section());
            let next = (queued.or(section).map_or(0, |index| index + 1)).checked_rem(state.sections.len())?;
            Control::Queue((queued.is_none() || queued != section).then(|| state.sections[next].name.clone()))
        }
        KeyCode::Char('t') if state.source.as_ref()?.is_tapped() => Control::Tap,
        KeyCode::Char('t') => Control::Downbeat,
        KeyCode::Char('b') => Control::Blackout(!state.is_blackout),
        KeyCode::Char('0') => {
            let is_launched = |it: &&RigState| {
                it.activity.waiting.is_some() || (it.activity.is_launched && !it.activity.is_leaving)
            };
            Control::Unlaunch(state.rigs.iter().find(is_launched)?.name.clone())
        }
        KeyCode::Char('-') => volume(-VOLUME_STEP),
        KeyCode::Char('+' | '=') => volume(VOLUME_STEP),
        KeyCode::Char('<' | ',') => Control::Lead(Seconds(state.lead.0 - LEAD_STEP)),
        KeyCode::Char('>' | '.') => Control::Lead(Seconds(state.lead.0 + LEAD_STEP)),
        KeyCode::Char(digit @ '1'..='9') => {
            let mut clips =
                state.rigs.iter().flat_map(|rig| rig.launchable.iter().map(move |clip| (rig, clip)));
            let (rig, clip) = clips.nth(digit as usize - '1' as usize)?;
            Control::Launch(rig.name.clone(), clip.clone())
        }
        _ => return None,
    })
}
