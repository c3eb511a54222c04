//! From a song's file to its evidence, on several cores as it is decoded, or from the cache.

use std::fs::File;
use std::path::Path;
use std::{panic, thread};

use crossbeam::channel::{Sender, bounded};
use player_audio::{MonoPart, decode_mono};
use player_documents::{CacheEntry, Error, Fingerprint, Result};
use player_motion::OnProgress;
use player_transport::SampleRate;

use super::evidence::Evidence;
use super::excerpts::{Analyser, Excerpt, ExcerptCutter};
use super::spectrum::RATE;
use super::wheel::BeatModel;

/// Each takes about 25 MB.
const MOST_THREADS: usize = 4;

pub(super) fn listen(
    song: &Path,
    model: Option<&BeatModel>,
    on_one_core: bool,
    progress: OnProgress,
) -> Result<Evidence> {
    // A pipe could not be read a second time.
    let content = song.is_file().then(|| File::open(song).and_then(Fingerprint::of_stream)).transpose()?;
    let inputs = content.map(|content| format!("{content} {:?}", model.map(|model| model.fingerprint)));
    let entry = inputs.and_then(|inputs| CacheEntry::new("heard", inputs.as_bytes()));
    let cores = if on_one_core { 1 } else { thread::available_parallelism().map_or(1, usize::from) };
    let analyser = || Analyser::new(model.map_or(&[], |model| &model.networks));
    CacheEntry::recall_or(entry, || analyse(song, &analyser(), cores.min(MOST_THREADS), progress))
}

fn analyse(song: &Path, analyser: &Analyser, threads: usize, progress: OnProgress) -> Result<Evidence> {
    let (to_threads, excerpts) = bounded::<(usize, Excerpt)>(0);
    let (read, mut parts) = thread::scope(|scope| {
        let spawn = |excerpts: crossbeam::channel::Receiver<(usize, Excerpt)>| {
            scope.spawn(|| {
                Vec::from_iter(excerpts.into_iter().map(|(order, it)| (order, analyser.evidence(&it))))
            })
        };
        let threads = Vec::from_iter(vec![excerpts; threads].into_iter().map(spawn));
        let read = cut(song, to_threads, progress);
        let parts =
            threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        (read, Vec::from_iter(parts))
    });
    let (first, length) = read?;
    parts.sort_by_key(|&(order, _)| order);
    Ok(Evidence::joined(parts.into_iter().skip(first).map(|(_, part)| part), length))
}

/// Sends each excerpt with its place in the order. Returns the place of the song's first, and its length in seconds.
/// Any before that place are from a reading of the file that the decoder gave up.
fn cut(song: &Path, excerpts: Sender<(usize, Excerpt)>, progress: OnProgress) -> Result<(usize, f64)> {
    let (mut cutter, mut first, mut order, mut done, mut total) = (ExcerptCutter::default(), 0, 0, 0, 0);
    // Sending fails only once the threads have panicked, which joining them passes on.
    let send = |order, excerpt| _ = excerpts.send((order, excerpt));
    let length = decode_mono(song, SampleRate(RATE as u32), &mut |part| match part {
        MonoPart::Start(declared) => {
            (cutter, first, done, total) = (ExcerptCutter::default(), order, 0, declared.0 as usize)
        }
        MonoPart::Samples(samples) => {
            for excerpt in samples.chunks(RATE).filter_map(|second| cutter.push(second)) {
                send(order, excerpt);
                order += 1;
            }
            done += samples.len();
            // A file that does not say how long it is creeps towards the end.
            progress(done, if done > total { done + 60 * RATE } else { total });
        }
    });
    let length = length.map_err(|error| Error::malformed(error.to_string()))?;
    send(order, cutter.finish());
    Ok((first, length.0 as f64 / RATE as f64))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_song_that_is_decoded_twice_is_heard_once() {
        // It grows louder throughout, and lacks its last samples, so that ffmpeg is asked for a second reading.
        let rising = "-v error -f lavfi -i aevalsrc=t/50|t/50:s=22050:d=50";
        let folder = tempfile::tempdir().unwrap();
        let song = folder.path().join("song.wav");
        assert!(Command::new("ffmpeg").args(rising.split(' ')).arg(&song).status().unwrap().success());
        let bytes = std::fs::read(&song).unwrap();
        std::fs::write(&song, &bytes[..bytes.len() - 100]).unwrap();

        let envelope = analyse(&song, &Analyser::new(&[]), 2, &mut |_, _| {}).unwrap().envelope;
        assert!(envelope.is_sorted());
        assert_eq!((envelope.len(), envelope.last()), (2500, Some(&255)));
    }
}
