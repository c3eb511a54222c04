//! A limit on waiting for a file, which on a network disk may never answer.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use crossbeam::channel::{RecvTimeoutError, unbounded};
use player_documents::file::MAX_DOCUMENT_BYTES;
use player_motion::OnProgress;

/// Seconds without a sign of life, and one more for each MiB of a file that is read in one go.
const TIMEOUT: u64 = 10;

enum ReaderMessage<T> {
    Size(u64),
    Progress(usize, usize),
    Done(Result<T>),
}

/// Runs `read` on a thread of its own, and gives up on it once it has reported no progress for too long.
/// A read that hangs cannot be stopped, so its thread is left behind.
pub(crate) fn read_with_timeout<T: Send + 'static>(
    path: &Path,
    progress: OnProgress,
    read: impl FnOnce(&Path, OnProgress) -> Result<T> + Send + 'static,
) -> Result<T> {
    let ((tell, messages), own_path) = (unbounded(), path.to_owned());
    std::thread::Builder::new().name("reader".into()).spawn(move || {
        let _ = tell.send(ReaderMessage::Size(own_path.metadata().map_or(0, |file| file.len())));
        let result = read(&own_path, &mut |done, total| _ = tell.send(ReaderMessage::Progress(done, total)));
        let _ = tell.send(ReaderMessage::Done(result));
    })?;
    let (mut limit, mut waited) = (TIMEOUT, 0);
    // The seconds are counted one by one, so that a computer that was asleep does not blame the file.
    while waited < limit {
        waited = match messages.recv_timeout(Duration::from_secs(1)) {
            Ok(ReaderMessage::Done(result)) => return result,
            Ok(ReaderMessage::Size(bytes)) => {
                limit += bytes.min(MAX_DOCUMENT_BYTES) >> 20;
                0
            }
            Ok(ReaderMessage::Progress(done, total)) => {
                progress(done, total);
                0
            }
            Err(RecvTimeoutError::Timeout) => waited + 1,
            Err(RecvTimeoutError::Disconnected) => bail!("{}: its reader has stopped", path.display()),
        };
    }
    bail!("{}: reading it has got nowhere for {limit} s; is its disk or network share there?", path.display())
}
