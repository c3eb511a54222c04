//! Which values go to which slots of a DMX universe.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use player_profiles::Profile;

use crate::aim::{AimAxis, AimTrial, Aimer};
use crate::error::{MAX_VALUES, SLOTS};
use crate::joint_selector::joints_named;
use crate::lane::{Lane, LevelSource};
use crate::{Behaviour, Error, JointUse, MovingHead, Reading, RigExtents, Selection};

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

/// Like fixtures that one rule sets.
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
    pub fn trial(&self, profile: &Profile) -> Option<AimTrial> {
        let aimer = |nth| match self.sources(nth, profile).ok()?.pop()? {
            LevelSource::Aim(aimer, _) => Some(*aimer),
            _ => None,
        };
        Some(AimTrial {
            aimers: (0..self.row.count).map(aimer).collect::<Option<_>>()?,
            swings: 0,
            is_out_of_reach: false,
        })
    }

    /// The values of the nth fixture of its row.
    fn sources(&self, nth: usize, profile: &Profile) -> Result<Vec<LevelSource>, Error> {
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

/// One universe. Several outputs, each with its own rig and lead, may fill it, and the last of them sends it.
#[derive(Clone, Debug)]
pub struct Levels {
    /// Atomic only so that the outputs can move to the sender's thread together.
    slots: Arc<[AtomicU8; SLOTS]>,
    /// Where each slot's rules were written.
    owners: Vec<Vec<String>>,
}

impl Default for Levels {
    fn default() -> Self {
        Self { slots: Arc::new([const { AtomicU8::new(0) }; SLOTS]), owners: vec![Vec::new(); SLOTS] }
    }
}

impl Levels {
    /// A share of the universe, with no slots yet.
    pub fn patch(&self) -> Patch {
        Patch { slots: Arc::clone(&self.slots), places: Vec::new() }
    }

    /// Gives a rule's slots to a patch of this universe. `written_at` names the rule to a later one that overlaps it.
    pub fn assign(
        &mut self,
        patch: &mut Patch,
        rule: &SlotRule,
        profile: &Profile,
        written_at: &str,
    ) -> Result<(), Error> {
        let (values, width) = (rule.sources(0, profile)?.len(), 1 + usize::from(rule.is_16_bit));
        let step = rule.row.step.unwrap_or(values * width);
        let slots_of = |fixture: usize, value: usize| {
            let shift = fixture * step + value * if rule.fine_slot.is_some() { 1 } else { width };
            (rule.slot + shift, rule.is_16_bit.then_some(rule.fine_slot.unwrap_or(rule.slot + 1) + shift))
        };
        let (coarse, fine) = slots_of(rule.row.count - 1, values - 1);
        let last = coarse.max(fine.unwrap_or(0));
        (last <= SLOTS).then_some(()).ok_or(Error::PastTheUniverse { first: rule.slot, last })?;
        let behaviour = Arc::new(rule.behaviour.clone());
        for fixture in 0..rule.row.count {
            for (value, source) in rule.sources(fixture, profile)?.into_iter().enumerate() {
                let (coarse, fine) = slots_of(fixture, value);
                self.lane(patch, coarse, fine)?
                    .add(source, &behaviour)
                    .map_err(|rival| self.overlap(coarse, rival))?;
                [coarse]
                    .into_iter()
                    .chain(fine)
                    .for_each(|slot| self.owners[slot - 1].push(written_at.into()));
            }
        }
        Ok(())
    }

    /// Rules for other songs or sections may share one, if they are of one output and take the very same slots.
    fn lane<'a>(
        &self,
        patch: &'a mut Patch,
        coarse: usize,
        fine: Option<usize>,
    ) -> Result<&'a mut Lane, Error> {
        let known = patch.places.iter().position(|it| (it.coarse, it.fine) == (coarse, fine));
        let taken = [coarse].into_iter().chain(fine).find(|slot| !self.owners[slot - 1].is_empty());
        let index = match (known, taken) {
            (Some(index), _) => index,
            (None, Some(slot)) => return Err(self.overlap(slot, 0)),
            (None, None) => {
                patch.places.push(PatchedSlot { coarse, fine, lane: Lane::default() });
                patch.places.len() - 1
            }
        };
        Ok(&mut patch.places[index].lane)
    }

    fn overlap(&self, slot: usize, owner: usize) -> Error {
        Error::Overlap { slot, other: self.owners[slot - 1][owner].clone() }
    }
}

#[derive(Clone, Debug)]
struct PatchedSlot {
    /// From 1.
    coarse: usize,
    fine: Option<usize>,
    lane: Lane,
}

/// One output's slots of a universe. Real-time safe once filled.
#[derive(Clone, Debug)]
pub struct Patch {
    slots: Arc<[AtomicU8; SLOTS]>,
    places: Vec<PatchedSlot>,
}

impl Patch {
    /// A 16-bit value counts as two.
    pub fn slot_count(&self) -> usize {
        self.places.iter().map(|place| 1 + place.fine.iter().len()).sum()
    }

    /// How much of the rig's body its values need.
    pub fn joint_use(&self) -> JointUse {
        self.places.iter().map(|place| place.lane.joint_use()).max().unwrap_or_default()
    }

    /// Gives each `from = "auto"` its range.
    pub fn fit(&mut self, movement: &RigExtents) {
        self.places.iter_mut().for_each(|place| place.lane.fit(movement));
    }

    /// Carries on from a patch that it replaces.
    pub fn succeed(&mut self, earlier: &Self) {
        for place in &mut self.places {
            let same = earlier.places.iter().find(|it| (it.coarse, it.fine) == (place.coarse, place.fine));
            same.into_iter().for_each(|it| place.lane.succeed(&it.lane));
        }
    }

    /// Puts its levels into the universe.
    pub fn write(&mut self, reading: &Reading) {
        for PatchedSlot { coarse, fine, lane } in &mut self.places {
            let [high, low] = (lane.level(reading).whole() as u16).to_be_bytes();
            self.slots[*coarse - 1].store(if fine.is_some() { high } else { low }, Relaxed);
            fine.iter().for_each(|fine| self.slots[fine - 1].store(low, Relaxed));
        }
    }

    /// The whole universe, with what the other outputs wrote.
    pub(crate) fn levels(&self) -> [u8; SLOTS] {
        self.slots.each_ref().map(|slot| slot.load(Relaxed))
    }
}
