//! Turns outputs into destinations, once the rigs' channels are known.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Display;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use player_authoring::character::Character;
use player_mapping::{Discovery, DmxProtocol, Levels, Messages, TrackerRule, Trackers};
use player_profiles::Profile;

use crate::avatar::avatar;
use crate::output_plan::MAX_OUTPUTS;
use crate::{At, Findings};
use crate::{Destination, Payload};
use crate::{DmxPlan, OutputKind, OutputPlan, Plan};
use player_net::{Endpoint, Route, look_up_all};

/// Finding the likely fix for a faulty rule takes time, and a user would not read more than these.
const MAX_FAULTY_RULES: usize = 20;
/// For all the names together. One that is not known by then is compared as it is written.
const LOOK_UP_TIMEOUT: Duration = Duration::from_millis(500);

/// Each with the line of its output. The maps of a rig whose profile is unknown stay empty.
pub(crate) fn destinations(
    plan: &Plan,
    profiles: &[Option<&Profile>],
    characters: &[Option<&Character>],
    findings: &mut Findings,
) -> Vec<At<Destination>> {
    let nodes = plan.outputs.iter().filter_map(|output| match &output.kind {
        OutputKind::Dmx(dmx) => dmx.endpoint.as_ref(),
        _ => None,
    });
    let addresses = look_up_all(nodes, LOOK_UP_TIMEOUT);
    let mut router =
        Router { findings, addresses, destinations: Vec::new(), universes: Vec::new(), faulty_rules: 0 };
    for (number, output) in plan.outputs.iter().enumerate() {
        let profile = profiles[output.rig];
        match &output.kind {
            OutputKind::Poses(route) => router.add((number, output), route.clone(), Payload::Poses),
            OutputKind::Messages(route, packing, rules) => {
                let mut messages = Messages::new(*packing);
                for (rule, profile) in rules.iter().zip(profile.iter().cycle()) {
                    router.try_rule(rule.line, || messages.add(&rule.value, &plan.rigs[output.rig], profile));
                }
                router.add((number, output), route.clone(), Payload::Messages(messages));
            }
            OutputKind::Vmc(route) => {
                let avatar = profile.map(|profile| avatar(profile, characters[output.rig]));
                if let Some(avatar) = avatar.and_then(|it| router.findings.check(output.line, it)) {
                    router.add((number, output), route.clone(), Payload::Vmc(avatar.into()));
                }
            }
            OutputKind::Psn(route, rule) => {
                router.add_trackers(
                    (number, output),
                    route,
                    rule,
                    profile.map(|it| (plan.rigs[output.rig].as_str(), it)),
                );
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
    place: (Endpoint, Option<String>),
    ttl: Option<u8>,
    levels: Levels,
    /// The place of the destination that sends it.
    sender: usize,
}

struct Router<'a> {
    findings: &'a mut Findings,
    /// Of the DMX outputs, to tell when two spell one node differently.
    addresses: HashMap<Endpoint, io::Result<SocketAddr>>,
    destinations: Vec<At<Destination>>,
    universes: Vec<Universe>,
    faulty_rules: usize,
}

impl Router<'_> {
    fn try_rule<E: Display>(&mut self, line: usize, add: impl FnOnce() -> Result<(), E>) {
        if self.faulty_rules < MAX_FAULTY_RULES && self.findings.check(line, add()).is_none() {
            self.faulty_rules += 1;
        }
    }

    fn add(&mut self, (output, plan): (usize, &OutputPlan), route: Route, payload: Payload) {
        let OutputPlan { line, rig, lead, rate, .. } = *plan;
        let value = Destination { name: plan.name.clone(), output, rig, route, lead, rate, payload };
        self.destinations.push(At { line, value });
    }

    /// The trackers that go to one address count on from one output to the next, unless told otherwise.
    fn add_trackers(
        &mut self,
        output: (usize, &OutputPlan),
        route: &Route,
        rule: &TrackerRule,
        rig: Option<(&str, &Profile)>,
    ) {
        let ids = |At { line, value }: &At<Destination>| match &value.payload {
            Payload::Psn(trackers) if value.route == *route => Some((*line, trackers.ids())),
            _ => None,
        };
        let taken = Vec::from_iter(self.destinations.iter().filter_map(ids));
        let first_free = taken.iter().map(|(_, ids)| ids.end).max().unwrap_or(1);
        let rule = TrackerRule {
            first_id: if rule.first_id == 0 { first_free } else { rule.first_id },
            ..rule.clone()
        };
        let trackers = rig.map(|(name, profile)| Trackers::new(&rule, name, profile));
        let Some(trackers) = trackers.and_then(|it| self.findings.check(output.1.line, it)) else { return };
        if let Some((line, _)) = taken.iter().find(|(_, ids)| trackers.ids().any(|id| ids.contains(&id))) {
            self.findings.fault(
                output.1.line,
                format_args!("line {line} has trackers with the same ids; change first_id"),
            );
        }
        self.add(output, route.clone(), Payload::Psn(trackers));
    }

    fn add_universes(&mut self, output: (usize, &OutputPlan), dmx: &DmxPlan, profile: Option<&Profile>) {
        let mut rules = BTreeMap::<_, Vec<_>>::new();
        for At { line, value: (universe, rule) } in &dmx.rules {
            rules.entry(*universe).or_default().push((*line, rule));
        }
        let source_port = (dmx.protocol == DmxProtocol::ArtNet).then_some(dmx.protocol.port());
        let route_to =
            |endpoint| Route { endpoint, tcp: None, multicast: dmx.multicast.clone(), source_port };
        let node = dmx
            .endpoint
            .as_ref()
            .map(|it| self.addresses[it].as_ref().map_or(it.clone(), |&address| address.into()));
        let interface = dmx.multicast.interface_name();
        for (universe, rules) in rules.into_iter().take(MAX_OUTPUTS + 1) {
            let own_group = Endpoint::from(DmxProtocol::sacn_group(universe));
            let route = route_to(dmx.endpoint.clone().unwrap_or(own_group.clone()));
            if dmx.protocol != DmxProtocol::ArtNet
                && route.endpoint.is_multicast()
                && route.endpoint != own_group
            {
                let cause = format!(
                    "receivers of universe {universe} listen at {own_group}; write sacn = \"multicast\""
                );
                self.findings.warn(output.1.line, cause);
            }
            let place = (node.clone().unwrap_or(own_group), interface.clone());
            let index = self.take_over(universe, dmx, place, output.1.line);
            let mut levels = std::mem::take(&mut self.universes[index].levels);
            let mut patch = levels.patch();
            for ((line, rule), profile) in rules.into_iter().zip(profile.iter().cycle()) {
                self.try_rule(line, || {
                    let assigned = levels.assign(&mut patch, rule, profile, &format!("line {line}"));
                    assigned.map_err(|error| format!("universe {universe}: {error}"))
                });
            }
            self.universes[index].levels = levels;
            self.add(output, route, Payload::Dmx { protocol: dmx.protocol, universe, patch, sends: true });
        }
    }

    /// Makes the next destination the one that sends a universe, so that it sees what the earlier ones wrote.
    fn take_over(
        &mut self,
        number: u16,
        dmx: &DmxPlan,
        place: (Endpoint, Option<String>),
        line: usize,
    ) -> usize {
        let (sender, protocol, ttl) = (self.destinations.len(), dmx.protocol, dmx.multicast.ttl);
        let is_same =
            |it: &Universe| (it.number, it.protocol.name(), &it.place) == (number, protocol.name(), &place);
        let Some(index) = self.universes.iter().position(is_same) else {
            self.universes.push(Universe { number, protocol, place, ttl, levels: Levels::default(), sender });
            return self.universes.len() - 1;
        };
        let universe = &mut self.universes[index];
        let earlier = &mut self.destinations[std::mem::replace(&mut universe.sender, sender)];
        if let Payload::Dmx { sends, .. } = &mut earlier.value.payload {
            *sends = false;
        }
        if (universe.protocol, universe.ttl) != (protocol, ttl) {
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
        for Universe { number, protocol, place: (endpoint, interface), sender, .. } in &self.universes {
            if *protocol != DmxProtocol::ArtNet && *endpoint == DmxProtocol::sacn_group(*number).into() {
                lists.entry(interface).or_insert((*sender, BTreeSet::new())).1.insert(*number);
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
