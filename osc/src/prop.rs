//! The prop message: what a rig has in its hand.
//!
//! The first Blender extension reports any new address as a bad packet. So this message has the form of a profile's
//! first chunk, for a rig that has no poses. The second chunk never comes, and older receivers do nothing with it.

use std::io::Write;

use rosc::{OscMessage, OscPacket, OscType};

use crate::{MAX_DATAGRAM, RigName, Run};

const ADDRESS: &str = "/rig/_prop/profile";

/// The longest description of a prop. With the run and the rig's name, it is within the size of a chunk.
pub const MAX_PROP_BYTES: usize = 1100;

/// Reuses one message, so that encoding allocates nothing.
pub struct PropEncoder {
    /// The run that the messages carry.
    pub run: Run,
    rig: RigName,
    packet: OscPacket,
    datagram: Vec<u8>,
}

impl PropEncoder {
    /// For the props of one rig.
    pub fn new(rig: &RigName, run: Run) -> Self {
        let blob = OscType::Blob(Vec::with_capacity(MAX_DATAGRAM));
        let args = vec![OscType::String("0".repeat(64)), OscType::Int(0), OscType::Int(2), blob];
        let packet = OscPacket::Message(OscMessage { addr: ADDRESS.into(), args });
        Self { run, rig: rig.clone(), packet, datagram: Vec::with_capacity(MAX_DATAGRAM) }
    }

    /// `description` is JSON of at most [`MAX_PROP_BYTES`], or `None` for an empty hand. Real-time safe.
    pub fn encode(&mut self, description: Option<&str>) -> &[u8] {
        if let OscPacket::Message(message) = &mut self.packet
            && let Some(OscType::Blob(json)) = message.args.last_mut()
        {
            let (run, rig, prop) = (self.run.0, &self.rig, description.unwrap_or("null"));
            json.clear();
            let _ = write!(json, r#"{{"run":{run},"rig":"{rig}","prop":{prop}}}"#);
        }
        self.datagram.clear();
        let Ok(_) = rosc::encoder::encode_into(&self.packet, &mut self.datagram);
        &self.datagram
    }
}
