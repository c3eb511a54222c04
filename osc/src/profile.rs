//! `/rig/<name>/profile`: the rig's description, so that a receiver needs no file.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use player_profiles::Profile;
use rosc::OscType;

use crate::{RigName, encode};

/// Leaves room for the longest address, the fingerprint and the counters.
const CHUNK_BYTES: usize = 1200;

/// The canonical profile, gzipped and cut into one or more datagrams.
pub fn profile_datagrams(rig: &RigName, profile: &Profile) -> Vec<Vec<u8>> {
    let mut zipper = GzEncoder::new(Vec::new(), Compression::default());
    let zipped = zipper.write_all(&profile.to_json().to_canonical()).and_then(|()| zipper.finish());
    let zipped = zipped.expect("writing to memory cannot fail");
    let count = zipped.len().div_ceil(CHUNK_BYTES) as i32;
    let datagram = |(chunk, index): (&[u8], i32)| {
        let fingerprint = OscType::String(profile.fingerprint().to_string());
        let arguments =
            vec![fingerprint, OscType::Int(index), OscType::Int(count), OscType::Blob(chunk.to_vec())];
        encode(format!("/rig/{rig}/profile"), arguments)
    };
    zipped.chunks(CHUNK_BYTES).zip(0..).map(datagram).collect()
}
