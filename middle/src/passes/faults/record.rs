//! Turns each check into code that notes why the thread stops, and leaves.

use super::hush::Hush;
use crate::analysis::{Effects, has_reliant_checks};
use crate::builder::Builder;
use crate::edit::contains;
use std::collections::HashMap;
use twinkernel_ir::shader::Stop;
use twinkernel_ir::{
    AtomicOp, Block, Comparison, Initial, Label, Memory, MemoryId, MemorySpace, Operand, Operation,
    Place, Private, PrivateId, Program, Root, Scalar, SiteId, Statement, walk,
};

/// How a thread tells why it stopped.
pub struct Faults {
    /// A `U32`. When the entry returns, it is a position in `stops` counted from 1, or else 0.
    pub variable: PrivateId,
    pub stops: Vec<Stop>,
    /// `U32`s, of which the first ones then have the values of the failed check.
    pub values: Vec<PrivateId>,
}

impl Faults {
    /// A thread that gives up a loop writes no notes, which would push out those of the fault.
    pub fn codes_without_notes(&self) -> impl Iterator<Item = u32> {
        (1..).zip(&self.stops).filter(|(_, stop)| matches!(stop, Stop::Endless(_))).map(|it| it.0)
    }
}

/// Where a thread goes when it stops.
#[derive(Clone, Copy)]
pub enum Exit {
    Return,
    Break(Label),
    /// It is at the end of the guarded code already.
    Nowhere,
}

pub struct Recorder<'a> {
    effects: &'a [Effects],
    faults: Faults,
    codes: HashMap<Stop, u32>,
    /// A shared word that is set once some thread has stopped. Only watched loops and reliant
    /// checks need it.
    group_flag: Option<MemoryId>,
    /// The codes from 1 to this are those of the reliant checks.
    pub reliant_codes: u32,
    pub hush: Option<Hush>,
}

impl<'a> Recorder<'a> {
    pub fn new(program: &mut Program, effects: &'a [Effects]) -> Self {
        let mut most_values = 0;
        for function in &program.functions {
            walk(&function.body, &mut |statement| {
                if let Statement::Check { values, .. } = statement {
                    most_values = most_values.max(values.len());
                }
            });
        }
        let mut add_word = |name: String| {
            let ty = Scalar::U32.into();
            program.privates.push(Private { name, ty, initial: Initial::Zeros, is_output: false });
            PrivateId::new(program.privates.len() - 1)
        };
        let variable = add_word("fault".into());
        let values =
            (0..most_values).map(|index| add_word(format!("fault_value{index}"))).collect();
        let polls = |s: &Statement| matches!(s, Statement::Let(_, Operation::GroupFaulted(_)));
        let is_watched = program.functions.iter().any(|function| contains(&function.body, &polls));
        let group_flag = (is_watched || has_reliant_checks(program)).then(|| {
            program.memories.push(Memory {
                name: "group_faulted".into(),
                element: Scalar::U32.into(),
                space: MemorySpace::Shared { len: Some(1) },
                atomic: true,
            });
            MemoryId::new(program.memories.len() - 1)
        });
        let hush = group_flag.and_then(|flag| Hush::new(program, effects, flag));
        let faults = Faults { variable, stops: Vec::new(), values };
        let mut this =
            Self { effects, faults, codes: HashMap::new(), group_flag, reliant_codes: 0, hush };
        for function in &program.functions {
            walk(&function.body, &mut |statement| match *statement {
                Statement::Check { site, .. } if program.is_reliant(site) => {
                    this.code(Stop::Check(site));
                }
                _ => {}
            });
        }
        Self { reliant_codes: this.faults.stops.len() as u32, ..this }
    }

    pub fn finish(self) -> Faults {
        self.faults
    }

    /// Rewrites code that only running threads enter.
    pub fn block(&mut self, b: &mut Builder, block: Block, exit: Exit) {
        b.expand(block, &mut |b, statement| match statement {
            Statement::Check { condition, site, values } => {
                let fails = b.not(condition);
                self.stop_if(b, fails, Stop::Check(site), &values, exit);
            }
            Statement::Abandon { condition, site } => {
                self.stop_if(b, condition, Stop::Endless(site), &[], exit);
            }
            Statement::Let(result, Operation::GroupFaulted(site)) => {
                let flag = self.group_flag(site).expect("a program that polls has the flag");
                let word = b.emit(Operation::Atomic(AtomicOp::Load, flag), Scalar::U32);
                b.push(Statement::Let(result, is_set(word)));
            }
            _ if self.calls_faulting(&statement) => {
                b.push(statement);
                let has_stopped = self.has_stopped(b);
                b.when(has_stopped, |b| leave(b, exit));
            }
            _ => b.push(statement),
        });
    }

    fn calls_faulting(&self, statement: &Statement) -> bool {
        statement.callee().is_some_and(|callee| self.effects[callee.index()].faults)
    }

    fn stop_if(
        &mut self,
        b: &mut Builder,
        condition: Operand,
        stop: Stop,
        values: &[Operand],
        exit: Exit,
    ) {
        b.when(condition, |b| {
            self.keep_values(b, values);
            b.store(&self.variable(), self.code(stop));
            leave(b, exit);
        });
    }

    pub fn keep_values(&self, b: &mut Builder, values: &[Operand]) {
        for (variable, value) in self.faults.values.iter().zip(values) {
            b.store(&Root::Private(*variable).into(), *value);
        }
    }

    /// What a thread that stops for this reason stores.
    pub fn code(&mut self, stop: Stop) -> Operand {
        let stops = &mut self.faults.stops;
        Operand::from(*self.codes.entry(stop).or_insert_with(|| {
            stops.push(stop);
            stops.len() as u32
        }))
    }

    pub fn variable(&self) -> Place {
        Root::Private(self.faults.variable).into()
    }

    pub fn has_stopped(&self, b: &mut Builder) -> Operand {
        let code = b.load(&self.variable(), Scalar::U32.into());
        b.emit(is_set(code), Scalar::Bool)
    }

    pub fn group_flag(&self, site: SiteId) -> Option<Place> {
        self.group_flag.map(|memory| Root::Element { memory, index: 0u32.into(), site }.into())
    }
}

pub fn is_set(word: Operand) -> Operation {
    Operation::Compare(Comparison::NotEqual, word, 0u32.into())
}

fn leave(b: &mut Builder, exit: Exit) {
    match exit {
        Exit::Return => b.return_zero(),
        Exit::Break(label) => b.push(Statement::Break(label)),
        Exit::Nowhere => {}
    }
}
