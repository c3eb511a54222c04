//! What a show asks to be sent, and where.

use player_mapping::{
    Behaviour, DmxProtocol, MessageRule, Packing, Selection, SlotContent, SlotRule, TrackerRule,
};
use player_motion::Seconds;
use player_net::{Endpoint, Multicast, Route};

use crate::At;

/// Each DMX universe counts as one.
pub(crate) const MAX_OUTPUTS: usize = 256;

/// An `[[outputs]]` table.
#[derive(Debug)]
pub struct OutputPlan {
    /// Of its address.
    pub line: usize,
    /// For changing its lead while playing.
    pub name: Option<String>,
    /// The rig that it sends.
    pub rig: usize,
    /// How long before it is heard each pose is sent.
    pub lead: Seconds,
    /// At most this many frames a second.
    pub rate: Option<f64>,
    /// What it sends, and where.
    pub kind: OutputKind,
}

impl OutputPlan {
    /// The entries of its DMX map, each with its line.
    pub(crate) fn slot_rules(&self) -> impl Iterator<Item = (usize, &SlotRule)> {
        let rules = if let OutputKind::Dmx(dmx) = &self.kind { &dmx.rules[..] } else { &[] };
        rules.iter().map(|At { line, value: (_, rule) }| (*line, rule))
    }

    /// The values that its map chooses, each with its entry's line.
    pub(crate) fn selections(&self) -> impl Iterator<Item = (usize, &Selection)> {
        self.entries().into_iter().filter_map(|(line, selection, _)| Some((line, selection?)))
    }

    pub(crate) fn behaviours(&self) -> impl Iterator<Item = (usize, &Behaviour)> {
        self.entries().into_iter().map(|(line, _, behaviour)| (line, behaviour))
    }

    fn entries(&self) -> Vec<(usize, Option<&Selection>, &Behaviour)> {
        match &self.kind {
            OutputKind::Messages(_, _, rules) => rules
                .iter()
                .map(|At { line, value }| (*line, Some(&value.selection), &value.behaviour))
                .collect(),
            _ => Vec::from_iter(self.slot_rules().map(|(line, rule)| {
                let selection = if let SlotContent::Selection(it) = &rule.content { Some(it) } else { None };
                (line, selection, &rule.behaviour)
            })),
        }
    }
}

/// What an output sends, and where.
#[derive(Debug)]
pub enum OutputKind {
    /// The pose stream.
    Poses(Route),
    /// Mapped OSC.
    Messages(Route, Packing, Vec<At<MessageRule>>),
    /// The Virtual Motion Capture protocol.
    Vmc(Route),
    /// Art-Net or sACN.
    Dmx(DmxPlan),
    /// PosiStageNet.
    Psn(Route, TrackerRule),
}

/// An output of one or more DMX universes.
#[derive(Debug)]
pub struct DmxPlan {
    pub(crate) protocol: DmxProtocol,
    /// `None` for each universe's own sACN group.
    pub(crate) endpoint: Option<Endpoint>,
    pub(crate) multicast: Multicast,
    /// Each with its universe.
    pub(crate) rules: Vec<At<(u16, SlotRule)>>,
}
