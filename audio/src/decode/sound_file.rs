//! A decoded song in the cache, from which it is played a page at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use player_documents::{CacheEntry, PartialEntry};
use player_motion::typed;
use player_transport::{Frame, SampleRate, Sound, SoundStore};
use serde::{Deserialize, Serialize};

use super::Notice;

const DEFAULT_CACHE_GB: f64 = 16.0;
const CACHE_GB: RangeInclusive<f64> = 0.0..=100_000.0;
const SAMPLE_BYTES: u64 = size_of::<f32>() as u64;
/// So much of each end of a song's file goes into its name in the cache. Some disks keep times only to two seconds.
const BYTES_COMPARED: u64 = 1 << 18;

/// All that is known of a decoded song but its samples.
#[derive(Serialize, Deserialize)]
pub(super) struct SoundFacts {
    pub channels: usize,
    pub samples: u64,
    /// The samples are divided by this as they are read, so that a mix-down does not clip.
    pub headroom: f32,
    pub notices: Vec<Notice>,
}

/// How many bytes of songs the cache may hold, and a notice if the user's own figure cannot be used.
pub(super) fn cache_bound() -> (u64, Option<Notice>) {
    let chosen = std::env::var("PLAYER_SOUND_CACHE_GB").ok().filter(|it| !it.is_empty());
    let (gigabytes, notice) = match chosen.map(|it| typed::in_range(typed::finite(it.trim())?, &CACHE_GB)) {
        Some(Ok(gigabytes)) => (gigabytes, None),
        other => (DEFAULT_CACHE_GB, other.and_then(Result::err).map(Notice::BadCacheBound)),
    };
    ((gigabytes * 1e9) as u64, notice)
}

/// The place of one song, in one format, in the cache.
pub(super) struct SoundEntry {
    facts: CacheEntry,
    samples: CacheEntry,
    rate: SampleRate,
}

impl SoundEntry {
    /// Hashing a long song whole would take longer than starting it may, so this goes by the file's times too.
    pub(super) fn new(path: &Path, (rate, channels): (SampleRate, usize), bound: u64) -> Option<Self> {
        let about = path.metadata().ok().filter(|it| it.is_file())?;
        // No program can set this time back.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (about.ctime(), about.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = about.created().ok();
        let (place, size, modified) = (path.canonicalize().ok()?, about.len(), about.modified().ok()?);
        let mut inputs =
            format!("{place:?} {size} {modified:?} {changed:?} {rate:?} {channels}").into_bytes();
        let mut file = File::open(path).ok()?;
        for start in [0, size.saturating_sub(BYTES_COMPARED)] {
            file.seek(SeekFrom::Start(start)).ok()?;
            Read::by_ref(&mut file).take(BYTES_COMPARED).read_to_end(&mut inputs).ok()?;
        }
        let samples = CacheEntry::new("sounds", &inputs)?.bounded(bound);
        Some(Self { facts: CacheEntry::new("sound-facts", &inputs)?, samples, rate })
    }

    pub(super) fn open(&self) -> Option<(Sound, Vec<Notice>)> {
        let (facts, file) = (self.facts.read::<SoundFacts>()?, self.samples.open().ok()?);
        (file.metadata().ok()?.len() == facts.samples * SAMPLE_BYTES).then(|| self.sound(file, facts))
    }

    pub(super) fn create(&self, expected_samples: usize) -> io::Result<SampleWriter> {
        Ok(SampleWriter { file: self.samples.create(expected_samples as u64 * SAMPLE_BYTES)?, samples: 0 })
    }

    /// Keeps as many of the samples as the facts say.
    pub(super) fn keep(&self, writer: SampleWriter, facts: SoundFacts) -> io::Result<(Sound, Vec<Notice>)> {
        writer.file.as_file().set_len(facts.samples * SAMPLE_BYTES)?;
        // There is no checksum, so a power cut must not leave it half on the disk.
        writer.file.as_file().sync_data()?;
        let file = self.samples.keep(writer.file)?;
        // With ffmpeg installed, the next reading of such a song goes further.
        if !facts.notices.iter().any(Notice::is_cut_short) {
            self.facts.write(&facts)?;
        }
        Ok(self.sound(file, facts))
    }

    fn sound(&self, file: File, facts: SoundFacts) -> (Sound, Vec<Notice>) {
        let store = Box::new(SoundFile { file: file.into(), headroom: facts.headroom });
        let length = Frame((facts.samples / facts.channels as u64) as i64);
        (Sound::stored(self.rate, facts.channels, length, store), facts.notices)
    }
}

pub(super) struct SampleWriter {
    file: PartialEntry,
    /// How many have been written.
    pub samples: usize,
}

impl SampleWriter {
    pub(super) fn write(&mut self, samples: &[f32]) -> io::Result<()> {
        self.samples += samples.len();
        self.file.as_file().write_all(bytemuck::cast_slice(samples))
    }
}

/// It stays open, so the song plays on even if the cache is cleared.
struct SoundFile {
    file: Mutex<File>,
    headroom: f32,
}

impl SoundStore for SoundFile {
    fn read(&self, first_sample: u64, out: &mut [f32]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(first_sample * SAMPLE_BYTES))?;
        file.read_exact(bytemuck::cast_slice_mut(out))?;
        out.iter_mut().for_each(|sample| *sample /= self.headroom);
        Ok(())
    }
}
