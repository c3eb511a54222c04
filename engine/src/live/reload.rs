//! Puts a programme that has been read again in the place of the running one.

use anyhow::Result;
use player_show::Reloaded;

use super::Engine;
use crate::control::TargetNames;
use crate::{Event, claim_descriptors};

const NEEDS_A_RESTART: &str =
    "the keys for the device, the ports, MIDI and following take effect when the player is started again";

impl Engine {
    pub(super) fn apply_reload(
        &mut self,
        Reloaded { programme, is_same_song, warnings }: Reloaded,
    ) -> Result<()> {
        let (targets, run) = (TargetNames::of(&programme), self.conductor.run);
        let shortage = claim_descriptors(programme.destinations.len(), true).err().map(|it| it.to_string());
        let needs_a_restart = programme.identity.settings != self.conductor.identity.settings
            || programme.sync != self.peripherals.plan;
        self.conductor.reload(programme, is_same_song, |succession| {
            let wires = self.links.open(&succession.programme.destinations, &succession.destinations)?;
            self.routings.send(succession.routing(wires, (run, &self.source)));
            Ok(())
        })?;
        self.handle.targets.set(targets);
        let warnings =
            warnings.into_iter().chain(shortage).chain(needs_a_restart.then(|| NEEDS_A_RESTART.into()));
        self.conductor.events.extend(warnings.map(Event::Warning).chain([Event::Reloaded]));
        Ok(())
    }
}
