//! Chooses who decodes a file: symphonia, or the user's ffmpeg for what symphonia cannot read whole.

use std::io::{self, ErrorKind};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use crossbeam::channel::Sender;
use player_motion::Seconds;

use super::ffmpeg::Ffmpeg;
use super::part::{Ending, Part};
use super::{DecodeError, Notice, containers, packets};

/// Two decoders of one whole file agree on its length within this.
const AGREEMENT: f64 = 0.002;

pub(super) fn read(path: &Path, parts: &Sender<Part>) -> Result<Ending, DecodeError> {
    if path.is_dir() {
        return Err(io::Error::from(ErrorKind::IsADirectory).into());
    }
    let mut promised = None;
    // symphonia panics on some impossible headers.
    let own = panic::catch_unwind(AssertUnwindSafe(|| packets::read(path, parts, &mut promised)))
        .unwrap_or_else(|_| Err(DecodeError::Unsupported("it is too damaged to decode".into())));
    // ffmpeg passes over lost blocks, so it is believed only if it gets as far as it should.
    let least = match &own {
        _ if !path.is_file() => return own,
        Ok(ending) if ending.notices.iter().any(Notice::is_cut_short) => {
            promised.map_or(0.0, |it| it.0 - AGREEMENT).max(ending.seconds().0.next_up())
        }
        Err(DecodeError::Unsupported(_)) => 0.0,
        Err(DecodeError::Damaged { at, .. }) => match promised.zip(*at) {
            Some((promised, at)) => (promised.0 - AGREEMENT).max(at.0.next_up()),
            None => return own,
        },
        _ => return own,
    };
    let ffmpeg = match Ffmpeg::probe(path) {
        // Our own reading, or its account of the damage, is worth more than the news that ffmpeg is broken.
        Err(_) if !matches!(own, Err(DecodeError::Unsupported(_))) => None,
        probed => probed?,
    };
    match (own, ffmpeg.map(|ffmpeg| ffmpeg.read(parts))) {
        (own, Some(Ok(mut whole))) if whole.seconds() >= Seconds(least) => {
            let still_holds = |it: &Notice| !it.is_cut_short();
            if let Ok(own) = own {
                whole.notices = own.notices.into_iter().filter(still_holds).collect();
            }
            Ok(whole)
        }
        (Err(DecodeError::Unsupported(cause)), None) => Err(match containers::container_in(path) {
            Some(format) => DecodeError::NeedsFfmpeg { format, cause },
            None => DecodeError::Unsupported(cause),
        }),
        (
            Err(DecodeError::Unsupported(_)),
            Some(Err(error @ (DecodeError::Damaged { .. } | DecodeError::Io(_)))),
        ) => Err(error),
        // What ffmpeg handed on has taken the place of the first reading.
        (Ok(_), Some(_)) => packets::read(path, parts, &mut None),
        (own, _) => own,
    }
}
