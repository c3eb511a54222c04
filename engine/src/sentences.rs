//! The engine's events and states in words, so that every front end says the same. The engine itself uses none.

use std::fmt::{Display, Formatter, Result};

use player_documents::number;
use player_net::POSE_STREAM;
use player_show::AudioLoss;
use player_sync::Lock;
use player_transport::PlayState;

use crate::{
    Alarm, Armed, DiskTrouble, Event, FormChange, LinkState, NameKind, PairState, Refusal, SongTitle,
    SourceState,
};

const NO_REAL_TIME: &str = if cfg!(target_os = "linux") {
    "no real-time priority, so poses may be a few milliseconds late when the computer is busy; to get it, put \
     `@audio - rtprio 95` in /etc/security/limits.d/audio.conf, join the audio group and log in again"
} else {
    "the system refused real-time priority, so poses may be a few milliseconds late when the computer is busy"
};

impl Display for SongTitle {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "song {} ({})", self.0 + 1, self.1)
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Transport(song, PlayState::Playing, time) => write!(f, "{song}: playing from {time}"),
            Self::Transport(song, PlayState::Paused, time) => write!(f, "{song}: paused at {time}"),
            Self::Transport(song, PlayState::Stopped, time) => write!(f, "{song}: waiting for GO at {time}"),
            Self::Ended(song, time) => write!(f, "{song}: ended at {time}"),
            Self::Warning(finding) => write!(f, "warning: {finding}"),
            Self::WaitingToLoad(song) => {
                write!(f, "{song}: waiting for it to load; choose another song to go on without it")
            }
            Self::NotReadyToFollow(song) => {
                write!(f, "warning: {song} was not ready to follow without a gap")
            }
            Self::Alarm(alarm @ (Alarm::NoAudio(..) | Alarm::Disk(_))) => alarm.fmt(f),
            Self::Alarm(alarm) => write!(f, "error: {alarm}"),
            Self::AudioBack(device) => write!(f, "{device} is back"),
            Self::InputBack(name) => write!(f, "{name} is back"),
            Self::Source(choice, lock) => write!(f, "{choice}: {}", lock_word(*lock)),
            Self::Pair(state) => state.fmt(f),
            Self::DiskBack => f.write_str("the disk keeps up again"),
            Self::Link(place, state @ LinkState::Unreachable(_)) => write!(f, "warning: {place}: {state}"),
            Self::Link(place, state @ LinkState::NobodyListening) if place == POSE_STREAM => {
                write!(f, "{place}: {state}; that port is for Blender, and the page does not need it")
            }
            Self::Link(place, state) => write!(f, "{place}: {state}"),
            Self::Refused(refusal) => write!(f, "refused: {refusal}"),
            Self::MoreRefused => f.write_str("refused: more in this second, which are not shown"),
            Self::FileChanged => {
                f.write_str("the show file has changed; `reload` or /player/reload takes it")
            }
            Self::Reloaded => f.write_str("the show file is reloaded"),
            Self::NoRealTime => write!(f, "warning: {NO_REAL_TIME}"),
            Self::Finished(p99, worst, xruns) => {
                let [p99, worst] = [p99, worst].map(|time| time.0 * 1e3);
                write!(
                    f,
                    "done: 99% of poses left within {p99:.2} ms, all within {worst:.2} ms; {xruns} xruns"
                )
            }
        }
    }
}

impl Display for Alarm {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::NoAudio(device, fault, policy) => {
                let meanwhile = if *policy == AudioLoss::Hold { "holding" } else { "freewheeling" };
                write!(f, "NO AUDIO: {device}: {fault}; {meanwhile} until it is back")
            }
            Self::Disk(DiskTrouble { error, is_heard }) => {
                let cause =
                    error.as_ref().map_or("is too slow".into(), |error| format!("cannot be read ({error})"));
                let effect = if *is_heard {
                    "the stems drop out, and the click and the poses go on"
                } else {
                    "the sound in memory lasts a few seconds"
                };
                write!(f, "DISK: the cache of the songs {cause}; {effect}")
            }
            Self::SongFailed(song, cause) => write!(f, "{song} did not load: {cause}"),
            Self::ReloadFailed(cause) => write!(f, "not reloaded, so the show goes on as it was: {cause}"),
            Self::NoMidiPort(name) => {
                write!(f, "the MIDI port {name} is not there; it is taken up when it comes")
            }
            Self::NoInput(cause) => write!(f, "{cause}; still trying"),
            Self::Alone => f.write_str(
                "NO STANDBY: the other player does not answer; if it is still running, it is playing too",
            ),
            Self::OtherShow => {
                f.write_str("the other player has another show; copy the changes to both, and reload both")
            }
            Self::ThreadStopped(name) => write!(f, "the player's {name} thread has died; restart the player"),
        }
    }
}

impl std::error::Error for Alarm {}

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Unreadable(error, from) => write!(f, "{error} (from {from})"),
            Self::TooManyMessages(from, limit) => {
                write!(f, "{from} sends more than {limit} messages a second; the rest are dropped")
            }
            Self::Flooded => f.write_str("commands are coming faster than they can be played"),
            Self::StillLoading => f.write_str("the song is still loading"),
            Self::SecondGo => f.write_str("a second GO within 100 ms"),
            Self::AlreadyStarting(song) => write!(f, "GO: {song} is starting already"),
            Self::AlreadyLeaving => f.write_str("GO: the song is on its way out of the loop already"),
            Self::LastSong => f.write_str("GO: this is the last song"),
            Self::SongIsEnding => f.write_str("the song ends before the clip could start"),
            Self::NoNextBar => f.write_str("the song ends before its next bar line"),
            Self::NoShowFile => f.write_str("only a show that has a file can be reloaded"),
            Self::Needs(what) => write!(f, "that needs {what}"),
            Self::Chasing => {
                f.write_str("timecode says where the show is; `follow off` takes it off the timecode")
            }
            Self::TempoScaledEnough => f.write_str("the tempo can be halved or doubled twice"),
            Self::StandingBy => f.write_str("this player stands by; operate the other, or `takeover`"),
            Self::IsPlaying => f.write_str("LOAD: a song is playing"),
            Self::NoSuchSong(number, count) => write!(f, "there is no song {number}; the set has {count}"),
            Self::NoSuchName(kind, name, known) if known.is_empty() => {
                write!(f, "no {kind} is called {name:?}; there are none")
            }
            Self::NoSuchName(kind, name, known) => {
                write!(f, "no {kind} is called {name:?}; there is {}", known.join(", "))
            }
            Self::OutOfRange(what, range, unit) => {
                write!(f, "{what} must be from {} to {}{unit}", range.start(), range.end())
            }
            Self::LoopTooShort(from, to) => {
                write!(
                    f,
                    "a loop must last 10 ms or more, and beats {} to {} do not",
                    number(from.0),
                    number(to.0)
                )
            }
            Self::PastTheEnd(time, end) => write!(f, "{time} is past the song's end, {end}"),
        }
    }
}

fn lock_word(lock: Lock) -> &'static str {
    match lock {
        Lock::Waiting => "waiting",
        Lock::Locked => "locked",
        Lock::Freewheeling => "freewheeling",
        Lock::Stopped => "stopped",
    }
}

impl Display for SourceState {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(
            f,
            "{}",
            if self.is_followed { lock_word(self.lock).to_uppercase() } else { "NOT FOLLOWED".into() }
        )?;
        self.timecode.iter().try_for_each(|it| write!(f, " {it}"))?;
        write!(f, ", offset {:+.0} ms", self.offset.0 * 1e3)?;
        self.error.iter().try_for_each(|it| write!(f, ", error {:.1} ms", it.0.abs() * 1e3))?;
        write!(f, ": {}", self.choice)
    }
}

impl Display for PairState {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(match self {
            Self::Active { is_covered: true } => "ACTIVE, and the standby is ready",
            Self::Active { is_covered: false } => "ACTIVE, and the standby is not ready yet",
            Self::Alone => "ACTIVE, and the other player does not answer",
            Self::StandingBy { is_ready: true } => "STANDBY, ready to take over",
            Self::StandingBy { is_ready: false } => "STANDBY, not ready yet",
            Self::Waiting => "STANDBY, waiting for an answer from the main player",
            Self::OtherHasQuit { is_active: true } => "ACTIVE, and the other player has quit",
            Self::OtherHasQuit { is_active: false } => {
                "STANDBY, and the other player has quit; `takeover` carries on here"
            }
        })
    }
}

impl Display for FormChange {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let span = |beats: &std::ops::Range<player_motion::Beat>| {
            format!("{}-{}", number(beats.start.0), number(beats.end.0))
        };
        match self {
            Self::EnterVamp(beats) => write!(f, "vamp {}", span(beats)),
            Self::RepeatVamp(beats, pass) => write!(f, "VAMP {}, pass {pass}, repeats", span(beats)),
            Self::LeaveVamp => f.write_str("LEAVING the vamp"),
            Self::LeaveLoop => f.write_str("LEAVING the loop"),
            Self::GoToSection(name) => write!(f, "NEXT {name}"),
        }
    }
}

impl Display for Armed {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(
            f,
            "{} in {} beat{}",
            self.change,
            self.beats_left,
            if self.beats_left == 1 { "" } else { "s" }
        )
    }
}

impl Display for NameKind {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Song => f.write_str("song"),
            Self::Section => f.write_str("section of this song"),
            Self::Rig => f.write_str("rig"),
            Self::Output => f.write_str("output"),
            Self::Clip(rig) => write!(f, "clip of {rig} in this song"),
            Self::Pose(rig) => write!(f, "pose of {rig}"),
        }
    }
}

impl Display for LinkState {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Connecting => f.write_str("still connecting"),
            Self::Sending => f.write_str("sending"),
            Self::Moved(source) => write!(f, "sending, now from {source}"),
            Self::NobodyListening => f.write_str("nothing is listening there"),
            Self::NotReading => f.write_str("it is not keeping up, so frames are left out"),
            Self::Unreachable(cause) => write!(f, "{cause}; still trying"),
        }
    }
}
