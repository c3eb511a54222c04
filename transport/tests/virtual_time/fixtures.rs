use player_motion::*;
use player_transport::*;

pub(crate) const RATE: SampleRate = SampleRate(48_000);

/// From pairs of microseconds and beats.
pub(crate) fn beat_map(anchors: impl IntoIterator<Item = (i64, i64)>) -> BeatMap {
    let anchor =
        |(micros, beat): (i64, i64)| Anchor { seconds: Exact::ratio(micros, 1_000_000), beat: beat.into() };
    BeatMap::new(anchors.into_iter().map(anchor).collect(), "test").unwrap()
}

/// At 120 BPM from time 0, a pip is 375 frames.
pub(crate) fn steady() -> BeatMap {
    beat_map([(0, 0), (500_000, 1)])
}

pub(crate) fn song(map: &BeatMap, samples: Vec<f32>) -> Song {
    let grid = BeatGrid::new(TempoCurve::new(map, Seconds(0.0)).unwrap(), RATE);
    Song::new("test", Sound::in_memory(RATE, 1, samples), grid)
}

/// Samples that say which frame they are: frame n is n + 1.
pub(crate) fn counting(frames: usize) -> Vec<f32> {
    (1..=frames).map(|count| count as f32).collect()
}
