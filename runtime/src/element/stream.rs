//! Sequences of elements with their type erased, so that the code which moves them is compiled once.

use super::{Element, slice};
use crate::{Error, Result, parallel};
use std::ops::Range;

/// Bytes that one thread converts at a time.
const BLOCK_BYTES: usize = 512 << 10;

/// Host values on their way to a device.
pub trait Encoder: Send + Sync {
    fn count(&self) -> usize;

    fn element_size(&self) -> usize;

    /// All the values, if they already are in device layout.
    fn direct(&self) -> Option<&[u8]> {
        None
    }

    /// The first of `items` with a `usize` or an `isize` that does not fit 32 bits.
    fn first_misfit(&self, _items: Range<usize>) -> Option<usize> {
        None
    }

    fn encode(&self, items: Range<usize>, bytes: &mut [u8]);
}

/// Host memory for values that come from a device.
pub trait Decoder: Send {
    fn element_size(&self) -> usize;

    /// All the values, if device bytes can be written straight to them.
    fn direct(&mut self) -> Option<&mut [u8]>;

    fn decode(&mut self, items: Range<usize>, bytes: &[u8]);

    /// Cuts `items` into blocks of `len`, each numbered from 0.
    fn blocks(&mut self, items: Range<usize>, len: usize) -> Vec<Box<dyn Decoder + '_>>;
}

#[doc(hidden)]
pub type Encoders<'a> = Vec<Box<dyn Encoder + 'a>>;
#[doc(hidden)]
pub type Decoders<'a> = Vec<Box<dyn Decoder + 'a>>;

#[doc(hidden)]
pub fn encoder<T: Element>(values: &[T]) -> Box<dyn Encoder + '_> {
    Box::new(values)
}

#[doc(hidden)]
pub fn decoder<T: Element>(values: &mut [T]) -> Box<dyn Decoder + '_> {
    Box::new(values)
}

impl<T: Element> Encoder for &[T] {
    fn count(&self) -> usize {
        self.len()
    }

    fn element_size(&self) -> usize {
        T::LAYOUT.size
    }

    fn direct(&self) -> Option<&[u8]> {
        slice::as_bytes(self)
    }

    fn first_misfit(&self, mut items: Range<usize>) -> Option<usize> {
        if T::LAYOUT.narrowed { items.find(|&item| !T::fits(self[item])) } else { None }
    }

    fn encode(&self, items: Range<usize>, bytes: &mut [u8]) {
        slice::encode(&self[items], bytes);
    }
}

impl<T: Element> Decoder for &mut [T] {
    fn element_size(&self) -> usize {
        T::LAYOUT.size
    }

    fn direct(&mut self) -> Option<&mut [u8]> {
        slice::as_bytes_mut(self)
    }

    fn decode(&mut self, items: Range<usize>, bytes: &[u8]) {
        slice::decode(bytes, &mut self[items]);
    }

    fn blocks(&mut self, items: Range<usize>, len: usize) -> Vec<Box<dyn Decoder + '_>> {
        let mut blocks = Vec::<Box<dyn Decoder>>::new();
        for block in self[items].chunks_mut(len) {
            blocks.push(Box::new(block));
        }
        blocks
    }
}

/// One field of each row.
pub(crate) struct Projection<'a, Row, F>(pub &'a [Row], pub F);

impl<Row: Sync, T: Element, F: Fn(&Row) -> T + Send + Sync> Encoder for Projection<'_, Row, F> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn element_size(&self) -> usize {
        T::LAYOUT.size
    }

    fn first_misfit(&self, mut items: Range<usize>) -> Option<usize> {
        if T::LAYOUT.narrowed { items.find(|&item| !T::fits(self.1(&self.0[item]))) } else { None }
    }

    fn encode(&self, items: Range<usize>, bytes: &mut [u8]) {
        slice::encode_each(self.0[items].iter().map(&self.1), bytes);
    }
}

/// Consecutive integers, which wrap.
pub(crate) struct Counting {
    pub start: u64,
    pub count: usize,
    pub element_size: usize,
}

impl Encoder for Counting {
    fn count(&self) -> usize {
        self.count
    }

    fn element_size(&self) -> usize {
        self.element_size
    }

    fn encode(&self, items: Range<usize>, bytes: &mut [u8]) {
        let (first, len) = (self.start.wrapping_add(items.start as u64), items.len() as u32);
        let words = (0..len).map(|item| (first as u32).wrapping_add(item));
        match self.element_size {
            1 => slice::encode_each(words.map(|word| word as u8), bytes),
            2 => slice::encode_each(words.map(|word| word as u16), bytes),
            4 => slice::encode_each(words, bytes),
            _ => slice::encode_each((0..len).map(|item| first.wrapping_add(item.into())), bytes),
        }
    }
}

/// Values that are in device layout.
pub(crate) struct Bytes<'a> {
    pub bytes: &'a [u8],
    pub count: usize,
    pub element_size: usize,
}

impl Encoder for Bytes<'_> {
    fn count(&self) -> usize {
        self.count
    }

    fn element_size(&self) -> usize {
        self.element_size
    }

    fn direct(&self) -> Option<&[u8]> {
        Some(self.bytes)
    }

    fn encode(&self, items: Range<usize>, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.bytes[scaled(items, self.element_size)]);
    }
}

/// Room for values that stay in device layout.
pub(crate) struct BytesMut<'a> {
    pub bytes: &'a mut [u8],
    pub element_size: usize,
}

impl Decoder for BytesMut<'_> {
    fn element_size(&self) -> usize {
        self.element_size
    }

    fn direct(&mut self) -> Option<&mut [u8]> {
        Some(self.bytes)
    }

    fn decode(&mut self, items: Range<usize>, bytes: &[u8]) {
        self.bytes[scaled(items, self.element_size)].copy_from_slice(bytes);
    }

    fn blocks(&mut self, items: Range<usize>, len: usize) -> Vec<Box<dyn Decoder + '_>> {
        let element_size = self.element_size;
        let mut rest = &mut self.bytes[scaled(items.clone(), element_size)];
        let block = move |_| {
            let (size, bytes) = (rest.len().min(len * element_size), std::mem::take(&mut rest));
            let (bytes, after) = bytes.split_at_mut(size);
            rest = after;
            Box::new(BytesMut { bytes, element_size }) as Box<_>
        };
        items.step_by(len).map(block).collect()
    }
}

fn scaled(items: Range<usize>, element_size: usize) -> Range<usize> {
    items.start * element_size..items.end * element_size
}

fn block_len(element_size: usize) -> usize {
    BLOCK_BYTES.div_ceil(element_size.max(1))
}

pub(crate) fn encode_in_parallel(
    values: &dyn Encoder,
    items: Range<usize>,
    bytes: &mut [u8],
) -> Result<()> {
    let (len, end) = (block_len(values.element_size()), items.end);
    let blocks = items.step_by(len).zip(bytes.chunks_mut(len * values.element_size().max(1)));
    parallel::try_for_each(blocks, |(first, bytes)| {
        values.encode(first..end.min(first + len), bytes);
        Ok(())
    })
}

pub(crate) fn decode_in_parallel(
    bytes: &[u8],
    values: &mut dyn Decoder,
    items: Range<usize>,
) -> Result<()> {
    let size = values.element_size().max(1);
    let len = block_len(size);
    let blocks = values.blocks(items, len).into_iter().zip(bytes.chunks(len * size));
    parallel::try_for_each(blocks, |(mut block, bytes)| {
        block.decode(0..bytes.len() / size, bytes);
        Ok(())
    })
}

/// Refuses values that would be truncated. `name` says what they are, as in "`table`".
pub(crate) fn check_fits(values: &dyn Encoder, name: &str) -> Result<()> {
    let first = values.first_misfit(0..values.count());
    first.map_or(Ok(()), |index| Err(misfit(&format!("element {index} of {name}"))))
}

pub(crate) fn misfit(what: &str) -> Error {
    Error::InvalidArgument(format!(
        "{what} holds a `usize` or an `isize` that does not fit 32 bits, which is their size in \
         a kernel: use `u64` or `i64`"
    ))
}
