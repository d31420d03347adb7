//! Huge pages for large allocations, where the system gives them only on request.
//!
//! Filling fresh memory otherwise costs a page fault for each 4 KiB, which can take longer than
//! the kernel that computes it.

/// Only advice: the contents stay the same, and so does everything else if it is refused.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub(crate) fn prefer_huge<T>(values: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = values.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let len = size_of_val(values).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies within `values`, and this advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn prefer_huge<T>(_: &mut [T]) {}
