//! What is about to change a song's form, as the operator sees it.

use std::ops::Range;

use player_motion::Beat;
use player_transport::{Frame, Moment, section_at};

/// A change that is on its way.
#[derive(Clone, Debug, PartialEq)]
pub struct Armed {
    /// What will happen.
    pub change: FormChange,
    /// The beats until then, with the one that is playing.
    pub beats_left: u32,
}

/// What will happen to a song's form.
#[derive(Clone, Debug, PartialEq)]
pub enum FormChange {
    /// The song reaches this vamp.
    EnterVamp(Range<Beat>),
    /// This vamp comes round again, after the pass with this number.
    RepeatVamp(Range<Beat>, i64),
    /// A vamp that has been released is left.
    LeaveVamp,
    /// A live loop that has been released is left.
    LeaveLoop,
    /// The song goes to the section of this name.
    GoToSection(String),
}

impl Armed {
    /// The first change after a moment.
    pub(crate) fn at(moment: &Moment) -> Option<Self> {
        let grid = &moment.song.grid;
        let beats = |frames: &Range<Frame>| grid.pip_at(frames.start).beat()..grid.pip_at(frames.end).beat();
        let jump = moment.jump.map(|jump| {
            let section =
                section_at(&grid.sections, grid.pip_at(jump.to)).map(|it| grid.sections[it].name.clone());
            let is_queued = moment.leaves_vamp_at != Some(jump.to);
            (jump.from, section.filter(|_| is_queued).map_or(FormChange::LeaveVamp, FormChange::GoToSection))
        });
        let vamp = moment.next_vamp.map(|vamp| match moment.position < vamp.frames.start {
            true => (vamp.frames.start, FormChange::EnterVamp(beats(&vamp.frames))),
            false => {
                let laps =
                    moment.laps[0].filter(|it| !it.is_jump && it.start == grid.pip_at(vamp.frames.start));
                (
                    vamp.frames.end,
                    FormChange::RepeatVamp(beats(&vamp.frames), 1 + laps.map_or(0, |it| it.count)),
                )
            }
        });
        let (at, change) = (jump.or(moment.leaves_vamp_at.map(|end| (end, FormChange::LeaveVamp))))
            .or(moment.leaves_loop_at.map(|end| (end, FormChange::LeaveLoop)))
            .or(vamp)?;
        Some(Self { change, beats_left: (grid.pip_at(at).beat().0 - moment.pip.beat().0).ceil() as u32 })
    }
}

/// What a GO would do now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoAction {
    /// Play the current song.
    Play,
    /// Let a vamp or a loop run out.
    Release,
    /// Nothing, because one is running out already.
    Wait,
    /// Start the next song, if there is one.
    NextSong,
}
