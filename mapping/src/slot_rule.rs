//! One entry of a DMX output, as it is asked for.

use player_profiles::Profile;

use crate::aim::{AimAxis, AimCheck, Aimer};
use crate::error::MAX_VALUES;
use crate::joint_selector::joints_named;
use crate::lane::LevelSource;
use crate::{Behaviour, Error, MovingHead, Selection};

/// What a rule puts in its slots.
#[derive(Clone, Debug, PartialEq)]
pub enum SlotContent {
    /// Its values take one place after another. `to` is in DMX levels, and is all of them unless given.
    Selection(Selection),
    /// One level.
    Fixed(u16),
    /// The pan, and then the tilt.
    Aim(MovingHead),
}

/// Fixtures of one kind that one rule sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixtureRow {
    /// At least one.
    pub count: usize,
    /// Slots from each to the next. `None` leaves no gap.
    pub step: Option<usize>,
    /// Metres from each moving head to the next.
    pub spacing: [f64; 3],
}

impl Default for FixtureRow {
    fn default() -> Self {
        Self { count: 1, step: None, spacing: [0.0; 3] }
    }
}

/// One entry of a DMX output.
#[derive(Clone, Debug, PartialEq)]
pub struct SlotRule {
    /// From 1.
    pub slot: usize,
    /// Whether each value takes two slots, coarse and then fine.
    pub is_16_bit: bool,
    /// Where the fine slots start, if they come after all the coarse ones.
    pub fine_slot: Option<usize>,
    /// What goes there.
    pub content: SlotContent,
    /// The slots above are those of its first fixture.
    pub row: FixtureRow,
    /// When it applies, and its other levels.
    pub behaviour: Behaviour,
}

impl SlotRule {
    /// `None` unless it aims.
    pub fn aim_check(&self, profile: &Profile) -> Option<AimCheck> {
        let aimer = |nth| match self.sources(nth, profile).ok()?.pop()? {
            LevelSource::Aim(aimer, _) => Some(*aimer),
            _ => None,
        };
        Some(AimCheck {
            aimers: (0..self.row.count).map(aimer).collect::<Option<_>>()?,
            swings: 0,
            is_out_of_reach: false,
        })
    }

    /// The values of the nth fixture of its row.
    pub(crate) fn sources(&self, nth: usize, profile: &Profile) -> Result<Vec<LevelSource>, Error> {
        let full = if self.is_16_bit { u16::MAX.into() } else { u8::MAX.into() };
        Ok(match &self.content {
            SlotContent::Fixed(level) => vec![LevelSource::Fixed((*level).into())],
            SlotContent::Selection(selection) => {
                let selection = Selection { to: selection.to.or(Some([0.0, full])), ..selection.clone() };
                selection.signals(profile, MAX_VALUES)?.into_iter().map(LevelSource::Signal).collect()
            }
            SlotContent::Aim(head) => {
                let [(joint, _)] = joints_named(&head.joint, profile)?[..] else {
                    return Err(Error::SeveralJoints(head.joint.clone()));
                };
                let place = [0, 1, 2].map(|axis| head.place[axis] + nth as f64 * self.row.spacing[axis]);
                let aimer = Box::new(Aimer::new(&MovingHead { place, ..head.clone() }, joint, full));
                vec![LevelSource::Aim(aimer.clone(), AimAxis::Pan), LevelSource::Aim(aimer, AimAxis::Tilt)]
            }
        })
    }
}
