//! One of the movements that are joined.

use std::ops::Range;

/// Past its own poses a movement coasts, and loses two thirds of its speed in this many frames.
const COAST_FRAMES: f32 = 6.0;

/// A movement's rows, and when they play. Frames are counted through all the pieces of a dance.
#[derive(Clone, Debug)]
pub struct Piece<'a> {
    /// Physical values, one row after another. There is at least one row.
    pub rows: &'a [f32],
    /// The frame of the first row.
    pub first: i64,
    /// The frames in which it plays, which are not none. Where it has no row, the nearest is held.
    pub span: Range<i64>,
    /// Over how many frames about its start it takes over. With 0 it cuts in, and is moved as the piece before was.
    pub join: u32,
}

impl Piece<'_> {
    /// Its pose in any frame. A join looks past the ends of the span, and finds the piece's own rows if it has more.
    pub(super) fn pose(&self, frame: i64, out: &mut [f32]) {
        let (width, last) = (out.len(), self.first + (self.rows.len() / out.len()) as i64 - 1);
        let row =
            |frame: i64| &self.rows[(frame.clamp(self.first, last) - self.first) as usize * width..][..width];
        let edge = frame.clamp(self.first.min(self.span.start), last.max(self.span.end - 1));
        out.copy_from_slice(row(edge));
        if frame != edge {
            let travel = COAST_FRAMES * (1.0 - (-((frame - edge).abs() as f32) / COAST_FRAMES).exp());
            let before = row(edge - (frame - edge).signum());
            out.iter_mut().zip(before).for_each(|(value, before)| *value += (*value - before) * travel);
        }
    }
}
