//! What lies outside a thread.

use super::Printer;
use super::atomic_order::AtomicOrder;
use super::fault::AccessKind;
use super::instruction::{Element, Register};
use super::race::RaceDetector;
use super::shape::{Shape, ThreadId};
use crate::{
    AtomicOp, BinaryOp, Intrinsic, Literal, MemoryId, MemorySpace, Program, RecordId, eval,
};

/// A slice parameter in device layout. `len` counts elements, which may be zero-sized.
pub enum Buffer<'a> {
    Table { bytes: &'a [u8], len: u32 },
    Writable { bytes: &'a mut [u8], len: u32 },
}

enum Bytes<'a> {
    Table(&'a [u8]),
    Writable(&'a mut [u8]),
    Shared(Vec<u8>),
}

struct Memory<'a> {
    bytes: Bytes<'a>,
    len: u32,
    element_size: usize,
}

impl Memory<'_> {
    fn bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Table(bytes) => bytes,
            Bytes::Writable(bytes) => bytes,
            Bytes::Shared(bytes) => bytes,
        }
    }

    fn bytes_mut(&mut self) -> Option<&mut [u8]> {
        match &mut self.bytes {
            Bytes::Table(_) => None,
            Bytes::Writable(bytes) => Some(bytes),
            Bytes::Shared(bytes) => Some(bytes),
        }
    }
}

/// Each access gives `None` if it is out of range.
#[derive(Default)]
pub(super) struct Surroundings<'a> {
    memories: Vec<Memory<'a>>,
    pub shape: Shape,
    /// The thread that is running.
    pub thread: ThreadId,
    /// Some thread of its workgroup has faulted.
    pub group_faulted: bool,
    pub races: RaceDetector,
    pub atomic_order: AtomicOrder,
    /// In a map, the item that is running.
    pub item: Option<usize>,
    pub printer: Option<&'a Printer<'a>>,
}

impl<'a> Surroundings<'a> {
    /// `buffers` has one for each memory that is not shared. A missing one is empty.
    pub fn new(program: &Program, buffers: Vec<Buffer<'a>>, dynamic_shared_len: u32) -> Self {
        let mut buffers = buffers.into_iter();
        let memories = program.memories.iter().map(|memory| {
            let element_size = memory.element.size() as usize;
            let (bytes, len) = match memory.space {
                MemorySpace::Shared { len } => {
                    let len = len.unwrap_or(dynamic_shared_len);
                    (Bytes::Shared(vec![0; len as usize * element_size]), len)
                }
                MemorySpace::Table | MemorySpace::Writable => match buffers.next() {
                    Some(Buffer::Table { bytes, len }) => (Bytes::Table(bytes), len),
                    Some(Buffer::Writable { bytes, len }) => (Bytes::Writable(bytes), len),
                    None => (Bytes::Table(&[]), 0),
                },
            };
            Memory { bytes, len, element_size }
        });
        Self { memories: memories.collect(), races: RaceDetector::new(program), ..Self::default() }
    }

    pub fn print(&self, record: RecordId, words: &[u32]) {
        if let Some(printer) = self.printer {
            printer(
                self.item.unwrap_or_else(|| self.shape.index(self.thread) as usize),
                record,
                words,
            );
        }
    }

    pub fn start_workgroup(&mut self) {
        for memory in &mut self.memories {
            if let Bytes::Shared(bytes) = &mut memory.bytes {
                bytes.fill(0);
            }
        }
        self.group_faulted = false;
        self.races.start_workgroup();
        self.atomic_order.pass_barrier();
    }

    pub fn len(&self, memory: MemoryId) -> u32 {
        self.memories[memory.index()].len
    }

    pub fn load(
        &mut self,
        element: &Element,
        registers: &mut [Literal],
        to: Register,
    ) -> Option<()> {
        let start = self.locate(element, registers)?;
        self.races.record(self.thread, AccessKind::Read, element, start);
        let bytes = &self.memories[element.memory.index()].bytes()[start..];
        for (position, leaf) in element.leaves.iter().enumerate() {
            registers[to + position] = leaf.read(bytes);
        }
        Some(())
    }

    pub fn store(
        &mut self,
        element: &Element,
        registers: &[Literal],
        from: Register,
    ) -> Option<()> {
        let start = self.locate(element, registers)?;
        self.races.record(self.thread, AccessKind::Write, element, start);
        let bytes = &mut self.memories[element.memory.index()].bytes_mut()?[start..];
        for (position, leaf) in element.leaves.iter().enumerate() {
            leaf.write(bytes, registers[from + position]);
        }
        Some(())
    }

    /// Gives the old value. Nothing but atomic operations reaches their memory, so none can race.
    pub fn atomic(
        &mut self,
        op: AtomicOp,
        element: &Element,
        registers: &[Literal],
        [value, expected]: [Literal; 2],
    ) -> Option<Literal> {
        let start = self.locate(element, registers)?;
        self.atomic_order.record(self.thread, op, element, registers[element.index].bits() as u32);
        let bytes = &mut self.memories[element.memory.index()].bytes_mut()?[start..];
        let leaf = element.leaves[0];
        let old = leaf.read(bytes);
        let new = match op {
            AtomicOp::Load => old,
            AtomicOp::CompareExchange { .. } if old != expected => old,
            AtomicOp::Store(_) | AtomicOp::Swap(_) | AtomicOp::CompareExchange { .. } => value,
            AtomicOp::Add(_) => eval::binary(BinaryOp::Add, old, value)?,
            AtomicOp::Subtract(_) => eval::binary(BinaryOp::Subtract, old, value)?,
            AtomicOp::And(_) => eval::binary(BinaryOp::And, old, value)?,
            AtomicOp::Or(_) => eval::binary(BinaryOp::Or, old, value)?,
            AtomicOp::Xor(_) => eval::binary(BinaryOp::Xor, old, value)?,
            AtomicOp::Min(_) => eval::intrinsic(Intrinsic::Min, &[old, value]),
            AtomicOp::Max(_) => eval::intrinsic(Intrinsic::Max, &[old, value]),
        };
        leaf.write(bytes, new);
        Some(old)
    }

    /// Where a part of an element starts in its memory, in bytes.
    fn locate(&self, element: &Element, registers: &[Literal]) -> Option<usize> {
        let memory = &self.memories[element.memory.index()];
        let index = registers[element.index].bits() as usize;
        let within = element.part.resolve(registers)?;
        (index < memory.len as usize).then(|| index * memory.element_size + within)
    }
}

/// The scalars of all uniforms, from their layout as one struct.
pub(super) fn read_uniforms(program: &Program, bytes: &[u8]) -> Vec<Literal> {
    let all = program.uniforms_type();
    all.leaves().into_iter().map(|leaf| leaf.read(bytes)).collect()
}
