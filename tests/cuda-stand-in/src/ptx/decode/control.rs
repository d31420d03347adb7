//! Branches, calls, barriers and the operations of a warp.

use super::memory::REDUCTIONS;
use super::*;
use std::ops::Range;

const SHUFFLES: &[(&str, Shuffle)] = &[
    ("up", Shuffle::Up),
    ("down", Shuffle::Down),
    ("bfly", Shuffle::Butterfly),
    ("idx", Shuffle::Index),
];

const VOTES: &[(&str, Exchange)] = &[
    ("all", Exchange::All),
    ("any", Exchange::Any),
    ("uni", Exchange::Uniform),
    ("ballot", Exchange::Ballot),
];

impl<'a> Decoder<'a, '_> {
    pub(super) fn control(&mut self, name: &str) -> Parsed {
        self.flag("uni");
        let op = match (name, self.operands) {
            ("bra", [Operand::Name(label, 0)]) => {
                self.jump_to(&[label]);
                Op::Branch(0)
            }
            ("brx", [index, Operand::Name(list, 0)]) if self.flag("idx") => {
                let index = self.source(index)?;
                let labels = self.builder.scopes.iter().rev().find_map(|s| s.label_lists.get(list));
                let labels = labels.ok_or_else(|| format!("Unknown symbol '{list}'"))?.clone();
                self.jump_to(&labels);
                Op::Switch { index, targets: vec![0; labels.len()] }
            }
            ("call", [Operand::List(results), function, rest @ ..]) => {
                self.call(results, function, rest)?
            }
            ("call", [function, rest @ ..]) => self.call(&[], function, rest)?,
            ("ret", []) if !self.builder.in_kernel => Op::Return,
            ("ret" | "exit", []) => Op::Exit,
            ("trap" | "brkpt", []) => Op::Trap,
            ("nanosleep", [time]) => return self.take_type().and(self.source(time)).map(drop),
            ("bar", [members]) if self.flag("warp") && self.flag("sync") => {
                let (kind, members) = (Exchange::Sync, self.source(members)?);
                Op::Collective(Collective {
                    kind,
                    members,
                    operands: [ZERO; 3],
                    targets: [SINK; 2],
                })
            }
            ("bar" | "barrier", _) => self.barrier()?,
            ("activemask", [target]) => {
                let target = self.take_type().and(self.target(target))?;
                Op::Compute(Box::new(move |rows, mask| {
                    lanes(mask).for_each(|lane| rows[target][lane] = mask.into());
                }))
            }
            _ => return mismatch(),
        };
        self.emit(op);
        Ok(())
    }

    /// Asks for the targets of the next instruction to be filled in.
    fn jump_to(&mut self, labels: &[&'a str]) {
        let at = self.builder.program.code.len();
        let jumps = labels.iter().enumerate().map(|(which, &label)| (at, which, label));
        self.builder.scope().jumps.extend(jumps);
    }

    fn call(
        &mut self,
        results: &[Operand<'a>],
        function: &Operand<'a>,
        rest: &[Operand<'a>],
    ) -> Parsed<Op> {
        let arguments =
            if let [Operand::List(arguments), ..] = rest { &arguments[..] } else { &[] };
        // Only a call through a pointer ends with a prototype.
        self.builder.function.calls_pointers |= matches!(rest.last(), Some(Operand::Name(..)));
        let (arguments, results) = (self.slots(arguments)?, self.slots(results)?);
        Ok(Op::Call(Box::new(Call { function: self.source(function)?, arguments, results })))
    }

    fn slots(&mut self, operands: &[Operand<'a>]) -> Parsed<Vec<Range<usize>>> {
        let slot = |operand: &Operand<'a>| {
            let Operand::Name(name, 0) = operand else { return mismatch() };
            match self.builder.look_up(name)? {
                Symbol::Variable { address: Address { base: FRAME, offset, .. }, size } => {
                    Ok(offset as usize..offset as usize + size)
                }
                _ => mismatch(),
            }
        };
        operands.iter().map(slot).collect()
    }

    fn barrier(&mut self) -> Parsed<Op> {
        self.modifiers.retain(|word| !matches!(*word, "cta" | "aligned"));
        let reduces = self.demand(&[("sync", false), ("red", true)])?;
        let (target, tally, predicate, rest) = match self.operands {
            [target, rest @ .., predicate] if reduces => {
                self.take_type()?;
                let tally = self.demand(&[
                    ("popc", Tally::Count),
                    ("and", Tally::All),
                    ("or", Tally::Any),
                ])?;
                (self.target(target)?, tally, self.source(predicate)?, rest)
            }
            rest => (SINK, Tally::Count, ZERO, rest),
        };
        let (id, threads) = match rest {
            [id] => (self.source(id)?, None),
            _ => self.sources(rest).map(|[id, threads]| (id, Some(threads)))?,
        };
        Ok(Op::Barrier(Barrier { id, threads, tally, predicate, target }))
    }

    pub(super) fn collective(&mut self, name: &str) -> Parsed {
        self.demand(&[("sync", ())])?;
        let ty = self.take_type()?;
        let kind = match name {
            "shfl" => Exchange::Shuffle(self.demand(SHUFFLES)?),
            "vote" => self.demand(VOTES)?,
            "match" => {
                self.demand(&[("any", Exchange::MatchAny(ty)), ("all", Exchange::MatchAll(ty))])?
            }
            _ => Exchange::Reduce(self.demand(REDUCTIONS)?, ty),
        };
        let [targets, operands @ .., members] = self.operands else { return mismatch() };
        let operands = match kind {
            Exchange::Shuffle(_) => self.sources(operands)?,
            _ => self.sources(operands).map(|[value]| [value, ZERO, ZERO])?,
        };
        let (members, targets) = (self.source(members)?, self.target_pair(targets)?);
        self.emit(Op::Collective(Collective { kind, members, operands, targets }));
        Ok(())
    }
}
