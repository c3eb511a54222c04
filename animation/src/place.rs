//! Where a rig is in its song, with as much of the way there as its pose depends on.

use player_motion::Pip;
use player_transport::{Laps, Launched, Moment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TrackPlace {
    pub pip: Pip,
    /// The last two loops or jumps, the later one first.
    pub laps: [Option<Laps>; 2],
    /// The newest launches whose bar has come.
    pub launched: [Option<Launched>; 3],
}

impl TrackPlace {
    pub(crate) fn of(moment: &Moment, rig: usize) -> Self {
        Self { pip: moment.pip, laps: moment.laps, launched: begun(moment.launches(rig)) }
    }

    /// As if the song had been played from its start, and nothing had been done.
    pub(crate) fn as_written(pip: Pip) -> Self {
        Self { pip, laps: [None; 2], launched: [None; 3] }
    }

    /// Where it was some pips ago, back through its loops and jumps. With a negative number, the song runs straight on.
    pub(crate) fn earlier(self, pips: i32) -> Self {
        let (mut pip, mut laps) = (i64::from(self.pip.0) - i64::from(pips), self.laps);
        while let Some(last @ Laps { start, end, count, .. }) = laps[0].filter(|it| pip < it.start.0.into()) {
            let length = i64::from(end.0) - i64::from(start.0);
            let undone = ((i64::from(start.0) - pip - 1) / length.max(1) + 1).min(count);
            pip += undone * length;
            laps = if undone < count {
                [Some(Laps { count: count - undone, ..last }), laps[1]]
            } else {
                [laps[1], None]
            };
        }
        let younger = |it: Launched| Launched { age: Pip(it.age.0.saturating_sub(pips)), ..it };
        let launched = begun(self.launched.into_iter().flatten().map(younger));
        Self { pip: Pip(pip.clamp(i32::MIN.into(), i32::MAX.into()) as i32), laps, launched }
    }
}

fn begun(launches: impl Iterator<Item = Launched>) -> [Option<Launched>; 3] {
    let mut begun = launches.filter(|it| it.age.0 >= 0);
    [(); 3].map(|()| begun.next())
}
