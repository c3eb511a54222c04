//! Joints as the trackers of PosiStageNet 2, by which a lighting desk or a media server follows performers.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};

use glam::DVec3;
use player_motion::Seconds;
use player_profiles::Profile;

use crate::error::MAX_TRACKERS;
use crate::joint_selector::joints_named;
use crate::{Error, Reading};

/// In frames a second, as the protocol suggests.
pub const PSN_RATE: f64 = 60.0;
const INFO_EVERY: Seconds = Seconds(1.0);
/// In bytes. With this, all the names fit one packet.
const LONGEST_NAME: usize = 50;
const VERSION: [u8; 2] = [2, 3];

const DATA_PACKET: u16 = 0x6755;
const INFO_PACKET: u16 = 0x6756;
const HEADER: u16 = 0;
const DATA_TRACKERS: u16 = 1;
const SYSTEM_NAME: u16 = 1;
const INFO_TRACKERS: u16 = 2;
const TRACKER_NAME: u16 = 0;
const POSITION: u16 = 0;
const SPEED: u16 = 1;
const STATUS: u16 = 3;

/// A PosiStageNet output, as it is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct TrackerRule {
    /// Roles or bones, which may have wildcards.
    pub joints: Vec<String>,
    /// The others count on from it.
    pub first_id: u16,
    /// For x, y and z as they are sent, the direction in the dancer's world.
    pub axes: [[f64; 3]; 3],
    /// Where the dancer's origin is, as it is sent.
    pub origin: [f64; 3],
}

/// One output's trackers.
#[derive(Clone, Debug)]
pub struct Trackers {
    /// Each joint, with its tracker's name.
    joints: Vec<(usize, String)>,
    rule: TrackerRule,
}

impl Trackers {
    /// Where receivers listen.
    pub fn group() -> SocketAddr {
        (Ipv4Addr::new(236, 10, 10, 10), 56_565).into()
    }

    /// Refuses a name that chooses no joint.
    pub fn new(rule: &TrackerRule, rig: &str, profile: &Profile) -> Result<Self, Error> {
        let chosen: Vec<_> =
            rule.joints.iter().map(|it| joints_named(it, profile)).collect::<Result<_, _>>()?;
        let joints = Vec::from_iter(
            chosen.concat().into_iter().map(|(joint, name)| (joint, short(format!("{rig} {name}")))),
        );
        (joints.len() <= MAX_TRACKERS)
            .then(|| Self { joints, rule: rule.clone() })
            .ok_or(Error::TooManyTrackers)
    }

    /// Those of its trackers.
    pub fn ids(&self) -> std::ops::Range<u16> {
        self.rule.first_id..self.rule.first_id + self.joints.len() as u16
    }
}

/// As in `1 lead head, 2 lead hips`.
impl fmt::Display for Trackers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.ids().zip(&self.joints).map(|(id, (_, name))| format!("{id} {name}"));
        f.write_str(&Vec::from_iter(each).join(", "))
    }
}

fn short(mut name: String) -> String {
    while name.len() > LONGEST_NAME {
        name.pop();
    }
    name
}

/// Real-time safe once built.
pub struct PsnEncoder {
    trackers: Trackers,
    system_name: String,
    packet: Vec<u8>,
    /// Data and information count their frames apart.
    frame_ids: [u8; 2],
    info_due: Option<Seconds>,
}

impl PsnEncoder {
    /// `system_name` is what receivers call the sender.
    pub fn new(trackers: Trackers, system_name: &str) -> Self {
        let (system_name, packet) = (short(system_name.into()), Vec::with_capacity(player_osc::MAX_DATAGRAM));
        Self { trackers, system_name, packet, frame_ids: [0; 2], info_due: None }
    }

    /// Sends the positions, and once a second the names before them. The reading must have joints with speeds.
    pub fn frame(&mut self, reading: &Reading, mut send: impl FnMut(&[u8])) {
        let Self { trackers, system_name, packet, frame_ids: [data_id, info_id], info_due } = self;
        let each = || trackers.ids().zip(&trackers.joints);
        if info_due.is_none_or(|due| reading.now >= due) {
            *info_due = Some(Seconds(reading.now.0 + INFO_EVERY.0));
            whole_packet(packet, (INFO_PACKET, info_id), reading.now, |out| {
                leaf(out, SYSTEM_NAME, &[system_name.as_bytes()]);
                parent(out, INFO_TRACKERS, |out| {
                    each().for_each(|(id, (_, name))| {
                        parent(out, id, |out| leaf(out, TRACKER_NAME, &[name.as_bytes()]))
                    });
                });
            });
            send(packet);
        }
        let as_sent = |vector: DVec3, origin: [f64; 3]| {
            [0, 1, 2]
                .map(|it| ((vector.dot(trackers.rule.axes[it].into()) + origin[it]) as f32).to_le_bytes())
        };
        let tracker = |out: &mut Vec<u8>, joint: usize| {
            let state = reading.joints[joint];
            let velocity = if reading.is_playing { state.velocity } else { DVec3::ZERO };
            leaf(out, POSITION, &[as_sent(state.place, trackers.rule.origin).as_flattened()]);
            leaf(out, SPEED, &[as_sent(velocity, [0.0; 3]).as_flattened()]);
            leaf(out, STATUS, &[&1f32.to_le_bytes()]);
        };
        whole_packet(packet, (DATA_PACKET, data_id), reading.now, |out| {
            parent(out, DATA_TRACKERS, |out| {
                each().for_each(|(id, it)| parent(out, id, |out| tracker(out, it.0)))
            });
        });
        send(packet);
    }
}

fn whole_packet(
    out: &mut Vec<u8>,
    (kind, frame_id): (u16, &mut u8),
    now: Seconds,
    fill: impl FnOnce(&mut Vec<u8>),
) {
    const PACKETS_IN_THE_FRAME: u8 = 1;
    out.clear();
    parent(out, kind, |out| {
        leaf(
            out,
            HEADER,
            &[&((now.0 * 1e6) as u64).to_le_bytes(), &VERSION, &[*frame_id, PACKETS_IN_THE_FRAME]],
        );
        fill(out);
    });
    *frame_id = frame_id.wrapping_add(1);
}

fn leaf(out: &mut Vec<u8>, id: u16, parts: &[&[u8]]) {
    chunk(out, id, false, |out| parts.iter().for_each(|part| out.extend_from_slice(part)));
}

fn parent(out: &mut Vec<u8>, id: u16, fill: impl FnOnce(&mut Vec<u8>)) {
    chunk(out, id, true, fill);
}

/// A chunk starts with its id, its length in 15 bits, and whether it holds other chunks.
fn chunk(out: &mut Vec<u8>, id: u16, has_chunks: bool, fill: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0; 4]);
    fill(out);
    let header = u32::from(id) | ((out.len() - start - 4) as u32) << 16 | u32::from(has_chunks) << 31;
    out[start..start + 4].copy_from_slice(&header.to_le_bytes());
}
