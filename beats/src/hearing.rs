//! What listening to a song or watching a take tells, beyond its beats. Times are in seconds, so a correction
//! leaves them right.

use std::ops::Range;
use std::path::PathBuf;

use player_documents::choice;
use player_motion::Seconds;

/// What was heard in a song, and how far to trust it.
#[derive(Clone, Debug)]
pub struct Hearing {
    /// From 0 to 1: how clearly the beats stand out, and how well they keep one count.
    pub confidence: f64,
    /// The ratio to another tempo that fits nearly as well: 0.5 or 2.
    pub rival_rate: Option<f64>,
    /// The passages to listen to, in order.
    pub doubts: Vec<Doubt>,
    /// One for each of the song's sections.
    pub sections: Vec<SectionSound>,
    /// The song's length.
    pub length: Seconds,
    /// The highest sample of each of many equal parts of the song, where 255 is full scale.
    pub envelope: Vec<u8>,
    /// The wheel that BeatNet's weights came from.
    pub model: Option<PathBuf>,
}

impl Hearing {
    /// Below this the user is warned.
    pub const UNSURE: f64 = 0.6;
    /// From this on, the beats are seldom wrong by more than a factor of two.
    pub(crate) const SURE: f64 = 0.8;

    /// The song without an opening or an ending that has no beat.
    pub fn with_beat(&self) -> Range<Seconds> {
        let mut rest = Seconds(0.0)..self.length;
        for during in self.carried().filter(|it| !self.is_music(it)) {
            if self.is_opening(&during) { rest.start = during.end } else { rest.end = during.start }
        }
        rest
    }

    /// A part in which no beat is heard, and which is too long and too loud to be a mere opening or ending.
    pub(crate) fn missed_music(&self) -> Option<Range<Seconds>> {
        self.carried().find(|it| self.is_music(it))
    }

    fn carried(&self) -> impl Iterator<Item = Range<Seconds>> {
        self.doubts.iter().filter(|it| it.cause == DoubtCause::Carried).map(|it| it.during.clone())
    }

    fn is_opening(&self, during: &Range<Seconds>) -> bool {
        during.start.0 < self.length.0 - during.end.0
    }

    fn is_music(&self, during: &Range<Seconds>) -> bool {
        let section = if self.is_opening(during) { self.sections.first() } else { self.sections.last() };
        during.end.0 - during.start.0 > self.length.0 / 3.0 && section.is_some_and(|it| it.energy > 0.5)
    }
}

/// What was seen in a take, and how far to trust it.
#[derive(Clone, Debug)]
pub struct Watching {
    /// As [`Hearing::confidence`]. `None` if the take's name gave the tempo.
    pub confidence: Option<f64>,
    /// Whether the tempo can be trusted, give or take a factor of two.
    pub is_clear: bool,
    /// As [`Hearing::rival_rate`].
    pub rival_rate: Option<f64>,
    /// What is left without calibration poses, standing about and faults of the tracking.
    pub dancing: Vec<Range<Seconds>>,
}

/// How a section sounds beside the song's others.
#[derive(Clone, Debug, PartialEq)]
pub struct SectionSound {
    /// From 0 to 1, which the song's strongest section has.
    pub energy: f64,
    /// The index of the first section that sounds like it, unless it is the first itself.
    pub repeats: Option<usize>,
}

/// A passage whose beats may be wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// From its first beat to its end.
    pub during: Range<Seconds>,
    /// Why it is doubted.
    pub cause: DoubtCause,
}

choice! {
    /// Why a passage is doubted. Its word is a clause for the user.
    pub enum DoubtCause {
        /// No beat is heard, at the song's start or end.
        Carried = "no beat is heard, so the grid is carried through",
        /// Little is heard on the beats.
        Faint = "the beat is faint",
        /// From one beat to the next.
        Jump = "the tempo jumps",
        /// It has more or fewer beats than most.
        OddBar = "the count of beats in a bar changes",
        /// The beats are clear, and their accents are not.
        Downbeats = "the bar lines are unclear",
    }
}

/// A confidence in words.
pub fn verdict(confidence: f64) -> &'static str {
    match confidence {
        Hearing::SURE.. => "sure",
        Hearing::UNSURE.. => "fairly sure",
        _ => "unsure",
    }
}
