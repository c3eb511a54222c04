//! Which values go to which slots of a DMX universe.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use player_profiles::Profile;

use crate::error::SLOTS;
use crate::lane::Lane;
use crate::{Error, JointUse, Reading, RigExtents, SlotRule};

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
                    .map_err(|conflict| self.overlap(coarse, conflict))?;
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
    pub fn fit(&mut self, extents: &RigExtents) {
        self.places.iter_mut().for_each(|place| place.lane.fit(extents));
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
