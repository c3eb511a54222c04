//! A song's beats, bars and sections, wherever they came from.

use player_documents::{Result, choice};
use player_motion::{Anchor, Bars, Beat, BeatMap, Exact, Metre, Seconds};
use player_transport::Section;

use crate::counting::bar_lengths;

choice! {
    /// Which of a song's beats becomes beat 0.
    #[derive(Default)]
    pub enum Origin {
        /// The first marked downbeat, or the first beat if none is marked.
        #[default]
        Downbeat = "downbeat",
        /// The first beat, whatever is marked.
        First = "first",
    }
}

/// Where a song's beats, bars and sections are. All three count from the same beat 0.
#[derive(Clone, Debug, PartialEq)]
pub struct SongBeats {
    /// From seconds to beats and back.
    pub map: BeatMap,
    /// `None` if nothing says where the bar lines are.
    pub bars: Option<Bars>,
    /// In order, each with a name of its own.
    pub sections: Vec<Section>,
}

/// What a listener changes when the beats are at the wrong rate or in the wrong place.
#[derive(Clone, Debug, PartialEq)]
pub enum Correction {
    /// Every second beat from beat 0 is kept. A bar keeps its number of beats, so two bars become one.
    Half,
    /// A beat is added between each two, and each bar becomes two.
    Double,
    /// The beats and the bar lines move this many beats later.
    Shift(Exact),
}

impl Correction {
    /// What the flags, or a show's keys, ask for. The shift comes last, so it counts the beats as they will be.
    pub fn chosen(half: bool, double: bool, shift: Option<Exact>) -> Vec<Self> {
        [half.then_some(Self::Half), double.then_some(Self::Double), shift.map(Self::Shift)]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl From<BeatMap> for SongBeats {
    fn from(map: BeatMap) -> Self {
        Self { map, bars: None, sections: Vec::new() }
    }
}

impl SongBeats {
    /// From the times of some beats, with a steady tempo between them. Times are rounded to a nanosecond.
    ///
    /// `positions[n]` is the place of beat n in its bar: 1 on a downbeat, and 0 if it is not known. It may be
    /// empty. The sections are in order and count beats as the anchors do. All are then renumbered from the
    /// `origin`. `source` says in words where the beats came from.
    pub(crate) fn from_anchors(
        anchors: impl IntoIterator<Item = (Beat, Seconds)>,
        positions: &[u16],
        sections: Vec<Section>,
        origin: Origin,
        source: &str,
    ) -> Result<Self> {
        let anchor = |(beat, seconds): (Beat, Seconds)| {
            Ok(Anchor { seconds: rounded(seconds.0)?, beat: rounded(beat.0)? })
        };
        let map = BeatMap::new(anchors.into_iter().map(anchor).collect::<Result<_>>()?, source)?;
        let metre = |(start, length)| Metre { from: Beat(start as f64), beats: length as f64 };
        let beats = Self { map, bars: Bars::new(bar_lengths(positions).into_iter().map(metre)), sections };
        match positions.iter().position(|&position| position == 1) {
            Some(zero) if origin == Origin::Downbeat => beats.counted_from(&(zero as i64).into()),
            _ => Ok(beats),
        }
    }

    /// With a correction made. Each section keeps its time.
    pub fn corrected(self, correction: &Correction) -> Result<Self> {
        match correction {
            Correction::Half => self.renumbered(&Exact::ratio(1, 2), &0.into()),
            Correction::Double => self.renumbered(&2.into(), &0.into()),
            Correction::Shift(beats) => Ok(Self { bars: self.bars.clone(), ..self.counted_from(beats)? }),
        }
    }

    /// The same music, with another beat called 0.
    pub(crate) fn counted_from(self, zero: &Exact) -> Result<Self> {
        if *zero == 0.into() { Ok(self) } else { self.renumbered(&1.into(), zero) }
    }

    fn renumbered(self, scale: &Exact, zero: &Exact) -> Result<Self> {
        let Self { map: old, bars, mut sections } = self;
        let anchor = |Anchor { seconds, beat }: &Anchor| {
            Ok(Anchor { seconds: seconds.clone(), beat: (&(beat - zero) * scale).bounded()? })
        };
        let mut map = BeatMap::new(old.anchors().iter().map(anchor).collect::<Result<_>>()?, old.source)?;
        (map.extrapolate, map.bpm_status, map.phase_status) =
            (old.extrapolate, old.bpm_status, old.phase_status);
        let (scale, zero) = (scale.to_f64(), zero.to_f64());
        let renumber = |beat: Beat| Beat((beat.0 - zero) * scale);
        sections.iter_mut().for_each(|section| section.beat = renumber(section.beat));
        let bars =
            bars.and_then(|bars| Bars::new(bars.metres().map(|it| Metre { from: renumber(it.from), ..it })));
        Ok(Self { map, bars, sections })
    }
}

/// To nine decimals. All the digits of a double near 0 would not fit in an [`Exact`].
pub(crate) fn rounded(value: f64) -> Result<Exact> {
    Exact::from_float((value * 1e9).round() / 1e9)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A waltz at 120 BPM, with a pickup at 1 s and a section on its second bar.
    fn waltz() -> SongBeats {
        let anchors = [(Beat(0.0), Seconds(1.0)), (Beat(12.0), Seconds(7.0))];
        let sections = vec![Section { name: "B".into(), beat: Beat(4.0) }];
        SongBeats::from_anchors(anchors, &[3, 1, 2, 3, 1, 2, 3, 1], sections, Origin::Downbeat, "test")
            .unwrap()
    }

    /// The times of beats 0 and 1, of the second bar line and of the section.
    fn times(beats: &SongBeats) -> [f64; 4] {
        [0.0, 1.0, beats.bars.as_ref().unwrap().start_of(1).0, beats.sections[0].beat.0]
            .map(|beat| beats.map.seconds_at(&rounded(beat).unwrap()).unwrap().to_f64())
    }

    #[test]
    fn beats_bars_and_sections_count_from_the_first_downbeat() {
        assert_eq!(times(&waltz()), [1.5, 2.0, 3.0, 3.0]);
    }

    #[test]
    fn a_correction_moves_beats_and_bars_and_leaves_sections_at_their_times() {
        for (correction, expected) in [
            (Correction::Half, [1.5, 2.5, 4.5, 3.0]),
            (Correction::Double, [1.5, 1.75, 2.25, 3.0]),
            (Correction::Shift(Exact::ratio(1, 2)), [1.75, 2.25, 3.25, 3.0]),
            (Correction::Shift((-1).into()), [1.0, 1.5, 2.5, 3.0]),
        ] {
            assert_eq!(times(&waltz().corrected(&correction).unwrap()), expected, "{correction:?}");
        }
    }
}
