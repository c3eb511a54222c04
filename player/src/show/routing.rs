//! Turns outputs into destinations, once the rigs' channels are known.

use std::collections::{BTreeMap, BTreeSet};

use player_mapping::{Discovery, DmxProtocol, Levels, Messages};
use player_profiles::Profile;

use super::outputs::MAX_OUTPUTS;
use super::plan::{At, DmxPlan, Findings, OutputKind, OutputPlan, Plan};
use crate::engine::{Destination, Payload};
use crate::net::Route;

/// Each with the line of its output. The maps of a rig whose profile is unknown stay empty.
pub(super) fn destinations(
    plan: &Plan,
    profiles: &[Option<&Profile>],
    findings: &mut Findings,
) -> Vec<At<Destination>> {
    let mut router = Router { findings, destinations: Vec::new(), universes: Vec::new() };
    for (number, output) in plan.outputs.iter().enumerate() {
        let profile = profiles[output.rig];
        match &output.kind {
            OutputKind::Poses(route) => router.add((number, output), route.clone(), Payload::Poses),
            OutputKind::Messages(route, packing, rules) => {
                let mut messages = Messages::new(*packing);
                for (rule, profile) in rules.iter().zip(profile.iter().cycle()) {
                    router
                        .findings
                        .check(rule.line, messages.add(&rule.value, &plan.rigs[output.rig], profile));
                }
                router.add((number, output), route.clone(), Payload::Messages(messages));
            }
            OutputKind::Dmx(dmx) => router.add_universes((number, output), dmx, profile),
        }
        if router.destinations.len() > MAX_OUTPUTS {
            let cause = format!("a show may have {MAX_OUTPUTS} outputs, and each DMX universe counts as one");
            router.findings.fault(output.line, cause);
            break;
        }
    }
    router.add_discovery();
    router.destinations
}

struct Universe {
    number: u16,
    protocol: DmxProtocol,
    route: Route,
    levels: Levels,
    /// The place of the destination that sends it.
    sender: usize,
}

struct Router<'a> {
    findings: &'a mut Findings,
    destinations: Vec<At<Destination>>,
    universes: Vec<Universe>,
}

impl Router<'_> {
    fn add(&mut self, (output, plan): (usize, &OutputPlan), route: Route, payload: Payload) {
        let OutputPlan { line, rig, lead, rate, .. } = *plan;
        let value = Destination { name: plan.name.clone(), output, rig, route, lead, rate, payload };
        self.destinations.push(At { line, value });
    }

    fn add_universes(&mut self, output: (usize, &OutputPlan), dmx: &DmxPlan, profile: Option<&Profile>) {
        let mut rules = BTreeMap::<_, Vec<_>>::new();
        for At { line, value: (universe, rule) } in &dmx.rules {
            rules.entry(*universe).or_default().push((*line, rule));
        }
        for (universe, rules) in rules.into_iter().take(MAX_OUTPUTS + 1) {
            let endpoint = dmx.endpoint.clone().unwrap_or_else(|| DmxProtocol::sacn_group(universe).into());
            let route = Route { endpoint, tcp: None, multicast: dmx.multicast.clone() };
            let index = self.take_over(universe, dmx.protocol, &route, output.1.line);
            let levels = &mut self.universes[index].levels;
            let mut patch = levels.patch();
            for ((line, rule), profile) in rules.into_iter().zip(profile.iter().cycle()) {
                let assigned = levels.assign(&mut patch, rule, profile, &format!("line {line}"));
                self.findings.check(line, assigned.map_err(|error| format!("universe {universe}: {error}")));
            }
            self.add(output, route, Payload::Dmx { protocol: dmx.protocol, universe, patch, sends: true });
        }
    }

    /// Makes the next destination the one that sends a universe, so that it sees what the earlier ones wrote.
    fn take_over(&mut self, number: u16, protocol: DmxProtocol, route: &Route, line: usize) -> usize {
        let sender = self.destinations.len();
        let is_same = |it: &Universe| {
            (it.number, it.protocol.name(), &it.route.endpoint, &it.route.multicast.interface)
                == (number, protocol.name(), &route.endpoint, &route.multicast.interface)
        };
        let Some(index) = self.universes.iter().position(is_same) else {
            self.universes.push(Universe {
                number,
                protocol,
                route: route.clone(),
                levels: Levels::default(),
                sender,
            });
            return self.universes.len() - 1;
        };
        let universe = &mut self.universes[index];
        let earlier = &mut self.destinations[std::mem::replace(&mut universe.sender, sender)];
        if let Payload::Dmx { sends, .. } = &mut earlier.value.payload {
            *sends = false;
        }
        if (universe.protocol, &universe.route) != (protocol, route) {
            let cause = format!(
                "line {} sends universe {number} there with another priority or ttl; make them the same",
                earlier.line
            );
            self.findings.fault(line, cause);
        }
        index
    }

    /// sACN asks a source to list its universes on each network that it multicasts to.
    fn add_discovery(&mut self) {
        let mut lists = BTreeMap::<_, (usize, BTreeSet<_>)>::new();
        for Universe { number, protocol, route, sender, .. } in &self.universes {
            if *protocol != DmxProtocol::ArtNet && route.endpoint == DmxProtocol::sacn_group(*number).into() {
                lists
                    .entry(&route.multicast.interface)
                    .or_insert((*sender, BTreeSet::new()))
                    .1
                    .insert(*number);
            }
        }
        for (sender, universes) in lists.into_values() {
            let mut discovery = self.destinations[sender].clone();
            discovery.value.route.endpoint = Discovery::group().into();
            discovery.value.payload = Payload::Discovery(universes.into_iter().collect());
            self.destinations.push(discovery);
        }
    }
}
