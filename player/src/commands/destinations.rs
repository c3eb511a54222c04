//! The flags that say where one song's motion goes.

use std::str::FromStr;

use anyhow::{Result, ensure};
use player_mapping::{MessageRule, Packing, Selection, Span, Template};
use player_motion::Seconds;
use player_net::{Endpoint, Multicast, Route};
use player_osc::RigName;
use player_show::{At, OutputKind, OutputPlan, Plan, SongPlan, WrittenIn};

use crate::values;

#[derive(clap::Args)]
#[group(id = "destinations")]
pub(crate) struct Args {
    /// Where to send the poses; give it once for each destination
    #[arg(long, value_name = "HOST:PORT", default_value = player_net::POSE_STREAM)]
    osc: Vec<Endpoint>,
    /// Also send chosen channels to another tool: "HOST:PORT /ADDRESS CHANNEL... [from=A..B] [to=A..B] [type=int]"
    #[arg(long, value_name = "RULE")]
    map: Vec<MapFlag>,
    /// Also send the body to a VMC application, which usually listens on 39539
    #[arg(long, value_name = "HOST:PORT")]
    vmc: Vec<Endpoint>,
    /// Send each pose this long before it is heard, to cancel a display's delay; negative is later
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::milliseconds, allow_negative_numbers = true)]
    lead: Seconds,
    /// Send at most this many poses a second [default: every pip]
    #[arg(long, value_name = "HZ", value_parser = values::send_rate)]
    send_rate: Option<f64>,
    /// The network interface for multicast groups, by name or address [default: the system's choice]
    #[arg(long, value_name = "NAME")]
    interface: Option<String>,
    /// One more than the routers that multicast may cross [default: 1]
    #[arg(long, value_name = "N")]
    ttl: Option<u8>,
}

impl Args {
    /// The show of one rig that these flags and those songs make.
    pub(super) fn plan(&self, songs: Vec<SongPlan>) -> Result<Plan> {
        // Two streams to one port would look like duplicates to its receiver.
        let (streams, mapped) =
            (distinct(self.osc.iter()), distinct(self.map.iter().map(|map| &map.endpoint)));
        let multicast = Multicast { interface: self.interface.clone(), ttl: self.ttl };
        ensure!(
            multicast == Multicast::default()
                || streams.iter().chain(&mapped).copied().chain(&self.vmc).any(|it| it.is_multicast()),
            "--interface and --ttl are for a multicast group, such as --osc 239.255.96.40:9640"
        );
        let route = |endpoint: &Endpoint| Route { multicast: multicast.clone(), ..endpoint.clone().into() };
        let messages = |endpoint: &Endpoint| {
            let maps = self.map.iter().zip(1..).filter(|(map, _)| map.endpoint == *endpoint);
            let rules = maps.map(|(map, line)| At { line, value: map.rule.clone() }).collect();
            OutputKind::Messages(route(endpoint), Packing::default(), rules)
        };
        let kinds =
            streams.into_iter().map(route).map(OutputKind::Poses).chain(mapped.into_iter().map(messages));
        let kinds = kinds.chain(distinct(self.vmc.iter()).into_iter().map(route).map(OutputKind::Vmc));
        let output =
            |kind| OutputPlan { line: 0, name: None, rig: 0, lead: self.lead, rate: self.send_rate, kind };
        let written_in =
            WrittenIn::Flags(self.map.iter().map(|map| format!("--map {:?}", map.typed)).collect());
        Ok(Plan {
            written_in,
            rigs: vec![RigName::default()],
            outputs: kinds.map(output).collect(),
            songs,
            ..Plan::default()
        })
    }
}

fn distinct<'a>(endpoints: impl Iterator<Item = &'a Endpoint>) -> Vec<&'a Endpoint> {
    let all: Vec<_> = endpoints.collect();
    all.iter().enumerate().filter(|(index, it)| !all[..*index].contains(it)).map(|(_, it)| *it).collect()
}

#[derive(Clone, Debug)]
struct MapFlag {
    typed: String,
    endpoint: Endpoint,
    rule: MessageRule,
}

impl FromStr for MapFlag {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write a port, an address and channels in quotes, as in \"7000 /hand hand_ik.L/location to=0..1\"";
        let [endpoint, address, words @ ..] = &typed.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(FORM.into());
        };
        let (mut selection, mut is_integer) = (Selection::default(), false);
        for word in words {
            match word.to_lowercase().split_once('=') {
                None => selection.selectors.push(word.parse()?),
                Some(("from", ends)) => selection.from = Some(span(ends)?),
                Some(("to", ends)) => selection.to = Some(span(ends)?),
                Some(("type", kind @ ("int" | "float"))) => is_integer = kind == "int",
                Some(_) => return Err(format!("{word} is not from=A..B, to=A..B or type=int").into()),
            }
        }
        if selection.selectors.is_empty() {
            return Err(FORM.into());
        }
        let rule = MessageRule {
            address: Template::address(address)?,
            text: None,
            selection,
            is_integer,
            behaviour: Default::default(),
        };
        Ok(Self { typed: typed.into(), endpoint: endpoint.parse()?, rule })
    }
}

fn span(text: &str) -> Result<Span, String> {
    let (start, end) =
        text.split_once("..").filter(|_| !text.contains("...")).ok_or("write a range as in 0..1")?;
    Ok([values::finite(start)?, values::finite(end)?])
}
