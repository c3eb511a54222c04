//! One value, taken from the pose or the clock and brought into another range.

use player_motion::{Bar, PIPS_PER_BEAT, Pip, Seconds};
use player_profiles::Profile;

use crate::selector::MappedValue;
use crate::{Error, JointState, JointUse, RigExtents, Selector, Span};

/// All that a rule can draw on at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    /// A physical value for each of the rig's channels.
    pub pose: &'a [f32],
    /// Each joint in that pose. It may be empty if no rule reads one.
    pub joints: &'a [JointState],
    /// The position in the music.
    pub pip: Pip,
    /// The bar that holds it.
    pub bar: Bar,
    /// The tempo there.
    pub bpm: f64,
    /// The song's name.
    pub song: &'a str,
    /// The section's name, from the song's first section on.
    pub section: Option<&'a str>,
    /// Whether the position moves.
    pub is_playing: bool,
    /// Whether the song waits for GO, or has been stopped or has ended.
    pub is_idle: bool,
    /// Whether the player is about to exit. That counts as idle, and leaves no time for a fade.
    pub is_last: bool,
    /// Whether the operator has blacked the lights out.
    pub is_blackout: bool,
    /// From a panic until the next play or GO.
    pub is_panic: bool,
    /// On any steady clock.
    pub now: Seconds,
}

/// How a value's share of its own range becomes a share of the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    /// Above 1 it starts slowly, as a dimmer should.
    Power(f64),
    /// Slow at both ends.
    Ease,
}

/// Which values, and their ranges. With no range and no curve they pass unchanged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Their values follow one another in this order.
    pub selectors: Vec<Selector>,
    /// Each source's own range, unless given.
    pub from: Option<Span>,
    /// 0 to 1, unless given.
    pub to: Option<Span>,
    /// Whether `from` is what each source really covers, once that is known.
    pub is_auto: bool,
    /// A straight line, unless given.
    pub curve: Option<Curve>,
}

impl Selection {
    /// Whether none of its values ever changes.
    pub fn is_still(&self, profile: &Profile, extents: &RigExtents) -> bool {
        self.selectors
            .iter()
            .all(|it| it.select(profile).is_ok_and(|all| all.iter().all(|&it| !extents.moves(it))))
    }

    pub(crate) fn signals(&self, profile: &Profile, most: usize) -> Result<Vec<Signal>, Error> {
        let mut signals = Vec::new();
        for selector in &self.selectors {
            for source in selector.select(profile)? {
                signals.push(Signal {
                    source,
                    scale: self.scale(source, profile)?,
                    is_auto: self.is_auto,
                    curve: self.curve,
                });
            }
            if signals.len() > most {
                return Err(Error::TooManyValues);
            }
        }
        Ok(signals)
    }

    fn scale(&self, source: MappedValue, profile: &Profile) -> Result<Option<(Span, Span)>, Error> {
        let from = match (self.from, source) {
            (None, MappedValue::Joint(_)) if self.is_auto => [0.0, 1.0],
            (None, _) if self.to.is_none() && self.curve.is_none() && !self.is_auto => return Ok(None),
            (Some([start, end]), _) if start == end => return Err(Error::EmptyRange),
            (Some(from), _) => from,
            (None, MappedValue::Channel(column)) => {
                [profile.channels()[column].minimum, profile.channels()[column].maximum]
            }
            (None, MappedValue::Phase | MappedValue::BarPhase) => [0.0, 1.0],
            (None, MappedValue::Joint(value)) => {
                let [joint, kind, _] = value.names(profile);
                return Err(Error::Unbounded(format!("@{kind}/{joint}")));
            }
            (None, _) => return Err(Error::Unbounded(format!("@{}", source.names(profile).name))),
        };
        Ok(Some((from, self.to.unwrap_or([0.0, 1.0]))))
    }
}

/// Real-time safe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signal {
    pub source: MappedValue,
    scale: Option<(Span, Span)>,
    is_auto: bool,
    curve: Option<Curve>,
}

impl Signal {
    pub(crate) fn fit(&mut self, extents: &RigExtents) {
        if let Some((from, _)) = self.scale.as_mut().filter(|_| self.is_auto)
            && let Some([least, most]) = extents.range(self.source)
        {
            // What stands still stays at the start of `to`, whatever its rounding errors do.
            *from = if extents.moves(self.source) { [least, most] } else { [most + 1.0, most + 2.0] };
        }
    }

    /// Whether it is a place in the music.
    pub(crate) fn is_position(&self) -> bool {
        !matches!(self.source, MappedValue::Channel(_) | MappedValue::Joint(_) | MappedValue::Tempo)
    }

    pub(crate) fn follows_clock(&self) -> bool {
        // A speed falls to 0 one pip after the pose has stopped changing.
        !matches!(self.source, MappedValue::Channel(_)) && self.joint_use() != JointUse::Places
    }

    pub(crate) fn joint_use(&self) -> JointUse {
        match self.source {
            MappedValue::Joint(value) => value.axis.map_or(JointUse::Speeds, |_| JointUse::Places),
            _ => JointUse::None,
        }
    }

    pub(crate) fn value(&self, reading: &Reading) -> f64 {
        let (pip, beat) = (f64::from(reading.pip.0), f64::from(PIPS_PER_BEAT));
        let value = match self.source {
            MappedValue::Channel(column) => reading.pose[column].into(),
            MappedValue::Joint(value) => {
                let joint = reading.joints[value.joint];
                value.axis.map_or(joint.speed, |axis| joint.place[axis])
            }
            MappedValue::Beat => pip / beat,
            MappedValue::Bar => reading.bar.number as f64 + reading.bar.phase_of(reading.pip),
            MappedValue::Phase => pip.rem_euclid(beat) / beat,
            MappedValue::BarPhase => reading.bar.phase_of(reading.pip),
            MappedValue::Tempo => reading.bpm,
        };
        let Some((from, to)) = self.scale else { return value };
        let share = ((value - from[0]) / (from[1] - from[0])).clamp(0.0, 1.0);
        let curved = match self.curve {
            None => share,
            Some(Curve::Power(power)) => share.powf(power),
            Some(Curve::Ease) => share * share * (3.0 - 2.0 * share),
        };
        to[0] + curved * (to[1] - to[0])
    }
}
