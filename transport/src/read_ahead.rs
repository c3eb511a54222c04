//! Which pages of which songs must be in memory, so that nothing which can be foreseen waits for a disk.

use std::ops::Range;
use std::sync::Arc;

use player_motion::Seconds;

use crate::sound::pages_of;
use crate::units::StreamFrame;
use crate::{Frame, Snapshot, Song, Stem};

/// Of what is planned. A disk may stall for nearly this long.
const AHEAD: Seconds = Seconds(5.0);
/// Of each place that the operator is likely to go to.
const AT_A_CUE: Seconds = Seconds(3.0);
/// After a lost device, playing goes on from what was heard, which lies before what was rendered.
const BEHIND: Seconds = Seconds(0.3);
/// A crossfade reads a little past each jump.
const OVERRUN: Seconds = Seconds(0.02);
/// 64 MB, which all the sections and vamps of a song share.
const SAMPLES_FOR_CUES: usize = 16 << 20;
/// A short loop comes round many times in the time that is looked ahead.
const MOST_RUNS: usize = 16;

/// Pages that are needed of all these stems.
#[derive(Clone, Debug)]
pub struct SoundNeed {
    /// Those of one song.
    pub stems: Arc<[Stem]>,
    /// The sooner ones first.
    pub pages: Range<usize>,
}

impl PartialEq for SoundNeed {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.stems, &other.stems) && self.pages == other.pages
    }
}

/// The most urgent first. It allocates.
#[derive(Default)]
pub(crate) struct SoundNeeds(pub Vec<SoundNeed>);

impl SoundNeeds {
    pub(crate) fn add_cue(&mut self, song: &Song, position: Frame) {
        self.add(song, position, song.grid.rate.frame_at(AT_A_CUE).0);
    }

    /// What will be played if no command comes, and what follows a loop if it is released.
    pub(crate) fn add_planned(&mut self, Snapshot { timeline, rendered, .. }: &Snapshot) {
        let Some((rate, first)) = timeline.last().map(|it| it.song.grid.rate).zip(timeline.first_frame())
        else {
            return;
        };
        let (mut frame, end) = (first.max(*rendered), rendered.0 + rate.frame_at(AHEAD).0);
        for _ in 0..MOST_RUNS {
            let Some(place) = timeline.place_at(frame).filter(|_| frame.0 < end) else { break };
            self.add(&place.segment.song, place.position, place.straight_for.min(end - frame.0));
            frame = StreamFrame(frame.0 + place.straight_for);
        }
        if let Some(place) = timeline.place_at(first.max(*rendered)) {
            let behind = rate.frame_at(BEHIND).0;
            self.add(&place.segment.song, Frame(place.position.0 - behind), behind);
        }
        // After a burst of commands, or with a long lead, the walk has not come this far.
        if let Some(place) = timeline.place_at(timeline.committed) {
            self.add_cue(&place.segment.song, place.position);
            place.segment.repeat.iter().for_each(|it| self.add_cue(&place.segment.song, it.start));
            place.segment.repeat.iter().for_each(|it| self.add_cue(&place.segment.song, it.end));
            place.segment.jump.iter().for_each(|it| self.add_cue(&place.segment.song, it.to));
        }
    }

    /// The start, the sections and the ends of the vamps. With many stems, less is kept of each.
    pub(crate) fn add_form(&mut self, song: &Song) {
        let vamps = song.vamps.iter().flat_map(|it| [it.frames.start, it.frames.end]);
        let sections = song.grid.sections.iter().map(|it| song.grid.frame_of(it.beat));
        let mut cues = Vec::from_iter([song.start].into_iter().chain(vamps).chain(sections));
        let channels = song.stems.iter().map(|it| it.sound.channels).sum::<usize>().max(1);
        let (room, page) = (SAMPLES_FOR_CUES / channels, crate::pages::PAGE_FRAMES);
        // A cue is seldom at the start of a page, so each takes up to one more.
        cues.truncate(room / (2 * page));
        let each = (room / cues.len().max(1)).saturating_sub(page) as i64;
        cues.into_iter().for_each(|cue| self.add(song, cue, each.min(song.grid.rate.frame_at(AT_A_CUE).0)));
    }

    fn add(&mut self, song: &Song, first: Frame, frames: i64) {
        let pages = pages_of(first..Frame(first.0 + frames + song.grid.rate.frame_at(OVERRUN).0));
        let need = SoundNeed { stems: Arc::clone(&song.stems), pages };
        if song.stems.iter().any(|it| it.sound.is_stored()) && !self.0.contains(&need) {
            self.0.push(need);
        }
    }
}
