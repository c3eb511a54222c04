//! What happens if no command comes: a queued jump, a vamp, a reloaded song taking over, and the end of the song.

use std::sync::Arc;

use crate::PlayState::{Playing, Stopped};
use crate::segment::Segment;
use crate::timeline::Timeline;

/// Enough for a jump into a vamp, or for a song's end and a vamp at the start of the next.
const MOST_PLANNED: usize = 4;

/// Adds segments after the committed ones. Until they are committed too, they are planned afresh each time.
/// Real-time safe.
pub(crate) fn plan(timeline: &mut Timeline) {
    let mut succession = succession(timeline).filter(|_| timeline.room() > 1);
    for _ in 0..MOST_PLANNED.min(timeline.room()) {
        let Some(last) = timeline.last() else { return };
        let now = last.continued_at(last.start.max(timeline.committed));
        let candidates = [succession.take(), now.jump_taken(), now.vamp_entered(), ending(timeline, last)];
        let Some(next) = candidates.into_iter().flatten().min_by_key(|it| it.start) else { return };
        timeline.push(next);
    }
}

/// The segment in which a song's successor takes over.
fn succession(timeline: &mut Timeline) -> Option<Segment> {
    let revision = timeline.last()?.song.revision;
    timeline.successor.take_if(|song| song.revision <= revision);
    let (song, now) = (timeline.successor.clone()?, timeline.last()?.continued_at(timeline.committed));
    let until = now.next_bar_line();
    let waits = now.state == Playing && until < now.song.end.min(song.end);
    // A jump has the bar line first.
    (!waits || now.jump.is_none()).then_some(())?;
    Some(if waits { now.continued_to(until) } else { now }.succeeded_by(song))
}

/// The segment that starts where the song runs out.
fn ending(timeline: &Timeline, last: &Segment) -> Option<Segment> {
    let last = Segment { start: last.end()?, ..last.clone() };
    Some(match timeline.following.as_ref().filter(|next| next.number == last.song.number + 1) {
        Some(song) => last.jumped_to(Arc::clone(song), song.start),
        None => Segment { position: last.song.last_frame(), state: Stopped, ..last },
    })
}
