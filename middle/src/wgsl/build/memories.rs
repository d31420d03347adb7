//! Buffers and workgroup memory, and the places inside any variable.

use super::atomics::held_as;
use super::declarations::{Declared, Packing};
use super::expressions::Invariant;
use super::types::{fixed_size, is_native};
use super::{Address, Array, Builder, Location, Shader, Value, Words};
use naga::{AddressSpace, ArraySize, BinaryOperator as Op, Expression};
use twinkernel_ir::shader::{Binding, LaunchWord, Setting};
use twinkernel_ir::{KernelForm, MemoryId, MemorySpace, Root, Scalar, Statement, Step, Type, walk};

/// The array that a launch sizes. It is declared with one element, and resized in the text.
pub const DYNAMIC_SHARED_NAME: &str = "DYNAMIC_SHARED";

impl<'p> Shader<'p> {
    pub fn element_type(&self, array: Array) -> &'p Type {
        match (array, &self.program.form) {
            (Array::Item(item), KernelForm::Map { items, .. }) => &items[item as usize].ty,
            (Array::Output, KernelForm::Map { output, .. }) => output,
            (Array::Memory(memory), _) => &self.program.memories[memory.index()].element,
            _ => unreachable!("only a map kernel has items and an output"),
        }
    }

    /// The arrays that the host binds, in order.
    fn buffers(&self) -> impl Iterator<Item = (Array, &'p str)> + use<'p> {
        let (items, output) = match &self.program.form {
            KernelForm::Map { items, .. } => (&items[..], Some((Array::Output, "output"))),
            KernelForm::Grid { .. } => (&[][..], None),
        };
        let slices = (0..).zip(&self.program.memories).filter_map(|(id, memory)| {
            let is_bound = !matches!(memory.space, MemorySpace::Shared { .. });
            is_bound.then_some((Array::Memory(MemoryId(id)), &*memory.name))
        });
        (0..)
            .zip(items)
            .map(|(id, item)| (Array::Item(id), &*item.name))
            .chain(output)
            .chain(slices)
    }

    fn buffer_index(&self, array: Array) -> Option<u32> {
        self.buffers().position(|(buffer, _)| buffer == array).map(|index| index as u32)
    }

    pub(super) fn buffer_name(&self, index: u32) -> &'p str {
        self.buffers().nth(index as usize).expect("the index is a buffer's").1
    }

    fn space(&self, array: Array) -> MemorySpace {
        match array {
            Array::Item(_) => MemorySpace::Table,
            Array::Output => MemorySpace::Writable,
            Array::Memory(memory) => self.program.memories[memory.index()].space,
        }
    }

    pub fn is_declared(&self, array: Array) -> bool {
        self.arrays.contains_key(&array)
    }

    fn declared(&mut self, array: Array) -> Declared {
        if let Some(declared) = self.arrays.get(&array) {
            return *declared;
        }
        let element = self.element_type(array);
        let memory = if let Array::Memory(id) = array { Some(id) } else { None };
        let details = memory.map(|id| &self.program.memories[id.index()]);
        let (packing, slot) = match element.as_scalar() {
            Some(scalar) if details.is_some_and(|memory| memory.atomic) => {
                (Packing::Native, self.atomic_type(held_as(scalar)))
            }
            _ if is_native(element) => (Packing::Native, self.ty(element)),
            _ if self.shares_words(array) => (Packing::AtomicWords, self.atomic_type(Scalar::U32)),
            _ => (Packing::Words, self.word_type()),
        };
        let element_size = element.size();
        let slot_size = if packing == Packing::Native { element_size } else { 4 };
        let size = match self.space(array) {
            MemorySpace::Shared { len: Some(len) } => {
                fixed_size(len.saturating_mul(element_size).div_ceil(slot_size))
            }
            MemorySpace::Shared { len: None } => {
                self.setting(Setting::SharedSlots { element_size, slot_size });
                fixed_size(1)
            }
            _ => ArraySize::Dynamic,
        };
        let ty = self.array_type(slot, size);
        let global = match self.buffer_index(array) {
            Some(index) => {
                let writable = self.space(array) == MemorySpace::Writable;
                let binding = Binding::Buffer { index, element_size, writable };
                self.bind(self.buffer_name(index), binding, ty)
            }
            None => {
                let name = &details.expect("only a memory is not bound").name;
                self.declare(name, AddressSpace::WorkGroup, ty)
            }
        };
        match (self.space(array), size) {
            (MemorySpace::Shared { len: None }, _) => {
                self.module.global_variables[global].name = Some(DYNAMIC_SHARED_NAME.into());
            }
            (_, ArraySize::Constant(slots)) => {
                self.interface.shared_sizes.push(slots.get().saturating_mul(slot_size));
            }
            _ => {}
        }
        let declared = Declared { global, packing, slot_size };
        self.arrays.insert(array, declared);
        declared
    }

    /// Whether two threads may store to different parts of one word.
    fn shares_words(&self, array: Array) -> bool {
        match array {
            Array::Item(_) => false,
            // A thread takes several small items, to own whole words, but only one that is large.
            Array::Output => {
                let is_large = self.program.output_variable().is_some();
                is_large && !self.element_type(array).size().is_multiple_of(4)
            }
            Array::Memory(id) => self.stores_part_of_a_word(id),
        }
    }

    fn stores_part_of_a_word(&self, id: MemoryId) -> bool {
        let mut found = false;
        for function in &self.program.functions {
            walk(&function.body, &mut |statement| {
                let Statement::Store(place, _) = statement else { return };
                if matches!(place.root, Root::Element { memory, .. } if memory == id) {
                    let mut ty = self.program.root_type(function, place.root);
                    let mut sizes = ty.size();
                    for step in &place.steps {
                        let part = if let Step::Field(field) = step { *field } else { 0 };
                        sizes |= ty.offset_of(part) | ty.part(part).size();
                        ty = ty.part(part);
                    }
                    found |= !sizes.is_multiple_of(4);
                }
            });
        }
        found
    }
}

impl Builder<'_, '_> {
    pub fn len(&mut self, array: Array) -> Value {
        match (self.shader.buffer_index(array), self.shader.space(array)) {
            (Some(index), _) => self.launch_word(LaunchWord::Len(index)),
            (_, MemorySpace::Shared { len: Some(len) }) => self.word(len),
            _ => self.setting(Setting::SharedLen),
        }
    }

    /// Elements between the start of the array's variable and its first element.
    pub fn offset(&mut self, array: Array) -> Option<Value> {
        let index = self.shader.buffer_index(array)?;
        Some(self.invariant(Invariant::Offset(array), |b| {
            let (offset, zero) = (b.launch_word(LaunchWord::Offset(index)), b.word(0));
            let has_offsets = b.setting(Setting::HasOffsets);
            b.select(has_offsets, offset, zero)
        }))
    }

    /// A pointer to the array's variable.
    pub fn whole(&mut self, array: Array) -> Value {
        let global = self.shader.declared(array).global;
        self.leaf(Expression::GlobalVariable(global))
    }

    pub fn locate(&mut self, array: Array, index: Value) -> Location {
        let size = self.shader.element_type(array).size();
        if size == 0 {
            return Location::Nowhere;
        }
        let index = match (self.offset(array), self.shader.space(array), self.as_word(index)) {
            (Some(offset), ..) => self.apply(Op::Add, index, offset),
            (_, MemorySpace::Shared { len: Some(len) }, Some(known)) if known < len => index,
            // naga refuses a literal that is out of range, although no thread gets here with it.
            _ => self.hidden(index),
        };
        let whole = self.whole(array);
        let words = match self.shader.declared(array).packing {
            Packing::Native => return Location::Pointer(self.element(whole, index)),
            Packing::Words => Words::Plain(whole),
            Packing::AtomicWords => Words::Atomic(whole),
        };
        Location::Packed(words, self.advance(Address::default(), index, size))
    }

    /// A field of the struct, or an element of the array, of type `ty` at a location.
    pub fn locate_part(&mut self, whole: Location, ty: &Type, index: Value) -> Location {
        match (whole, ty) {
            (Location::Nowhere, _) => whole,
            _ if ty.size() == 0 => Location::Nowhere,
            (Location::Pointer(pointer), _) => Location::Pointer(self.element(pointer, index)),
            (Location::Packed(words, at), Type::Array(element, _)) => {
                Location::Packed(words, self.advance(at, index, element.size()))
            }
            (Location::Packed(words, at), _) => {
                let field = self.as_word(index).expect("a field's position is a literal");
                Location::Packed(words, at.plus(ty.offset_of(field)))
            }
        }
    }

    pub fn read(&mut self, location: Location, ty: &Type) -> Value {
        match location {
            Location::Pointer(pointer) => self.load(pointer),
            Location::Packed(words, at) => self.read_words(words, at, ty),
            Location::Nowhere => self.zero(ty),
        }
    }

    /// Reads workgroup memory between two barriers, so that WGSL knows that all threads agree.
    pub fn read_uniformly(&mut self, location: Location, ty: &Type, is_atomic: bool) -> Value {
        match (location, ty.as_scalar()) {
            (Location::Pointer(pointer), Some(number)) if is_atomic => {
                let bits = self.uniform_load(pointer, &held_as(number).into());
                self.reinterpret(bits, held_as(number), number)
            }
            (Location::Pointer(pointer), _) => self.uniform_load(pointer, ty),
            (Location::Packed(Words::Plain(words) | Words::Atomic(words), at), _) => {
                self.read_words(Words::UniformLoads(words), at, ty)
            }
            _ => self.read(location, ty),
        }
    }

    pub(super) fn uniform_load(&mut self, pointer: Value, ty: &Type) -> Value {
        let ty = self.shader.ty(ty);
        let result = self.leaf(Expression::WorkGroupUniformLoadResult { ty });
        self.push(naga::Statement::WorkGroupUniformLoad { pointer, result });
        result
    }

    pub fn write(&mut self, location: Location, ty: &Type, value: Value) {
        match location {
            Location::Pointer(pointer) => self.store(pointer, value),
            Location::Packed(words, at) => self.write_words(words, at, ty, value),
            Location::Nowhere => {}
        }
    }

    /// Each of a workgroup's `threads` clears its share. wgpu would leave it all to one of them
    /// on some devices.
    pub fn clear_shared(&mut self, array: Array, thread: Value, threads: Value) {
        let Declared { packing, slot_size, .. } = self.shader.declared(array);
        let element_size = self.shader.element_type(array).size();
        let slots = match self.shader.space(array) {
            MemorySpace::Shared { len: Some(len) } => {
                self.word(len.saturating_mul(element_size).div_ceil(slot_size))
            }
            _ => self.setting(Setting::SharedSlots { element_size, slot_size }),
        };
        let is_atomic =
            matches!(array, Array::Memory(id) if self.shader.program.memories[id.index()].atomic);
        self.step_through([thread, slots, threads], |b, slot| {
            let element = b.shader.element_type(array);
            let ty = &match element.as_scalar() {
                Some(number) if is_atomic => held_as(number).into(),
                _ if packing == Packing::Native => element.clone(),
                _ => Scalar::U32.into(),
            };
            let whole = b.whole(array);
            let pointer = b.element(whole, slot);
            b.copy(None, Location::Pointer(pointer), ty);
        });
    }
}
