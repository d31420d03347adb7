//! The iterators by the names and parameters that they have in `core`, for users' fields.

pub type IterMap<I: Iterator, F> = Map<I, F, <F as Fn<(I::Item,)>>::Output>;
pub type IterFlatten<I: Iterator> = Flatten<I, <I::Item as IntoIterator>::IntoIter>;
pub type FlatMap<I, U: IntoIterator, F> = Flatten<Map<I, F, U>, U::IntoIter>;
pub type Copied<I: Iterator> = Referents<I, <I::Item as Deref>::Target, ByCopy>;
pub type Cloned<I: Iterator> = Referents<I, <I::Item as Deref>::Target, ByClone>;
pub type Windows<T> = Pieces<T, &[T], Whole>;
pub type ChunksExact<T> = Pieces<T, &[T], Whole>;
pub type ChunksExactMut<T> = Pieces<T, &mut [T], Whole>;
pub type Chunks<T> = Pieces<T, &[T], Ragged>;
pub type ChunksMut<T> = Pieces<T, &mut [T], Ragged>;
