//! Keeps a fault that will be taken back from writing the records of its message.
//!
//! Only the lowest thread's records are kept, and it writes them at once. They would push out those of
//! the fault that is reported. So threads count their barriers, and a survivor tells at which it stopped.

use crate::analysis::{Effects, PanicBranch, record_words, writes_panic_records};
use crate::builder::Builder;
use crate::edit::walk_mut;
use twinkernel_ir::{
    AtomicOp, BinaryOp, Comparison, Initial, MemoryId, MemorySpace, Operand, Operation, Place,
    Private, PrivateId, Program, Root, Scalar, SiteId, Statement, UnaryOp,
};

pub struct Hush {
    /// The barriers that this thread has come to.
    barriers: Place,
    /// In shared memory, the complement of the fewest that any thread had come to when it stopped.
    earliest: Place,
}

impl Hush {
    /// Rewrites the panics that need it. `None` if there is none.
    pub fn new(program: &mut Program, effects: &[Effects], group_flag: MemoryId) -> Option<Self> {
        if record_words(program) == 0 {
            return None;
        }
        let this = Self {
            barriers: Root::Private(PrivateId::new(program.privates.len())).into(),
            earliest: Root::Element { memory: group_flag, index: 1u32.into(), site: SiteId(0) }
                .into(),
        };
        let (original, mut is_needed) = (program.clone(), false);
        for function in &mut program.functions {
            Builder::rewrite(function, |b, mut body| {
                walk_mut(&mut body, &mut |statement| {
                    let Some(site) = reliant_panic(&original, effects, statement) else { return };
                    for panic in statement.blocks_mut().filter(|side| !side.is_empty()) {
                        panic.splice(..0, b.nested(|b| this.stop_if_late(b, site)));
                    }
                    is_needed = true;
                });
                b.extend(body);
            });
        }
        is_needed.then(|| {
            let (name, ty) = ("barriers".into(), Scalar::U32.into());
            program.privates.push(Private { name, ty, initial: Initial::Zeros, is_output: false });
            program.memories[group_flag.index()].space = MemorySpace::Shared { len: Some(2) };
            this
        })
    }

    fn stop_if_late(&self, b: &mut Builder, site: SiteId) {
        let earliest =
            b.emit(Operation::Atomic(AtomicOp::Load, self.earliest.clone()), Scalar::U32);
        let own = self.complement(b);
        let is_first = b.compare(Comparison::LessOrEqual, earliest, own);
        b.push(Statement::check(is_first, site));
    }

    pub fn before_barrier(&self, b: &mut Builder, has_stopped: Operand) {
        b.when(has_stopped, |b| {
            let own = self.complement(b);
            b.push(Statement::Run(Operation::Atomic(AtomicOp::Max(own), self.earliest.clone())));
        });
        let before = b.load(&self.barriers, Scalar::U32.into());
        let now = b.binary(BinaryOp::Add, before, 1u32.into());
        b.store(&self.barriers, now);
    }

    fn complement(&self, b: &mut Builder) -> Operand {
        let barriers = b.load(&self.barriers, Scalar::U32.into());
        b.emit(Operation::Unary(UnaryOp::Not, barriers), Scalar::U32)
    }
}

/// The site of a branch that writes records, and then can only end in a reliant fault.
fn reliant_panic(program: &Program, effects: &[Effects], statement: &Statement) -> Option<SiteId> {
    let (&Statement::Check { site, .. }, before) = PanicBranch::of(statement)?.body.split_last()?
    else {
        return None;
    };
    let only_explains = writes_panic_records(program, before)
        && !Effects::of_block(program, effects, before).prints;
    (program.is_reliant(site) && only_explains).then_some(site)
}
