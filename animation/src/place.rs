//! Where a rig is in its song, with as much of the way there as its pose depends on.

use player_motion::Pip;
use player_transport::{Laps, Moment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TrackPlace {
    pub pip: Pip,
    pub laps: Option<Laps>,
    /// The newest launches whose bar has come: each one's number among the launchable clips, and its age.
    pub launched: [Option<(usize, Pip)>; 3],
}

impl TrackPlace {
    pub(crate) fn of(moment: &Moment, rig: usize) -> Self {
        Self { pip: moment.pip, laps: moment.laps, launched: begun(moment.launches(rig)) }
    }

    /// As if the song had been played from its start, and nothing had been done.
    pub(crate) fn as_written(pip: Pip) -> Self {
        Self { pip, laps: None, launched: [None; 3] }
    }

    /// Where it was some pips ago, back through the latest loop. With a negative number, the song runs straight on.
    pub(crate) fn earlier(self, pips: i32) -> Self {
        let (mut pip, mut laps) = (i64::from(self.pip.0) - i64::from(pips), self.laps);
        if let Some(Laps { start, end, count }) = laps.filter(|it| pip < it.start.0.into()) {
            let length = (i64::from(end.0) - i64::from(start.0)).max(1);
            let undone = ((i64::from(start.0) - pip + length - 1) / length).min(count);
            pip += undone * length;
            laps = (undone < count).then_some(Laps { start, end, count: count - undone });
        }
        let launches =
            self.launched.into_iter().flatten().map(|(clip, age)| (clip, Pip(age.0.saturating_sub(pips))));
        Self { pip: Pip(pip.clamp(i32::MIN.into(), i32::MAX.into()) as i32), laps, launched: begun(launches) }
    }
}

fn begun(launches: impl Iterator<Item = (usize, Pip)>) -> [Option<(usize, Pip)>; 3] {
    let mut begun = launches.filter(|(_, age)| age.0 >= 0);
    [(); 3].map(|()| begun.next())
}
