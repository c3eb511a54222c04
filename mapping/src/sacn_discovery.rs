//! sACN's universe discovery.

use std::borrow::Cow;
use std::net::SocketAddr;

use player_motion::Seconds;
use sacn::packet::{
    E131_DISCOVERY_UNIVERSE, E131_UNIVERSE_DISCOVERY_INTERVAL, E131RootLayerData,
    UniverseDiscoveryPacketFramingLayer, UniverseDiscoveryPacketUniverseDiscoveryLayer,
};

use crate::{DmxProtocol, SacnSource};

/// The list of universes that an sACN source multicasts, for receivers to browse. Real-time safe once built.
pub struct Discovery {
    packet: Vec<u8>,
    due_at: Option<Seconds>,
}

impl Discovery {
    /// Where receivers listen for these lists.
    pub fn group() -> SocketAddr {
        DmxProtocol::sacn_group(E131_DISCOVERY_UNIVERSE)
    }

    /// There may be 512 universes, which must be in order.
    pub fn new(universes: &[u16], source: &SacnSource) -> Self {
        let list = UniverseDiscoveryPacketUniverseDiscoveryLayer {
            page: 0,
            last_page: 0,
            universes: universes.into(),
        };
        let layer =
            UniverseDiscoveryPacketFramingLayer { source_name: Cow::Borrowed(&source.name), data: list };
        let packet = source.root_layer(E131RootLayerData::UniverseDiscoveryPacket(layer)).pack_alloc();
        Self { packet: packet.unwrap_or_default(), due_at: None }
    }

    /// Sends the list when it is due, which is every 10 s.
    pub fn frame(&mut self, now: Seconds, send: impl FnOnce(&[u8])) {
        if self.due_at.is_none_or(|at| now >= at) {
            self.due_at = Some(Seconds(now.0 + E131_UNIVERSE_DISCOVERY_INTERVAL.as_secs_f64()));
            send(&self.packet);
        }
    }
}
