//! Elements in device layout: holding, comparing and showing them.

use super::Tolerance;
use crate::Result;
use crate::bytes::AlignedBytes;
use crate::element::{BytesMut, Element, Encoder};
use std::ops::Range;
use twinkernel_ir::interpreter::Buffer;
use twinkernel_ir::{Leaf, Type};

/// How many elements of an array are shown.
const SHOWN: usize = 8;

pub(super) struct Values {
    bytes: AlignedBytes,
    pub len: usize,
    element_size: usize,
}

impl Values {
    pub fn zeroed(len: usize, element_size: usize) -> Result<Self> {
        Ok(Self {
            bytes: AlignedBytes::zeroed(len.saturating_mul(element_size))?,
            len,
            element_size,
        })
    }

    pub fn of(values: &dyn Encoder) -> Result<Self> {
        let mut encoded = Self::zeroed(values.count(), values.element_size())?;
        values.encode(0..encoded.len, &mut encoded.bytes);
        Ok(encoded)
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { bytes: AlignedBytes::copy_of(&self.bytes)?, ..*self })
    }

    /// A copy of the elements at `indices`.
    pub fn select(&self, indices: &[usize]) -> Result<Self> {
        let mut selected = Self::zeroed(indices.len(), self.element_size)?;
        for (to, from) in indices.iter().enumerate() {
            selected.get_mut(to).copy_from_slice(self.get(*from));
        }
        Ok(selected)
    }

    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.element_size..][..self.element_size]
    }

    pub fn get_mut(&mut self, index: usize) -> &mut [u8] {
        &mut self.bytes[index * self.element_size..][..self.element_size]
    }

    pub fn decoder(&mut self) -> BytesMut<'_> {
        BytesMut { bytes: &mut self.bytes, element_size: self.element_size }
    }

    pub fn as_table(&self) -> Buffer<'_> {
        Buffer::Table { bytes: &self.bytes, len: self.len as u32 }
    }

    pub fn as_writable(&mut self) -> Buffer<'_> {
        Buffer::Writable { bytes: &mut self.bytes, len: self.len as u32 }
    }

    /// Leaves only what a Rust value can hold, which an enum's other variants are not part of.
    pub fn normalize<T: Element>(&mut self) {
        for index in 0..self.len {
            T::encode(T::decode(self.get(index)), self.get_mut(index));
        }
    }

    pub fn show(&self, element: &Type) -> String {
        show_array(element, self.len, &self.bytes)
    }
}

impl Encoder for &Values {
    fn count(&self) -> usize {
        self.len
    }

    fn element_size(&self) -> usize {
        self.element_size
    }

    fn encode(&self, items: Range<usize>, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.bytes[items.start * self.element_size..][..bytes.len()]);
    }
}

/// Compares values of one type.
pub(super) struct Comparer<'a> {
    ty: &'a Type,
    leaves: Vec<Leaf>,
    tolerance: Tolerance,
}

impl<'a> Comparer<'a> {
    pub fn new(ty: &'a Type, tolerance: Tolerance) -> Self {
        Self { ty, leaves: ty.leaves(), tolerance }
    }

    /// The first scalar that is too far off.
    pub fn difference(&self, expected: &[u8], actual: &[u8]) -> Option<Leaf> {
        let is_off = |leaf: &Leaf| !self.tolerance.accepts(leaf.read(expected), leaf.read(actual));
        if expected == actual { None } else { self.leaves.iter().copied().find(is_off) }
    }

    pub fn agree(&self, expected: &Values, actual: &Values) -> bool {
        (0..expected.len)
            .all(|index| self.difference(expected.get(index), actual.get(index)).is_none())
    }

    /// The path to a difference, such as `.1[20]`, and both values of what it names.
    pub fn describe(&self, leaf: Leaf, values: [&[u8]; 2]) -> (String, [String; 2]) {
        if self.leaves.len() <= SHOWN {
            return (String::new(), values.map(|bytes| show(self.ty, bytes)));
        }
        let (mut path, mut ty, mut offset) = (String::new(), self.ty, leaf.offset as u32);
        while ty.as_scalar().is_none() {
            let part =
                (0..ty.part_count()).rfind(|part| ty.offset_of(*part) <= offset).unwrap_or(0);
            path += &if matches!(ty, Type::Array(..)) {
                format!("[{part}]")
            } else {
                format!(".{part}")
            };
            (offset, ty) = (offset - ty.offset_of(part), ty.part(part));
        }
        (path, values.map(|bytes| leaf.read(bytes).to_string()))
    }
}

/// The value at the start of `bytes`.
pub(super) fn show(ty: &Type, bytes: &[u8]) -> String {
    match ty {
        Type::Scalar(scalar) => Leaf { offset: 0, scalar: *scalar }.read(bytes).to_string(),
        Type::Array(element, len) => show_array(element, *len as usize, bytes),
        Type::Struct(_) => {
            let field = |index| show(ty.part(index), &bytes[ty.offset_of(index) as usize..]);
            format!("({})", (0..ty.part_count()).map(field).collect::<Vec<_>>().join(", "))
        }
    }
}

fn show_array(element: &Type, len: usize, bytes: &[u8]) -> String {
    let shown =
        (0..len.min(SHOWN)).map(|index| show(element, &bytes[index * element.size() as usize..]));
    let rest = (len > SHOWN).then(|| format!("and {} more", len - SHOWN));
    format!("[{}]", shown.chain(rest).collect::<Vec<_>>().join(", "))
}
