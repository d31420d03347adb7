//! How `verify` calls rustc's build of a kernel, whose types only generated code knows.

use super::values::Values;
use crate::element::{Element, decode_at};
use crate::{AtomicF32, AtomicF64, Thread, backend::Cancellation};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};
use twinkernel_ir::interpreter::{Shape, ThreadId};
use twinkernel_ir::{Program, Type};

/// Takes the arguments from the call, runs the plain function for each item or thread, and hands
/// back what that wrote.
pub type PlainFunction = fn(&mut PlainCall<'_>);

pub(super) type Normalizer = fn(&mut Values);

pub struct PlainCall<'a> {
    uniform_types: Type,
    uniforms: &'a [u8],
    slices: &'a [Values],
    work: Work<'a>,
    cancellation: &'a Cancellation,
    pub(super) results: PlainResults,
}

pub(super) enum Work<'a> {
    /// One column for each item parameter.
    Items(&'a [Values]),
    Threads(Shape),
    /// Only the normalizers are wanted.
    Nothing,
}

pub(crate) struct PlainResults {
    /// A map's results, or the slices that a grid writes. They must have their sizes beforehand.
    pub outputs: Vec<Values>,
    pub normalizers: Vec<Normalizer>,
    /// Why each item or thread that gave no result did not.
    pub failures: BTreeMap<usize, String>,
}

/// The parameters of one item.
pub struct PlainItem<'a> {
    columns: &'a [Values],
    index: usize,
}

impl PlainItem<'_> {
    pub fn get<T: Element>(&self, parameter: usize) -> T {
        T::decode(self.columns[parameter].get(self.index))
    }
}

impl<'a> PlainCall<'a> {
    pub(super) fn new(
        program: &Program,
        uniforms: &'a [u8],
        slices: &'a [Values],
        work: Work<'a>,
        outputs: Vec<Values>,
        cancellation: &'a Cancellation,
    ) -> Self {
        let uniform_types = program.uniforms_type();
        let results = PlainResults { outputs, normalizers: Vec::new(), failures: BTreeMap::new() };
        Self { uniform_types, uniforms, slices, work, cancellation, results }
    }

    pub fn uniform<T: Element>(&self, index: u32) -> T {
        decode_at(self.uniforms, self.uniform_types.offset_of(index) as usize)
    }

    pub fn slice<T: Element>(&self, index: usize) -> Vec<T> {
        let values = &self.slices[index];
        (0..values.len).map(|element| T::decode(values.get(element))).collect()
    }

    pub fn atomics<A: HostAtomic>(&self, index: usize) -> Vec<A> {
        self.slice::<A::Value>(index).into_iter().map(A::from).collect()
    }

    pub fn each_item<Out: Element>(&mut self, function: &dyn Fn(&PlainItem<'_>) -> Out) {
        let Work::Items(columns) = self.work else { return };
        self.results.normalizers.push(Values::normalize::<Out>);
        for index in (0..columns[0].len).take_while(|_| !self.cancellation.is_cancelled()) {
            let PlainResults { outputs, failures, .. } = &mut self.results;
            match catch(|| function(&PlainItem { columns, index })) {
                Ok(value) if Out::fits(value) => Out::encode(value, outputs[0].get_mut(index)),
                failure => failures.extend([(index, failure.err().unwrap_or(TOO_WIDE.into()))]),
            }
        }
    }

    pub fn each_thread(&mut self, function: &mut dyn FnMut(Thread)) {
        let Work::Threads(shape) = self.work else { return };
        let groups = (0..shape.group_count().iter().product())
            .take_while(|_| !self.cancellation.is_cancelled());
        let locals = 0..shape.workgroup.iter().product();
        let threads =
            groups.flat_map(|group| locals.clone().map(move |local| ThreadId { group, local }));
        for id in threads.filter(|id| shape.is_in_grid(*id)) {
            let thread = Thread::new(shape.global_id(id), shape.size, shape.workgroup);
            if let Err(reason) = catch(|| function(thread)) {
                self.results.failures.insert(thread.index(), reason);
                return;
            }
        }
    }

    /// Hands back the next slice that the kernel may write.
    pub fn written<T: Element>(&mut self, values: &[T]) {
        let PlainResults { outputs, normalizers, failures } = &mut self.results;
        for (index, value) in values.iter().enumerate() {
            T::encode(*value, outputs[normalizers.len()].get_mut(index));
        }
        if !values.iter().all(|value| T::fits(*value)) {
            failures.entry(0).or_insert(TOO_WIDE.into());
        }
        normalizers.push(Values::normalize::<T>);
    }

    pub fn written_atomics<A: HostAtomic>(&mut self, values: Vec<A>) {
        self.written(&values.into_iter().map(A::into_value).collect::<Vec<_>>());
    }
}

const TOO_WIDE: &str = "a `usize` or an `isize` that does not fit 32 bits";

fn catch<T>(function: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(function)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        format!("a panic: {}", text.or(payload.downcast_ref().copied()).unwrap_or_default())
    })
}

/// An atomic that a kernel can take a slice of.
pub trait HostAtomic: From<Self::Value> {
    type Value: Element;

    fn into_value(self) -> Self::Value;
}

macro_rules! host_atomics {
    ($($atomic:ty: $value:ty),+) => {$(
        impl HostAtomic for $atomic {
            type Value = $value;

            fn into_value(self) -> $value {
                self.into_inner()
            }
        }
    )+};
}

host_atomics!(AtomicU32: u32, AtomicI32: i32, AtomicU64: u64, AtomicI64: i64, AtomicF32: f32, AtomicF64: f64);
