//! Telling whether bytes have changed, as fast as they can be read.

use std::io::{self, BufReader, Read};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

/// The XXH3 of some bytes. It is for the cache only: the formats use a [`Fingerprint`](crate::Fingerprint),
/// which takes ten times as long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContentHash(pub [u8; 16]);

impl ContentHash {
    /// Of bytes that are in memory. With the seed 0 it is the same as that of a stream.
    pub fn of_bytes(bytes: &[u8], seed: u64) -> Self {
        Self(XxHash3_128::oneshot_with_seed(seed, bytes).to_le_bytes())
    }

    /// Of all that `source` gives.
    pub fn of_stream(source: impl Read) -> io::Result<Self> {
        let mut reader = HashingReader::buffered(source);
        io::copy(&mut reader, &mut io::sink())?;
        Ok(reader.get_ref().hash())
    }
}

/// Hashes what is read through it.
pub(crate) struct HashingReader<R>(R, XxHash3_128);

impl<R: Read> HashingReader<R> {
    pub(crate) fn buffered(source: R) -> BufReader<Self> {
        BufReader::with_capacity(1 << 16, Self(source, XxHash3_128::new()))
    }

    pub(crate) fn hash(&self) -> ContentHash {
        ContentHash(self.1.finish_128().to_le_bytes())
    }
}

impl<R: Read> Read for HashingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.write(&buffer[..length]))
    }
}
