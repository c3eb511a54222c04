//! A universe as Art-Net 4 or sACN (ANSI E1.31) packets.

use std::borrow::Cow;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;

use player_motion::Seconds;
use sacn::packet::{ACN_SDT_MULTICAST_PORT, DataPacketDmpLayer, DataPacketFramingLayer, E131RootLayerData};

use crate::error::SLOTS;
use crate::{Patch, SacnSource};

/// What a DMX512 line can carry of whole universes, in frames a second.
pub const MAX_DMX_RATE: f64 = 44.0;
/// Both standards want an unchanged universe every 0.8 to 1 s. The frame after this comes within 0.2 s.
const KEEP_ALIVE: Seconds = Seconds(0.81);
/// E1.31 sends a universe this often before it falls back to keep-alives, and again to say that it ends.
const COPIES: u8 = 3;
const HIGHEST_PRIORITY: u8 = 200;
const LONGEST_PACKET: usize = 638;

/// A way to carry DMX over a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmxProtocol {
    /// ArtDmx packets alone.
    ArtNet,
    /// ANSI E1.31.
    Sacn {
        /// Of several sources of a universe, receivers follow the highest.
        priority: u8,
    },
}

impl DmxProtocol {
    /// As its makers spell it.
    pub fn name(self) -> &'static str {
        if self == Self::ArtNet { "Art-Net" } else { "sACN" }
    }

    /// The UDP port that its receivers listen on.
    pub fn port(self) -> u16 {
        if self == Self::ArtNet { 6454 } else { ACN_SDT_MULTICAST_PORT }
    }

    /// The numbers that can go on the wire.
    pub fn universes(self) -> RangeInclusive<u16> {
        if self == Self::ArtNet { 0..=32_767 } else { 1..=63_999 }
    }

    /// Where sACN receivers of a universe listen.
    pub fn sacn_group(universe: u16) -> SocketAddr {
        let [high, low] = universe.to_be_bytes();
        (Ipv4Addr::new(239, 255, high, low), ACN_SDT_MULTICAST_PORT).into()
    }
}

/// Sends one universe. Real-time safe.
pub struct DmxEncoder {
    /// Whether its sACN priority is one more than the show's, so that it wins over a machine that has just died.
    pub outranks: bool,
    protocol: DmxProtocol,
    universe: u16,
    source: SacnSource,
    sequence: u8,
    /// The start code, which is 0 for levels, and the slots as last sent.
    data: [u8; 1 + SLOTS],
    copies_sent: u8,
    sent_at: Seconds,
}

impl DmxEncoder {
    /// Counts on from an encoder that it replaces, since receivers drop packets that seem old.
    pub fn succeed(&mut self, earlier: &Self) {
        self.sequence = earlier.sequence;
    }

    /// Its first frame is sent whatever the levels.
    pub fn new(protocol: DmxProtocol, universe: u16, source: &SacnSource) -> Self {
        Self {
            outranks: false,
            protocol,
            universe,
            source: source.clone(),
            sequence: 0,
            data: [0; _],
            copies_sent: 0,
            sent_at: Seconds(0.0),
        }
    }

    /// Call this 10 to 44 times a second. It sends what has changed, and keep-alives. `now` is on any steady clock.
    pub fn frame(&mut self, patch: &Patch, now: Seconds, send: impl FnOnce(&[u8])) {
        let levels = patch.levels();
        if levels != self.data[1..] {
            self.data[1..].copy_from_slice(&levels);
            self.copies_sent = 0;
        }
        if self.copies_sent < COPIES || now.0 - self.sent_at.0 >= KEEP_ALIVE.0 {
            (self.copies_sent, self.sent_at) = (COPIES.min(self.copies_sent + 1), now);
            self.send(false, send);
        }
    }

    /// The next frame is sent whatever the levels.
    pub fn refresh(&mut self) {
        self.copies_sent = 0;
    }

    /// Lets sACN receivers turn to another source at once. Art-Net has no way to say so.
    pub fn terminate(&mut self, mut send: impl FnMut(&[u8])) {
        if self.protocol != DmxProtocol::ArtNet {
            (0..COPIES).for_each(|_| self.send(true, &mut send));
        }
    }

    fn send(&mut self, stream_terminated: bool, send: impl FnOnce(&[u8])) {
        let mut packet = [0; LONGEST_PACKET];
        self.sequence = self.sequence.wrapping_add(1);
        let DmxProtocol::Sacn { priority } = self.protocol else {
            // Art-Net keeps sequence 0 for senders that have none.
            self.sequence = self.sequence.max(1);
            return send(self.art_dmx(&mut packet));
        };
        let layer = DataPacketFramingLayer {
            source_name: Cow::Borrowed(&self.source.name),
            priority: (priority + u8::from(self.outranks)).min(HIGHEST_PRIORITY),
            synchronization_address: 0,
            sequence_number: self.sequence,
            preview_data: false,
            stream_terminated,
            force_synchronization: false,
            universe: self.universe,
            data: DataPacketDmpLayer { property_values: Cow::Borrowed(&self.data) },
        };
        if self.source.root_layer(E131RootLayerData::DataPacket(layer)).pack(&mut packet).is_ok() {
            send(&packet);
        }
    }

    fn art_dmx<'a>(&self, packet: &'a mut [u8]) -> &'a [u8] {
        const OP_DMX: u16 = 0x5000;
        const PROTOCOL_VERSION: u16 = 14;
        const PHYSICAL_PORT: u8 = 0;
        let fields: [&[u8]; _] = [
            b"Art-Net\0",
            &OP_DMX.to_le_bytes(),
            &PROTOCOL_VERSION.to_be_bytes(),
            &[self.sequence, PHYSICAL_PORT],
            &self.universe.to_le_bytes(),
            &(SLOTS as u16).to_be_bytes(),
            &self.data[1..],
        ];
        let bytes = fields.iter().copied().flatten();
        let length = packet.iter_mut().zip(bytes).map(|(place, &byte)| *place = byte).count();
        &packet[..length]
    }
}
