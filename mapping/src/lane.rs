//! One value that an output sends, from whichever of its entries applies.

use std::sync::Arc;

use player_motion::Seconds;

use crate::aim::{AimAxis, Aimer};
use crate::signal::Signal;
use crate::{Behaviour, JointUse, Reading, RigExtents};

/// Where an entry takes its value from.
#[derive(Clone, Debug)]
pub(crate) enum LevelSource {
    Signal(Signal),
    Fixed(f64),
    Aim(Box<Aimer>, AimAxis),
}

#[derive(Clone, Debug)]
struct LaneEntry {
    source: LevelSource,
    behaviour: Arc<Behaviour>,
}

/// What a lane remembers from one frame to the next.
#[derive(Clone, Copy, Debug)]
struct LaneMemory {
    time: Seconds,
    /// The entry that applied, and whether its idle level did.
    choice: (Option<usize>, bool),
    smoothed: f64,
    level: f64,
    /// The level that it fades from, and the fade's start and length.
    fade: (f64, Seconds, Seconds),
}

/// Real-time safe once filled.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lane {
    entries: Vec<LaneEntry>,
    memory: Option<LaneMemory>,
}

/// A lane's value in one frame.
pub(crate) struct Level {
    pub value: f64,
    /// False if no entry applies. The value is 0 then, or on its way there.
    pub applies: bool,
    is_position: bool,
}

impl Level {
    /// A position rounds down, so that a count changes on its beat and not half a beat before.
    pub(crate) fn whole(&self) -> i32 {
        /// A third of a bar, times three, must not fall short of one.
        const ROUNDING_ERROR: f64 = 1e-9;
        (if self.is_position { (self.value + ROUNDING_ERROR).floor() } else { self.value.round() }) as i32
    }
}

impl Lane {
    /// The error is the place of an earlier entry that would apply at the same time.
    pub(crate) fn add(&mut self, source: LevelSource, behaviour: &Arc<Behaviour>) -> Result<(), usize> {
        let conflict = self.entries.iter().position(|it| it.behaviour.when.ties_with(&behaviour.when));
        conflict.map_or(Ok(()), Err)?;
        self.entries.push(LaneEntry { source, behaviour: Arc::clone(behaviour) });
        Ok(())
    }

    pub(crate) fn joint_use(&self) -> JointUse {
        let of = |entry: &LaneEntry| match &entry.source {
            LevelSource::Signal(signal) => signal.joint_use(),
            LevelSource::Fixed(_) => JointUse::None,
            LevelSource::Aim(..) => JointUse::Places,
        };
        self.entries.iter().map(of).max().unwrap_or_default()
    }

    /// Whether it can change while the pose stands still.
    pub(crate) fn follows_clock(&self) -> bool {
        self.entries.iter().any(|LaneEntry { source, behaviour }| {
            **behaviour != Behaviour::default()
                || matches!(source, LevelSource::Signal(it) if it.follows_clock())
        })
    }

    pub(crate) fn has_idle_level(&self) -> bool {
        self.entries.iter().any(|it| it.behaviour.idle.is_some())
    }

    /// Gives each `from = "auto"` its range.
    pub(crate) fn fit(&mut self, extents: &RigExtents) {
        for entry in &mut self.entries {
            if let LevelSource::Signal(signal) = &mut entry.source {
                signal.fit(extents);
            }
        }
    }

    /// Carries on from a lane that it replaces, so that a reload does not swing a head round.
    pub(crate) fn succeed(&mut self, earlier: &Self) {
        self.memory = earlier.memory.filter(|_| self.entries.len() == earlier.entries.len());
        for (entry, earlier) in self.entries.iter_mut().zip(&earlier.entries) {
            if let (LevelSource::Aim(aimer, _), LevelSource::Aim(earlier, _)) =
                (&mut entry.source, &earlier.source)
            {
                aimer.succeed(earlier);
            }
        }
    }

    pub(crate) fn level(&mut self, reading: &Reading) -> Level {
        let applying = self
            .entries
            .iter()
            .zip(0..)
            .filter(|it| it.0.behaviour.when.holds(reading.song, reading.section));
        let chosen = applying.max_by_key(|it| it.0.behaviour.when.precedence()).map(|it| it.1);
        let earlier = self.memory.and_then(|it| it.choice.0);
        let LaneEntry { source, behaviour } = &mut self.entries[chosen.or(earlier).unwrap_or(0)];
        let is_idle = (reading.is_idle || reading.is_last) && chosen.is_some();
        let (now, idle) = (reading.now, behaviour.idle.filter(|_| is_idle));
        let choice = (chosen, idle.is_some());
        // The share of a change that is still to be made.
        let lag = match self.memory.filter(|it| it.choice.0 == chosen && behaviour.smoothing.0 > 0.0) {
            Some(memory) => (-(now.0 - memory.time.0) / behaviour.smoothing.0).exp(),
            None => 0.0,
        };
        let towards = |from: f64, to: f64, left: f64| if left > 0.0 { to + (from - to) * left } else { to };
        let smoothed = match source {
            _ if chosen.is_none() => 0.0,
            LevelSource::Signal(signal) => {
                towards(self.memory.map_or(0.0, |it| it.smoothed), signal.value(reading), lag)
            }
            LevelSource::Fixed(level) => *level,
            // While nobody can see it swing, a head goes back towards the middle of its travel.
            LevelSource::Aim(aimer, axis) => {
                aimer.level(reading, *axis, lag, reading.is_blackout || idle.is_some() || earlier != chosen)
            }
        };
        let fade @ (from, start, length) = match self.memory {
            Some(memory) if memory.choice != choice => (memory.level, now, behaviour.fade),
            memory => memory.map_or((0.0, now, Seconds(0.0)), |it| it.fade),
        };
        let left = if length.0 > 0.0 && !reading.is_last { 1.0 - (now.0 - start.0) / length.0 } else { 0.0 };
        let level = towards(from, idle.unwrap_or(smoothed), left);
        self.memory = Some(LaneMemory { time: now, choice, smoothed, level, fade });
        let forced = behaviour
            .safe
            .filter(|_| reading.is_panic)
            .or(behaviour.blackout.filter(|_| reading.is_blackout));
        Level {
            value: forced.unwrap_or(level),
            applies: chosen.is_some() || left > 0.0,
            is_position: matches!(source, LevelSource::Signal(it) if it.is_position()),
        }
    }
}
