//! The parts of a stored sound that are in memory. One thread fills them, and the audio thread reads them.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize, fence};

/// A third of a second at 48 kHz.
pub(crate) const PAGE_FRAMES: usize = 1 << 14;
const NONE: usize = usize::MAX;

/// Room for one page.
struct PageBuffer {
    page: AtomicUsize,
    samples: Box<[AtomicU32]>,
}

pub(crate) struct PageTable {
    /// For each page, the buffer that it was last put in.
    buffer_of: Box<[AtomicUsize]>,
    /// A new one is made only when every other holds a page that is still needed.
    buffers: Box<[OnceLock<PageBuffer>]>,
}

impl PageTable {
    pub(crate) fn new(pages: usize) -> Self {
        Self {
            buffer_of: (0..pages).map(|_| AtomicUsize::new(NONE)).collect(),
            buffers: (0..pages).map(|_| OnceLock::new()).collect(),
        }
    }

    /// Real-time safe.
    pub(crate) fn has(&self, page: usize) -> bool {
        self.buffer(page).is_some()
    }

    /// Copies from the sample `offset` of a page on. It gives silence if the page is not there. Real-time safe.
    pub(crate) fn copy(&self, page: usize, offset: usize, out: &mut [f32]) {
        let Some(buffer) = self.buffer(page) else { return out.fill(0.0) };
        let samples = buffer.samples[offset..].iter().map(|sample| f32::from_bits(sample.load(Relaxed)));
        out.iter_mut().zip(samples).for_each(|(out, sample)| *out = sample);
        // The buffer may have been given to another page meanwhile.
        fence(Acquire);
        if buffer.page.load(Relaxed) != page {
            out.fill(0.0);
        }
    }

    /// Only one thread may call this, and always with as many samples.
    pub(crate) fn insert(&self, page: usize, samples: &[f32], is_needed: impl Fn(usize) -> bool) {
        let is_free = |it: &OnceLock<PageBuffer>| it.get().is_none_or(|it| !is_needed(it.page.load(Relaxed)));
        let Some(index) = self.buffers.iter().position(is_free) else { return };
        let buffer = self.buffers[index].get_or_init(|| PageBuffer {
            page: AtomicUsize::new(NONE),
            samples: samples.iter().map(|_| AtomicU32::new(0)).collect(),
        });
        buffer.page.store(NONE, Relaxed);
        fence(Release);
        buffer.samples.iter().zip(samples).for_each(|(kept, sample)| kept.store(sample.to_bits(), Relaxed));
        buffer.page.store(page, Release);
        self.buffer_of[page].store(index, Release);
    }

    fn buffer(&self, page: usize) -> Option<&PageBuffer> {
        let buffer = self.buffers.get(self.buffer_of.get(page)?.load(Acquire))?.get()?;
        (buffer.page.load(Acquire) == page).then_some(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_is_no_longer_needed_gives_up_its_buffer_and_then_reads_as_silence() {
        let (table, mut out) = (PageTable::new(100), [9.0; 2]);
        for page in 0..100 {
            table.insert(page, &[page as f32; 4], |kept| kept + 3 > page);
        }
        assert_eq!(table.buffers.iter().filter(|it| it.get().is_some()).count(), 3);
        assert_eq!(Vec::from_iter((0..100).filter(|&page| table.has(page))), [97, 98, 99]);
        table.copy(98, 2, &mut out);
        assert_eq!(out, [98.0; 2]);
        table.copy(95, 2, &mut out);
        assert_eq!(out, [0.0; 2]);
    }
}
