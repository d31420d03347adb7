//! Values as bytes in device layout.

use crate::{Literal, Scalar, Type};

/// One scalar of a value in device layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// Bytes from the start of the value.
    pub offset: usize,
    pub scalar: Scalar,
}

impl Leaf {
    /// Reads this scalar of the value at the start of `bytes`.
    pub fn read(self, bytes: &[u8]) -> Literal {
        let size = self.scalar.size() as usize;
        let mut word = [0; 8];
        word[..size].copy_from_slice(&bytes[self.offset..self.offset + size]);
        Literal::from_bits(self.scalar, u64::from_le_bytes(word))
    }

    /// Writes this scalar of the value at the start of `bytes`.
    pub fn write(self, bytes: &mut [u8], value: Literal) {
        let size = self.scalar.size() as usize;
        bytes[self.offset..self.offset + size].copy_from_slice(&value.bits().to_le_bytes()[..size]);
    }
}

impl Type {
    /// Every scalar of a value, depth first.
    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.push_leaves(0, &mut leaves);
        leaves
    }

    fn push_leaves(&self, offset: usize, leaves: &mut Vec<Leaf>) {
        match self {
            Self::Scalar(scalar) => leaves.push(Leaf { offset, scalar: *scalar }),
            Self::Array(element, len) => {
                let size = element.size() as usize;
                for index in 0..if size == 0 { 0 } else { *len as usize } {
                    element.push_leaves(offset + index * size, leaves);
                }
            }
            Self::Struct(fields) => {
                let mut end = 0usize;
                for field in fields.iter() {
                    let start = end.next_multiple_of(field.align() as usize);
                    field.push_leaves(offset + start, leaves);
                    end = start + field.size() as usize;
                }
            }
        }
    }
}
