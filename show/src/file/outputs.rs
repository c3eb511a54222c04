//! The keys of an `[[outputs]]` table.

use std::ops::RangeInclusive;

use player_documents::nearest;
use player_mapping::{DmxProtocol, MAX_DMX_RATE, Packing, Trackers};
use player_motion::Seconds;
use player_osc::{Framing, RigName};

use super::cursor::Cursor;
use super::rules::MapContext;
use super::value::{address, boolean, choice, milliseconds, number, rig_name, text, whole};
use super::{lights, rules};
use crate::At;
use crate::output_plan::MAX_OUTPUTS;
use crate::{DmxPlan, OutputKind, OutputPlan, SongPlan};
use player_motion::typed::SEND_RATES;
use player_net::{Endpoint, Multicast, Route};

/// The keys that say where an output goes, and how. MIDI outputs are read elsewhere.
const KINDS: [&str; 6] = ["osc", "vmc", "artnet", "sacn", "psn", "midi"];
const MAX_RULES: usize = 4096;
/// Any slower, and the keep-alives could not be on time.
const DMX_RATES: RangeInclusive<f64> = 10.0..=MAX_DMX_RATE;
const REFRESHES_MS: RangeInclusive<f64> = 100.0..=3_600_000.0;
const REFRESH_MS: f64 = 1000.0;
const SACN_PRIORITY: u8 = 100;

/// Those that are complete enough to check further.
pub(super) fn read(tables: &[Cursor], rigs: &[RigName], songs: &[SongPlan]) -> Vec<OutputPlan> {
    if let Some(extra) = tables.get(MAX_OUTPUTS) {
        extra.fault(extra.line, format_args!("a show may have {MAX_OUTPUTS} outputs"));
    }
    let mut outputs: Vec<OutputPlan> = Vec::new();
    for table in tables.iter().take(MAX_OUTPUTS) {
        let Some(output) = output(table, rigs, songs) else { continue };
        for other in &outputs {
            if output.name.is_some() && other.name == output.name {
                table.fault(
                    table.line,
                    format_args!("the output at line {} has the same name; rename one", other.line),
                );
            } else if let (OutputKind::Poses(route), OutputKind::Poses(same)) = (&output.kind, &other.kind)
                && (output.rig, route) == (other.rig, same)
            {
                table.fault(
                    output.line,
                    format_args!("line {} sends the same rig to the same port; change one", other.line),
                );
            } else if let (OutputKind::Vmc(route), OutputKind::Vmc(same)) = (&output.kind, &other.kind)
                && route == same
            {
                let cause = "sends VMC to the same port, and a port takes one avatar; change one";
                table.fault(output.line, format_args!("line {} {cause}", other.line));
            }
        }
        outputs.push(output);
    }
    outputs
}

pub(super) fn find_rig(
    rigs: &[RigName],
    At { line, value: name }: &At<RigName>,
    table: &Cursor,
) -> Option<usize> {
    let index = rigs.iter().position(|known| known == name);
    if index.is_none() {
        let known = rigs.iter().map(RigName::as_str);
        let likely = nearest(name.as_str(), known.clone()).or(known.clone().next());
        let fix = likely
            .map_or("add a [[songs.clips]] table".into(), |name| format!("did you mean rig = {name:?}?"));
        table.fault(*line, format_args!("no clip has the rig {name}; {fix}"));
    }
    index
}

fn output(table: &Cursor, rigs: &[RigName], songs: &[SongPlan]) -> Option<OutputPlan> {
    let kinds: Vec<_> = KINDS.into_iter().filter(|key| table.has(key)).collect();
    // The other keys mean nothing until the kind is known.
    let mut slips = table.entries().filter_map(|(key, at)| Some((key, at.line, nearest(key, KINDS)?)));
    if let Some((key, line, kind)) = slips.next().filter(|_| kinds.is_empty()) {
        table.fault(line, format_args!("an output has no key {key:?}; did you mean {kind}?"));
        return None;
    }
    if let [first, second, ..] = kinds[..] {
        table.fault(
            table.line,
            format_args!("an output has either {first} or {second}; is an [[outputs]] line missing?"),
        );
        return None;
    }
    let (name, rig) = (table.get("name", rig_name), table.get_at("rig", rig_name));
    let is_dmx = kinds.first().is_some_and(|key| ["artnet", "sacn"].contains(key));
    let rates = if is_dmx { &DMX_RATES } else { &SEND_RATES };
    let (lead, rate) =
        (table.get("lead_ms", milliseconds), table.get("rate_hz", |value| number(value, rates)));
    let kind = match kinds[..] {
        ["vmc"] => vmc(table),
        ["psn"] => psn(table),
        _ if is_dmx => dmx(table, songs),
        _ => osc(table, songs),
    };
    let unnamed = || At { line: table.line, value: RigName::default() };
    let rig = rig.or_else(|| (!table.has_fault()).then(unnamed)).and_then(|rig| find_rig(rigs, &rig, table));
    let At { line, value: kind } = kind?;
    Some(OutputPlan {
        line,
        name: name.map(|it| it.to_string()),
        rig: rig?,
        lead: lead.unwrap_or_default(),
        rate,
        kind,
    })
}

fn osc(table: &Cursor, songs: &[SongPlan]) -> Option<At<OutputKind>> {
    let endpoint = table.need("osc", "\"127.0.0.1:9640\"", |value| address(value)?.parse::<Endpoint>());
    let tcp =
        table.get_at("tcp", |value| choice(value, &[(Framing::Slip, "slip"), (Framing::Length, "length")]));
    let is_group = endpoint.as_ref().map(|endpoint| endpoint.value.is_multicast());
    if let Some(tcp) = tcp.as_ref().filter(|_| is_group == Some(true)) {
        table.fault(tcp.line, "a multicast group cannot be reached by TCP; remove tcp");
    }
    let (tcp, multicast, map) = (tcp.map(|tcp| tcp.value), multicast(table, is_group, false), map(table));
    let packing = table.has("map").then(|| packing(table));
    let context = packing.map(|_| MapContext::new(table, songs));
    table.finish(if packing.is_some() { "a mapped output" } else { "an output" });
    let rules = map.iter().filter_map(|rule| rules::message(rule, context.as_ref()?)).collect();
    let At { line, value: endpoint } = endpoint?;
    let route = Route { tcp, multicast, ..endpoint.into() };
    let value = match packing {
        Some(packing) => OutputKind::Messages(route, packing, rules),
        None => OutputKind::Poses(route),
    };
    Some(At { line, value })
}

fn vmc(table: &Cursor) -> Option<At<OutputKind>> {
    let endpoint = table.get_at("vmc", |value| address(value)?.parse::<Endpoint>());
    let multicast = multicast(table, endpoint.as_ref().map(|it| it.value.is_multicast()), false);
    table.finish("a VMC output");
    endpoint
        .map(|At { line, value }| At { line, value: OutputKind::Vmc(Route { multicast, ..value.into() }) })
}

fn psn(table: &Cursor) -> Option<At<OutputKind>> {
    let endpoint = table.get_at("psn", |value| match address(value)? {
        word if word.trim().eq_ignore_ascii_case("multicast") => Ok(Trackers::group().into()),
        host => Endpoint::with_default_port(&host, Trackers::group().port()),
    });
    let multicast = multicast(table, endpoint.as_ref().map(|it| it.value.is_multicast()), false);
    let trackers = lights::trackers(table);
    table.finish("a PosiStageNet output");
    let At { line, value } = endpoint?;
    Some(At { line, value: OutputKind::Psn(Route { multicast, ..value.into() }, trackers) })
}

fn packing(table: &Cursor) -> Packing {
    let (bundle, on_change) =
        (table.get("bundle", boolean), table.get("on_change", boolean).unwrap_or(false));
    let refresh = table.get_at("refresh_ms", |value| number(value, &REFRESHES_MS));
    if let Some(refresh) = refresh.as_ref().filter(|_| !on_change) {
        table.fault(refresh.line, "refresh_ms needs on_change = true");
    }
    let refresh = Seconds(refresh.map_or(REFRESH_MS, |refresh| refresh.value) / 1e3);
    Packing { bundle: bundle.unwrap_or(false), refresh: on_change.then_some(refresh) }
}

fn dmx(table: &Cursor, songs: &[SongPlan]) -> Option<At<OutputKind>> {
    let (key, protocol) = match table.has("artnet") {
        true => ("artnet", DmxProtocol::ArtNet),
        false => {
            let priority = table.get("priority", |value| whole(value, 0..=200)).unwrap_or(SACN_PRIORITY);
            ("sacn", DmxProtocol::Sacn { priority })
        }
    };
    let endpoint = table.get_at(key, |value| match address(value)? {
        word if word.trim().eq_ignore_ascii_case("multicast") => (key == "sacn")
            .then_some(None)
            .ok_or("Art-Net has no multicast; give a node's or a broadcast address".into()),
        number if number.trim().parse::<u32>().is_ok() => {
            Err(format!("this takes an address, such as \"127.0.0.1\"; did you mean universe = {number}?"))
        }
        host => Endpoint::with_default_port(&host, protocol.port()).map(Some),
    });
    let is_group = endpoint.as_ref().map(|it| it.value.as_ref().is_none_or(Endpoint::is_multicast));
    let (multicast, map) = (multicast(table, is_group, true), map(table));
    let universe = table.get("universe", |value| whole(value, protocol.universes()));
    let context = MapContext::new(table, songs);
    table.finish(&format!("an {} output", protocol.name()));
    if !table.has_fault() && !table.has("map") {
        table.fault(table.line, "map is missing; add a line such as map = [{ slot = 1, channel = 1 }]");
    }
    // Tools disagree on whether universes count from 0 or from 1, so none is assumed.
    if !table.has_fault() && universe.is_none() && map.iter().any(|rule| !rule.has("universe")) {
        table.fault(table.line, "universe is missing; add a line such as universe = 1");
    }
    let rules = map.iter().filter_map(|rule| rules::slots(rule, (protocol, universe), &context)).collect();
    let At { line, value: endpoint } = endpoint?;
    Some(At { line, value: OutputKind::Dmx(DmxPlan { protocol, endpoint, multicast, rules }) })
}

fn map<'a, 's>(table: &Cursor<'a, 's>) -> Vec<Cursor<'a, 's>> {
    let mut rules = table.tables("map");
    if let Some(extra) = rules.get(MAX_RULES) {
        table.fault(extra.line, format_args!("a map may have {MAX_RULES} entries"));
        rules.clear();
    }
    if rules.is_empty() && table.has("map") && !table.has_fault() {
        table.fault(table.line, "map is empty, so this output would send nothing");
    }
    rules
}

/// `is_group` is `None` if the address is at fault. DMX takes an interface for any address.
fn multicast(table: &Cursor, is_group: Option<bool>, is_dmx: bool) -> Multicast {
    let (interface, ttl) =
        (table.get_at("interface", text), table.get_at("ttl", |value| whole(value, 0..=u8::MAX)));
    let line = interface.as_ref().filter(|_| !is_dmx).map(|it| it.line).or(ttl.as_ref().map(|it| it.line));
    if let Some(line) = line.filter(|_| is_group == Some(false)) {
        table.fault(line, "interface and ttl are for a multicast group, and this output's address is none");
    }
    Multicast { interface: interface.map(|it| it.value), ttl: ttl.map(|it| it.value) }
}
