//! The identity that every sACN packet carries.

use sacn::packet::{AcnRootLayerProtocol, E131RootLayer, E131RootLayerData};
use sha2::{Digest, Sha256};
use uuid::Uuid;

/// In bytes of UTF-8, without the NUL after them.
const LONGEST_SOURCE_NAME: usize = 63;

/// How sACN receivers know the sender.
#[derive(Clone, Debug)]
pub struct SacnSource {
    cid: Uuid,
    /// What receivers show.
    pub name: String,
}

impl SacnSource {
    /// The same `origin` gives the same identifier in every run, so that a desk knows the source again.
    /// A long name is cut short.
    pub fn new(show: &str, origin: &[&[u8]]) -> Self {
        let hash = origin
            .iter()
            .fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0]))
            .finalize();
        let mut name = format!("player: {show}").replace(char::is_control, " ");
        while name.len() > LONGEST_SOURCE_NAME {
            name.pop();
        }
        Self {
            cid: uuid::Builder::from_custom_bytes(std::array::from_fn(|index| hash[index])).into_uuid(),
            name,
        }
    }

    pub(crate) fn root_layer<'a>(&self, data: E131RootLayerData<'a>) -> AcnRootLayerProtocol<'a> {
        AcnRootLayerProtocol { pdu: E131RootLayer { cid: self.cid, data } }
    }
}
