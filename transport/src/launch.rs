//! When the operator started which clip. The clips themselves are known only by their numbers.

use arrayvec::ArrayVec;
use player_motion::Pip;

use crate::segment::Segment;
use crate::{Epoch, Frame, LaunchReplica};

/// The most rigs that a song may have.
pub const MAX_RIGS: usize = 32;
/// One that waits for its bar, the one playing, the one that it fades from, and one for an output that lags.
const KEPT_FOR_EACH_RIG: usize = 4;

/// The pips played in an epoch. Unlike the song's pip they run straight on through a loop, as a launched clip does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Elapsed {
    pub epoch: Epoch,
    pub pips: i64,
}

#[derive(Clone, Copy, Debug)]
struct Launch {
    track: usize,
    /// Among the track's launchable clips.
    clip: usize,
    start: Elapsed,
    /// The pips after which it has been let go.
    length: Option<Pip>,
}

/// A launched clip, as it is at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launched {
    /// Its place among the track's launchable clips.
    pub clip: usize,
    /// Negative while it waits for its bar.
    pub age: Pip,
    /// The age at which it gives the rig back, if the operator has let it go.
    pub let_go_at: Option<Pip>,
}

/// Oldest first. Real-time safe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launches(ArrayVec<Launch, { MAX_RIGS * KEPT_FOR_EACH_RIG }>);

impl Launches {
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// Launches a clip on the first bar line that is reached from the segment's start.
    pub(crate) fn add(&mut self, track: usize, clip: usize, segment: &Segment) {
        self.insert(Launch { track, clip, start: next_bar_line(segment), length: None });
    }

    /// Adds one of another machine's to this epoch.
    pub(crate) fn restore(
        &mut self,
        LaunchReplica { track, clip, start, length }: LaunchReplica,
        epoch: Epoch,
    ) {
        let (start, length) =
            (Elapsed { epoch, pips: start.into() }, length.map(|it| Pip(it.min(i32::MAX as u32) as i32)));
        self.insert(Launch { track: track.into(), clip: clip as usize, start, length });
    }

    /// The last three of each track in this epoch, oldest first. No earlier one can still be seen.
    pub(crate) fn replicas(&self, epoch: Epoch) -> Vec<LaunchReplica> {
        let is_recent = |(index, it): &(usize, &Launch)| {
            it.start.epoch == epoch
                && self.0[*index..].iter().filter(|later| later.track == it.track).count() <= 3
        };
        let replica = |(_, it): (usize, &Launch)| LaunchReplica {
            track: it.track as u8,
            clip: it.clip as u32,
            start: it.start.pips as i32,
            length: it.length.map(|it| it.0.unsigned_abs()),
        };
        self.0.iter().enumerate().filter(is_recent).map(replica).collect()
    }

    fn insert(&mut self, launch @ Launch { track, start, .. }: Launch) {
        if track >= MAX_RIGS {
            return;
        }
        self.forget_from(track, start);
        if self.0.iter().filter(|it| it.track == track).count() == KEPT_FOR_EACH_RIG
            && let Some(oldest) = self.0.iter().position(|it| it.track == track)
        {
            self.0.remove(oldest);
        }
        self.0.push(launch);
    }

    /// Lets the track's clip go on the first bar line that is reached from the segment's start.
    pub(crate) fn end(&mut self, track: usize, segment: &Segment) {
        let end = next_bar_line(segment);
        self.forget_from(track, end);
        if let Some(last) = self.0.iter_mut().rfind(|it| it.track == track && it.start.epoch == end.epoch) {
            last.length.get_or_insert(Pip((end.pips - last.start.pips).min(i32::MAX.into()) as i32));
        }
    }

    fn forget_from(&mut self, track: usize, from: Elapsed) {
        self.0
            .retain(|it| !(it.track == track && it.start.epoch == from.epoch && it.start.pips >= from.pips));
    }

    /// A track's launches in this epoch, newest first.
    pub(crate) fn of(&self, track: usize, now: Elapsed) -> impl Iterator<Item = Launched> {
        let current = self.0.iter().rev().filter(move |it| it.track == track && it.start.epoch == now.epoch);
        current.map(move |it| {
            let age = Pip((now.pips - it.start.pips).clamp(-1, i64::from(i32::MAX) - 1) as i32);
            Launched { clip: it.clip, age, let_go_at: it.length }
        })
    }
}

fn next_bar_line(segment: &Segment) -> Elapsed {
    let grid = &segment.song.grid;
    let pip_at = |frame| i64::from(grid.unbounded_pip_at(frame).0);
    // The pip before, so that a position exactly on a bar line launches there.
    let bar_line_from = |frame: Frame| grid.bar_at(Frame(frame.0 - 1)).end;
    let mut pips = bar_line_from(segment.position);
    if let Some(repeat) = segment.repeat.as_ref().filter(|repeat| pips >= pip_at(repeat.end)) {
        // A loop that holds no bar line launches at its start.
        let (start, end) = (pip_at(repeat.start), pip_at(repeat.end));
        pips = Some(bar_line_from(repeat.start)).filter(|&line| line < end).unwrap_or(start) + end - start;
    }
    Elapsed { epoch: segment.epoch, pips: pips + segment.looped_pips }
}
