//! The limit on open files, which sockets count towards too.

/// The audio output, the files of a song that loads, the ports, and the sockets that are being replaced.
const BESIDES_DESTINATIONS: u64 = 32;
/// OSCQuery's connections and its announcement, or a few pages.
const FOR_HTTP: u64 = 40;

/// A show that needs more open files than the system allows this process.
#[derive(Debug, thiserror::Error)]
#[error(
    "the show needs about {needed} file descriptors and may have {allowed}; raise the limit, as with `ulimit -n {needed}`"
)]
pub struct TooFewDescriptors {
    needed: u64,
    allowed: u64,
}

/// Raises the limit as far as a show needs, if the system allows that. macOS starts with 256.
pub fn claim_descriptors(destinations: usize, serves_http: bool) -> Result<(), TooFewDescriptors> {
    let needed = destinations as u64 + BESIDES_DESTINATIONS + if serves_http { FOR_HTTP } else { 0 };
    // While the networks change, each destination has a second socket for a moment.
    let allowed = rlimit::increase_nofile_limit(2 * needed).unwrap_or(u64::MAX);
    if needed <= allowed { Ok(()) } else { Err(TooFewDescriptors { needed, allowed }) }
}
