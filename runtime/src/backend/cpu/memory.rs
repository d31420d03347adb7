//! Bounds-checked access to raw memory. It holds all of the CPU backend's `unsafe` code.
//!
//! Sizes and strides are constants and lengths are the `u32`s that the kernel compares with, so an
//! optimised build merges these checks with the kernel's own.

#![allow(unsafe_code)]

use super::lanes::{LANES, Lanes, Mask, U32, all_lanes_below};
use super::number::Number;
use fearless_simd::Simd;
use std::cell::Cell;
use std::marker::PhantomData;

/// Who else may touch some memory, which decides how it is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// No other thread writes it, and this view only reads.
    Table,
    /// No other thread touches it.
    Private,
    /// Other threads may read and write it, so each access is a relaxed atomic one. A kernel
    /// reaches each byte as part of one and the same number, so sizes never mix.
    Racy,
}

/// A [`Sharing`] as a type.
pub trait Access: Copy {
    const SHARING: Sharing;
    /// Whether vectors may be accessed in an order that the processor's own prefetcher does not follow.
    const PREFETCHES: bool;
}

macro_rules! accesses {
    ($($name:ident: $sharing:ident, $prefetches:literal;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name;

        impl Access for $name {
            const SHARING: Sharing = Sharing::$sharing;
            const PREFETCHES: bool = $prefetches;
        }
    )*};
}
accesses! {
    Table: Table, true;
    // A map's items, which are read from first to last.
    Sequence: Table, false;
    Private: Private, false;
    Racy: Racy, true;
}

/// Borrowed bytes that hold `len` elements. It stays on its thread.
#[derive(Clone, Copy)]
pub(super) struct Region<'a> {
    start: *mut u8,
    bytes: usize,
    len: u32,
    sharing: Sharing,
    /// Other threads may change it, so a read and a write must be one operation to be atomic.
    is_contended: bool,
    borrow: PhantomData<&'a ()>,
}

impl<'a> Region<'a> {
    pub fn table(bytes: &'a [u8], len: u32) -> Self {
        Self::new(bytes.as_ptr().cast_mut(), bytes.len(), len, Sharing::Table)
    }

    pub fn private<T: Number>(cells: &'a [Cell<T>], len: u32) -> Self {
        Self::new(cells.as_ptr().cast_mut().cast(), size_of_val(cells), len, Sharing::Private)
    }

    /// Stands in for a writable buffer on one thread.
    pub fn uncontended(bytes: &'a mut [u8], len: u32) -> Self {
        Self::new(bytes.as_mut_ptr(), bytes.len(), len, Sharing::Racy)
    }

    fn new(start: *mut u8, bytes: usize, len: u32, sharing: Sharing) -> Self {
        Self { start, bytes, len, sharing, is_contended: false, borrow: PhantomData }
    }

    pub fn len(self) -> u32 {
        self.len
    }

    #[inline]
    pub fn view<A: Access, const SIZE: usize>(self) -> Memory<'a, A, SIZE> {
        let is_demoted = (A::SHARING, self.sharing) == (Sharing::Table, Sharing::Private);
        require(A::SHARING == self.sharing || is_demoted);
        require((self.len as usize).checked_mul(SIZE).is_some_and(|end| end <= self.bytes));
        if A::SHARING == Sharing::Racy && self.len > 0 && SIZE > 0 {
            // No number in an element is larger than this.
            require(self.start.addr().is_multiple_of(1 << SIZE.trailing_zeros().min(3)));
        }
        let Self { start, len, is_contended, .. } = self;
        Memory { start, len, is_contended, borrow: PhantomData }
    }
}

/// A region that all the threads of a launch use at once.
pub(super) struct SyncRegion<'a>(Region<'a>);

// SAFETY: it is either borrowed immutably and only read, or borrowed uniquely and only accessed
// atomically, since `Region::view` refuses every other access to it.
unsafe impl Sync for SyncRegion<'_> {}

impl<'a> SyncRegion<'a> {
    pub fn table(bytes: &'a [u8], len: u32) -> Self {
        Self(Region::table(bytes, len))
    }

    pub fn racy(bytes: &'a mut [u8], len: u32) -> Self {
        Self(Region { is_contended: true, ..Region::uncontended(bytes, len) })
    }

    pub fn region(&self) -> Region<'a> {
        self.0
    }
}

/// Elements of `SIZE` bytes. All `len * SIZE` bytes are valid for the access `A`.
#[derive(Clone, Copy)]
pub struct Memory<'a, A, const SIZE: usize> {
    start: *mut u8,
    len: u32,
    is_contended: bool,
    borrow: PhantomData<&'a A>,
}

impl<'a, const SIZE: usize> Memory<'a, Table, SIZE> {
    /// One element.
    #[inline]
    pub fn constant(bytes: &'a [u8; SIZE]) -> Self {
        Self::reading(bytes)
    }

    /// One element.
    #[inline]
    pub fn reading(bytes: &'a [u8]) -> Self {
        require(bytes.len() == SIZE);
        Self { start: bytes.as_ptr().cast_mut(), len: 1, is_contended: false, borrow: PhantomData }
    }
}

impl<'a, const SIZE: usize> Memory<'a, Private, SIZE> {
    /// One element.
    #[inline]
    pub fn writing(bytes: &'a mut [u8]) -> Self {
        require(bytes.len() == SIZE);
        Self { start: bytes.as_mut_ptr(), len: 1, is_contended: false, borrow: PhantomData }
    }
}

impl<'a, A: Access, const SIZE: usize> Memory<'a, A, SIZE> {
    #[inline]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(self) -> u32 {
        self.len
    }

    /// The first `len` elements.
    #[inline]
    pub fn first(self, len: u32) -> Self {
        require(len <= self.len);
        Self { len, ..self }
    }

    /// The number at `offset` in each element.
    #[inline]
    pub fn field<T: Number>(self, offset: usize) -> Column<'a, A, T, SIZE> {
        require(offset <= SIZE && size_of::<T>() <= SIZE - offset);
        require((offset | SIZE).is_multiple_of(size_of::<T>()));
        self.column(self.start.wrapping_add(offset), self.len)
    }

    /// All of a small memory, as if it held only numbers of this type.
    #[inline]
    pub fn flat<T: Number, const STRIDE: usize>(self) -> Column<'a, A, T, STRIDE> {
        require(STRIDE == size_of::<T>() && A::SHARING != Sharing::Racy);
        let len = (self.len as usize * SIZE / STRIDE) as u32;
        self.column(self.start, len)
    }

    /// An element for each lane from `first` on, as if they held only numbers of this type.
    #[inline]
    pub(super) fn elements<T: Number>(self, first: u32) -> Numbers<'a, A, T> {
        require(all_lanes_below(first, self.len) && A::SHARING != Sharing::Racy);
        let start = self.start.wrapping_add(first as usize * SIZE);
        Numbers { start: start.cast(), vectors: SIZE / size_of::<T>(), borrow: PhantomData }
    }

    /// `len` numbers inside one element, from `offset` on.
    #[inline]
    pub fn array_field<T: Number, const STRIDE: usize>(
        self,
        index: u32,
        offset: usize,
        len: u32,
    ) -> Column<'a, A, T, STRIDE> {
        let first = self.field::<T>(offset).address(index);
        let span = (len.saturating_sub(1) as usize).saturating_mul(STRIDE);
        require(span <= SIZE - offset - size_of::<T>() && STRIDE.is_multiple_of(size_of::<T>()));
        self.column(first.cast(), len)
    }

    #[inline]
    fn column<T, const STRIDE: usize>(self, start: *mut u8, len: u32) -> Column<'a, A, T, STRIDE> {
        Column { start, len, is_contended: self.is_contended, borrow: PhantomData }
    }
}

/// So many vectors of numbers with no gaps, which are valid for `A` and not racy.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'a, A, T> {
    start: *mut [T; LANES],
    vectors: usize,
    borrow: PhantomData<&'a A>,
}

impl<A: Access, T: Number> Numbers<'_, A, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load(self, vector: usize) -> [T; LANES] {
        require(vector < self.vectors);
        // SAFETY: it is one of the vectors, and no other thread writes it.
        unsafe { self.start.add(vector).read_unaligned() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store(self, vector: usize, values: [T; LANES]) {
        require(vector < self.vectors && A::SHARING == Sharing::Private);
        // SAFETY: it is one of the vectors, which are private to this thread.
        unsafe { self.start.add(vector).write_unaligned(values) }
    }
}

/// `len` numbers, `STRIDE` bytes apart. Each is valid for `A`, and aligned if that is racy.
#[derive(Clone, Copy)]
pub struct Column<'a, A, T, const STRIDE: usize> {
    start: *mut u8,
    len: u32,
    is_contended: bool,
    borrow: PhantomData<&'a (A, T)>,
}

impl<A: Access, T: Number, const STRIDE: usize> Column<'_, A, T, STRIDE> {
    const IS_RACY: bool = matches!(A::SHARING, Sharing::Racy);
    const IS_PLAIN_ARRAY: bool = !Self::IS_RACY && STRIDE == size_of::<T>();

    #[inline]
    pub(super) fn len(self) -> u32 {
        self.len
    }

    #[inline]
    pub fn load(self, index: u32) -> T {
        // SAFETY: `address` gives one of the column's numbers.
        unsafe { Self::read(self.address(index)) }
    }

    /// One lane of `load_consecutive`. The check is the same for all lanes, so a loop over them makes it once.
    #[inline]
    pub fn load_lane(self, first: u32, lane: usize) -> T {
        if !self.has_all_lanes(first) {
            return self.load(first.wrapping_add(lane as u32));
        }
        // SAFETY: all lanes are in the column.
        unsafe { Self::read(self.offset(first as usize + lane % LANES)) }
    }

    #[inline]
    pub fn store(self, index: u32, value: T) {
        // SAFETY: `address` gives one of the column's numbers.
        unsafe { Self::write(self.address(index), value) }
    }

    /// Atomically replaces a number, and gives the old one.
    #[inline]
    pub fn update(self, index: u32, change: impl Fn(T) -> T) -> T {
        if Self::IS_RACY && self.is_contended {
            return T::update(self.atomic(index), change);
        }
        let old = self.load(index);
        self.store(index, change(old));
        old
    }

    #[inline]
    pub fn fetch_add(self, index: u32, value: T) -> T {
        if Self::IS_RACY && self.is_contended {
            return T::fetch_add(self.atomic(index), value);
        }
        self.update(index, |old| old.plus(value))
    }

    /// A copy to hand to a slow path. Handing over the column itself would have it stored to the
    /// stack on the fast path too.
    #[inline]
    pub(super) fn for_slow_path(self) -> Self {
        Self { is_contended: true, ..self }
    }

    /// Asks the cache for what will follow the vector at `first`.
    #[inline]
    pub(super) fn prefetch_after(self, first: u32) {
        #[cfg(target_arch = "x86_64")]
        if A::PREFETCHES && cfg!(not(debug_assertions)) {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            let ahead = self.offset(first as usize).wrapping_byte_add(2048);
            // SAFETY: every x86-64 processor has the instruction, and it never faults.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(ahead.cast()) };
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = first;
    }

    /// Whether there is a number for every lane from `first` on.
    #[inline]
    pub(super) fn has_all_lanes(self, first: u32) -> bool {
        all_lanes_below(first, self.len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn load_consecutive(self, first: u32) -> [T; LANES] {
        require(self.has_all_lanes(first));
        if matches!(A::SHARING, Sharing::Table) {
            self.prefetch_after(first);
        }
        let first = self.offset(first as usize);
        if Self::IS_PLAIN_ARRAY {
            // SAFETY: all lanes are in the column, with no gaps, and no other thread writes it.
            return unsafe { first.cast::<[T; LANES]>().read_unaligned() };
        }
        let mut values = [T::zeroed(); LANES];
        for (lane, value) in values.iter_mut().enumerate() {
            // SAFETY: all lanes are in the column.
            *value = unsafe { Self::read(first.byte_add(lane * STRIDE)) };
        }
        values
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store_consecutive(self, first: u32, values: [T; LANES]) {
        require(self.has_all_lanes(first) && A::SHARING != Sharing::Table);
        let first = self.offset(first as usize);
        if Self::IS_PLAIN_ARRAY {
            // SAFETY: all lanes are in the column, with no gaps, and it is private to this thread.
            return unsafe { first.cast::<[T; LANES]>().write_unaligned(values) };
        }
        for (lane, &value) in values.iter().enumerate() {
            // SAFETY: all lanes are in the column.
            unsafe { Self::write(first.byte_add(lane * STRIDE), value) };
        }
    }

    /// The running lanes' numbers by one instruction, where that is faster than a load for each.
    /// Before AVX-512 it is not, and it is no atomic access.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn gather<L: Simd>(self, indices: U32<L>, running: Mask<L>) -> Option<[T; LANES]> {
        #[cfg(target_arch = "x86_64")]
        if size_of::<T>() == 4
            && !Self::IS_RACY
            && let Some(avx512) = indices.level().level().as_avx512()
            && (1..=i32::MAX as usize).contains(&(self.len as usize * (STRIDE / 4)))
        {
            use fearless_simd::{prelude::*, u32x16};
            use std::arch::x86_64::_mm512_mask_i32gather_epi32;
            let splat = |value| U32::splat(indices.level(), value);
            let running = running.to_set().bits();
            let words = indices.min(splat(self.len - 1)).times(splat(STRIDE as u32 / 4)).to_array();
            let [zeros, words] = [u32x16::splat(avx512, 0), u32x16::load_array(avx512, words)];
            // SAFETY: the level proves the instruction set. Each lane is at one of the
            // column's numbers, whose distance in words fits an `i32`, and no thread writes it.
            let values = unsafe {
                _mm512_mask_i32gather_epi32::<4>(
                    zeros.into(),
                    running,
                    words.into(),
                    self.start.cast(),
                )
            };
            return bytemuck::try_cast(u32x16::simd_from(avx512, values).to_array()).ok();
        }
        let _ = (indices, running);
        None
    }

    /// An index past the end gives the last number, or zero if there is none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn load_each<L: Simd>(self, indices: U32<L>) -> [T; LANES] {
        let mut values = [T::zeroed(); LANES];
        let Some(last) = self.len.checked_sub(1) else { return values };
        let indices = indices.min(U32::splat(indices.level(), last)).to_array();
        for lane in 0..LANES {
            // SAFETY: the index is at most that of the last number.
            values[lane] = unsafe { Self::read(self.offset(indices[lane] as usize)) };
        }
        values
    }

    #[inline]
    fn address(self, index: u32) -> *mut T {
        require(index < self.len);
        self.offset(index as usize)
    }

    #[inline]
    fn offset(self, index: usize) -> *mut T {
        self.start.wrapping_add(index * STRIDE).cast()
    }

    #[inline]
    fn atomic(&self, index: u32) -> &T::Atomic {
        require(Self::IS_RACY);
        // SAFETY: a racy column's numbers are aligned, writable and only accessed atomically, and
        // `Number` is sealed to types whose `Atomic` has their size.
        unsafe { &*self.address(index).cast() }
    }

    /// # Safety
    /// `number` is one of a column of this type.
    #[inline]
    unsafe fn read(number: *mut T) -> T {
        // SAFETY: as in `atomic` if it is racy. Otherwise no other thread writes it.
        unsafe { if Self::IS_RACY { T::load(&*number.cast()) } else { number.read_unaligned() } }
    }

    /// # Safety
    /// `number` is one of a column of this type.
    #[inline]
    unsafe fn write(number: *mut T, value: T) {
        require(A::SHARING != Sharing::Table);
        // SAFETY: as in `atomic` if it is racy. Otherwise it lies in this thread's own cells.
        unsafe {
            if Self::IS_RACY {
                T::store(&*number.cast(), value);
            } else {
                number.write_unaligned(value);
            }
        }
    }
}

/// The compiler checks every access first, so a failure here is a bug in twinkernel.
#[inline(always)]
fn require(condition: bool) {
    #[cold]
    #[inline(never)]
    fn fail() -> ! {
        panic!(
            "twinkernel has a bug: it generated an access that is out of bounds; please report it"
        );
    }
    if !condition {
        fail();
    }
}
