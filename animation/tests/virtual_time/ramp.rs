//! A rig of one channel, whose poses say where they came from.

use std::ops::Range;
use std::sync::Arc;

use player_animation::*;
use player_documents::json::{Table, Value};
use player_motion::*;
use player_profiles::Name;
use player_transport::{HostTime, Moment};

use crate::stage::Probe;

pub(crate) struct RampProbe {
    pub poser: Poser,
    pub arrangements: Vec<Arc<Arrangement>>,
    /// Whether each pose is blended before it is due.
    pub prepares: bool,
}

impl Default for RampProbe {
    fn default() -> Self {
        let poser = Poser::new(PoseMixer::new(ramp_motion(0..1).profile()).into(), Arc::default(), 0);
        Self { poser, arrangements: Vec::new(), prepares: true }
    }
}

impl RampProbe {
    /// Gives the next song its clips.
    pub(crate) fn arrange(&mut self, clips: Vec<Clip>, launchable: Vec<Clip>) {
        let (song, tracks) = (self.arrangements.len(), vec![Track::new(clips, launchable)]);
        self.arrangements.push(Arrangement { song, revision: 0, tracks }.into());
    }
}

impl Probe for RampProbe {
    fn value(&mut self, moment: &Moment, next: Option<Moment>, now: HostTime) -> f32 {
        let track = self.poser.follow(moment, &self.arrangements).unwrap();
        let value = self.poser.pose(moment, track, now)[0];
        next.filter(|_| self.prepares).inspect(|next| self.poser.prepare(next, &self.arrangements));
        value
    }
}

/// One channel, whose value at each pip is a thousandth of the pip.
pub(crate) fn ramp(pips: Range<i32>) -> Arc<PoseTable> {
    let motion = ramp_motion(pips);
    Arc::new(PoseTable::new(motion.profile(), [motion.recording()]))
}

fn ramp_motion(pips: Range<i32>) -> Motion {
    let clock = Clock { start_pip: Pip(pips.start), ..Clock::exact(120.0, "test") };
    let (name, samples) =
        (Name::new("ramp").unwrap(), Table::new(1, pips.map(|pip| f64::from(pip) / 1e3).collect()));
    let recording = Recording::new(name.clone(), vec![name], clock, Value::object([]), samples).unwrap();
    Motion::from_bare(recording).unwrap()
}
