//! Where the items of a map on the device come from.

use crate::{AsBuffer, BufferSlice, ComputeContext, Element, Error, Result};
use crate::{buffer::Region, element::misfit, interface::Parameter};
use std::ops::{Range, RangeInclusive};

/// A source for `map` that is the old value of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct InPlace;

/// Stands for the output of `map_sum`, which has no old values for [`InPlace`] to give.
pub enum NoOutput {}

/// A source of `T` items for a kernel that gives `Out`: a `&Buffer<T>` or a view, a range of
/// integers, or [`InPlace`] if `T` is `Out`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a source of `{T}` items",
    label = "expected a `&Buffer<{T}>`, a range of `{T}`, or `InPlace` if the output is `{T}` too",
    note = "for values on the host, use `execute_batch`"
)]
pub trait MapSource<T, Out> {
    #[doc(hidden)]
    fn erase(&self) -> RawSource<'_>;
}

/// One [`MapSource`] for each per-item parameter: the source itself, or a tuple of several.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not give one source for each of the parameters `{Items}`",
    note = "a source is a `&Buffer`, a range of integers, or `InPlace`; put several in a tuple"
)]
pub trait MapSources<Items, Out> {
    #[doc(hidden)]
    fn erase(&self) -> Vec<RawSource<'_>>;
}

#[derive(Clone, Copy)]
pub enum RawSource<'a> {
    Buffer(Region<'a>),
    /// `fits` is false if some `usize` or `isize` in it needs more than 32 bits.
    Range {
        start: u64,
        len: u128,
        fits: bool,
    },
    InPlace,
}

impl RawSource<'_> {
    #[cfg(feature = "algorithms")]
    pub(crate) fn positions(len: usize) -> Self {
        Self::Range { start: 0, len: len as u128, fits: true }
    }

    pub(crate) fn slice(self, items: Range<usize>) -> Self {
        match self {
            Self::Buffer(region) => Self::Buffer(region.slice(items)),
            Self::Range { start, fits, .. } => {
                let start = start.wrapping_add(items.start as u64);
                Self::Range { start, len: items.len() as u128, fits }
            }
            Self::InPlace => self,
        }
    }

    /// As rustc sees it. `InPlace` has the output's, which is checked apart.
    pub(crate) fn element_size(self, item: &Parameter) -> usize {
        if let Self::Buffer(region) = self { region.element_size() } else { item.size }
    }
}

/// Gives the length that the sources of `items` share with each other, and with any output.
pub(crate) fn check_lengths(
    context: &ComputeContext,
    items: &[Parameter],
    sources: &[RawSource<'_>],
    output_len: Option<usize>,
) -> Result<usize> {
    let mut expected = output_len.map(|len| (None, len as u128));
    for (source, Parameter { name, .. }) in sources.iter().zip(items) {
        let len = match *source {
            RawSource::Buffer(region) => region.view_on(context, name)?.len as u128,
            RawSource::Range { fits: false, .. } => {
                return Err(misfit(&format!("the range given as `{name}`")));
            }
            RawSource::Range { len, .. } => len,
            RawSource::InPlace => continue,
        };
        let (other, other_len) = *expected.get_or_insert((Some(name), len));
        if len != other_len {
            let other = other.map_or("the output".into(), |other| format!("`{other}`"));
            return Err(Error::InvalidArgument(format!(
                "`{name}` has {len} items, but {other} has {other_len}"
            )));
        }
    }
    let len = expected.map_or(0, |(_, len)| len);
    len.try_into().map_err(|_| Error::InvalidArgument(format!("{len} items are too many to count")))
}

impl<T, Out, B: AsBuffer<T>> MapSource<T, Out> for &B {
    fn erase(&self) -> RawSource<'_> {
        RawSource::Buffer(B::region(self))
    }
}

impl<T, Out> MapSource<T, Out> for BufferSlice<'_, T> {
    fn erase(&self) -> RawSource<'_> {
        RawSource::Buffer(self.region())
    }
}

impl<T> MapSource<T, T> for InPlace {
    fn erase(&self) -> RawSource<'_> {
        RawSource::InPlace
    }
}

macro_rules! ranges {
    ($($integer:ty),+) => {$(
        impl<Out> MapSource<$integer, Out> for Range<$integer> {
            fn erase(&self) -> RawSource<'_> {
                let len = (self.end as i128 - self.start as i128).max(0) as u128;
                let fits = len == 0 || Element::fits([self.start, self.end - 1]);
                RawSource::Range { start: self.start as u64, len, fits }
            }
        }

        impl<Out> MapSource<$integer, Out> for RangeInclusive<$integer> {
            fn erase(&self) -> RawSource<'_> {
                let (first, last) = (*self.start(), *self.end());
                let len = if self.is_empty() { 0 } else { last.abs_diff(first) as u128 + 1 };
                let fits = len == 0 || Element::fits([first, last]);
                RawSource::Range { start: first as u64, len, fits }
            }
        }
    )+};
}

ranges!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl<A, Out, S: MapSource<A, Out>> MapSources<(A,), Out> for S {
    fn erase(&self) -> Vec<RawSource<'_>> {
        vec![MapSource::erase(self)]
    }
}

/// Each part is a source, and its item type is found by position.
macro_rules! tuple_sources {
    ($($source:ident $index:tt),+) => {
        tuple_sources!(@zip [] [$($source $index)+] T0 T1 T2 T3 T4 T5 T6 T7 T8 T9 T10 T11);
    };
    (@zip [$($done:tt)*] [$source:ident $index:tt $($rest:tt)*] $item:ident $($items:ident)*) => {
        tuple_sources!(@zip [$($done)* $source $item $index] [$($rest)*] $($items)*);
    };
    (@zip [$($source:ident $item:ident $index:tt)+] [] $($unused:ident)*) => {
        impl<Out, $($item, $source: MapSource<$item, Out>),+> MapSources<($($item,)+), Out>
            for ($($source,)+)
        {
            fn erase(&self) -> Vec<RawSource<'_>> {
                vec![$(MapSource::erase(&self.$index)),+]
            }
        }
    };
}

for_each_tuple!(tuple_sources);
