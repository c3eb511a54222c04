//! Telling documents apart by their content.

use std::fmt;
use std::io::{self, BufWriter, Read, Write};

use digest_io::IoWrapper;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::json::Value;

/// The SHA-256 of a document's canonical JSON. It prints as lower-case hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// Indentation, the order of keys and the encoding of the file make no difference to it.
    pub fn of(document: &Value) -> Self {
        let mut hasher = IoWrapper(Sha256::new());
        let mut out = BufWriter::new(&mut hasher);
        document.write_canonical(&mut out).and_then(|()| out.flush()).expect("hashing cannot fail");
        drop(out);
        Self(hasher.0.finalize().into())
    }

    /// The SHA-256 of all that `source` gives, as it is.
    pub fn of_stream(mut source: impl Read) -> io::Result<Self> {
        let mut hasher = IoWrapper(Sha256::new());
        io::copy(&mut source, &mut hasher)?;
        Ok(Self(hasher.0.finalize().into()))
    }

    /// The SHA-256 of the bytes as they are.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
