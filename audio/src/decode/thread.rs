//! The thread that decodes, beside the one that uses the samples.

use std::path::Path;
use std::sync::Once;
use std::{panic, thread};

use crossbeam::channel::{Receiver, bounded};

use super::error::DecodeError;
use super::part::{Ending, Part};
use super::reader;

const THREAD: &str = "decoder";
const PARTS_IN_FLIGHT: usize = 8;

/// Gives the file's parts to `collect`, which returns `None` if there were none.
pub(super) fn decoding<T>(
    path: &Path,
    collect: impl FnOnce(Receiver<Part>) -> Result<Option<T>, DecodeError>,
) -> Result<(T, Ending), DecodeError> {
    quieten_decoder_panics();
    thread::scope(|scope| {
        let (to_collector, parts) = bounded(PARTS_IN_FLIGHT);
        let decoder = thread::Builder::new()
            .name(THREAD.into())
            .spawn_scoped(scope, move || reader::read(path, &to_collector))?;
        let collected = collect(parts);
        let ending = decoder
            .join()
            .unwrap_or_else(|_| Err(DecodeError::Unsupported("it is too damaged to decode".into())));
        // A collector that fails stops the decoder, so its error is the cause.
        let (collected, ending) = (collected?, ending?);
        let collected = collected.filter(|_| ending.length.0 > 0);
        Ok((collected.ok_or_else(|| DecodeError::Unsupported("the file holds no samples".into()))?, ending))
    })
}

/// symphonia panics on some impossible headers. That is a bad file, to be reported as one.
fn quieten_decoder_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !is_decoder_thread() {
                usual(panic);
            }
        }));
    });
}

/// For panic hooks: a panic on this thread becomes a [`DecodeError`].
pub fn is_decoder_thread() -> bool {
    thread::current().name() == Some(THREAD)
}
