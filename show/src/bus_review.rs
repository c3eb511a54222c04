//! What is wrong with where a song's click, cues and timecode go.

use player_transport::{Bus, Fader, Song};

use crate::{BusPlan, Findings, Plan};

/// Warns of a click, a cue or timecode that the audience would hear.
pub(crate) fn review_buses(plan: &Plan, song: &Song, findings: &mut Findings) {
    let main =
        plan.buses.iter().find(|it| it.name == BusPlan::MAIN).map_or(Bus::front(2), |it| it.bus.clone());
    if song.click.as_ref().is_some_and(|it| it.bus.fader == Fader::Master) {
        let cause = "the click is on the main bus, where the audience hears it; give it its own with click = [3] \
                     under [buses]";
        findings.warn(plan.songs[song.number].line, cause);
    }
    let used = Vec::from_iter(song.stems.iter().map(|it| &it.bus).chain(song.click.iter().map(|it| &it.bus)));
    let is_used_by = |bus: &Bus, is_private: bool| {
        used.iter().any(|it| it.outputs == bus.outputs && (it.fader != Fader::Master) == is_private)
    };
    for BusPlan { line, name, bus } in plan.buses.iter().filter(|it| it.name != BusPlan::MAIN) {
        let has_ltc = bus.fader == Fader::Fixed && song.timecode.is_some();
        let others = plan
            .buses
            .iter()
            .filter(|it| it.name != *name && it.name != BusPlan::MAIN && it.bus.fader == Fader::Master);
        let heard = others
            .filter(|it| bus.fader != Fader::Master && is_used_by(&it.bus, false))
            .map(|it| (&*it.name, &it.bus));
        let shared = |(other, theirs): (&str, &Bus)| {
            Some((other.to_owned(), bus.outputs.iter().find(|it| theirs.outputs.contains(it))? + 1))
        };
        let found = [(BusPlan::MAIN, &main)].into_iter().chain(heard).find_map(shared);
        if let Some((other, output)) = found.filter(|_| has_ltc || is_used_by(bus, true)) {
            let cause = format!(
                "the bus {name} shares output {output} with the {other} bus, where the audience hears it"
            );
            findings.warn(*line, cause);
        }
    }
}
