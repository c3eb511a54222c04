//! Large amounts of memory: whether they can be had, since running out ends the process, and getting them quickly.

use crate::{Result, require};

/// Refuses unless this many bytes could be had now.
pub fn require_room(bytes: u64) -> Result<()> {
    let can_reserve = usize::try_from(bytes).is_ok_and(|bytes| {
        let mut probe = Vec::<u8>::new();
        let reserved = probe.try_reserve_exact(bytes);
        // An allocation that is never used could be optimised away.
        std::hint::black_box(&probe);
        reserved.is_ok()
    });
    let has_room = can_reserve && available().is_none_or(|available| bytes <= available);
    require!(has_room => TooLarge, "there is not enough free memory for it; it needs {} MB", bytes.div_ceil(1_000_000));
    Ok(())
}

/// So many zeros, in huge pages where Linux has them. Getting small pages one at a time takes longer than
/// parsing the numbers that fill them.
#[allow(unsafe_code, reason = "no crate gives this advice safely for memory that it does not own")]
pub(crate) fn zeros(count: usize) -> Vec<f64> {
    let values = vec![0.0; count];
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let (start, bytes) = (values.as_ptr().cast::<u8>(), size_of_val(&values[..]));
        let skipped = start.align_offset(HUGE_PAGE);
        if let Some(length) = bytes.checked_sub(skipped).map(|it| it - it % HUGE_PAGE) {
            // SAFETY: the range is inside the vector, and the advice changes no byte of it.
            unsafe { libc::madvise(start.add(skipped).cast_mut().cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
    values
}

/// Makes the system hand over the pages of [`zeros`] now. It would otherwise do so as each is first written.
pub(crate) fn touch(zeros: &mut [f64]) {
    const SMALLEST_PAGE: usize = 4096;
    zeros.iter_mut().step_by(SMALLEST_PAGE / size_of::<f64>()).for_each(|it| *it = std::hint::black_box(0.0));
}

/// Linux promises more memory than it has, and later ends a process that uses it. Other systems give `None`.
fn available() -> Option<u64> {
    let text = std::fs::read_to_string("/proc/meminfo").ok()?;
    let kibibytes = |key| {
        text.lines()
            .find_map(|line| line.strip_prefix(key)?.trim_end_matches("kB").trim().parse::<u64>().ok())
    };
    Some(1024 * (kibibytes("MemAvailable:")? + kibibytes("SwapFree:")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_megabyte_is_there_and_a_petabyte_is_not() {
        assert!(require_room(1 << 20).is_ok());
        assert!(require_room(1 << 50).unwrap_err().to_string().contains("not enough free memory"));
    }
}
