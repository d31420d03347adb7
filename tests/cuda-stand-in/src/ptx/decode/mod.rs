//! Turns one statement into instructions.
//!
//! Each decoder takes the modifiers that it understands, and any that is left is an error.

mod bits;
mod compare;
mod control;
mod convert;
mod float;
mod integer;
mod lanewise;
mod memory;

use super::builder::{Builder, Symbol};
use super::tokens::Literal;
use super::*;
use lanewise::{Lanewise, over_lanes};

pub enum Operand<'a> {
    /// With what is added to it.
    Name(&'a str, u64),
    Not(&'a str),
    Pair(&'a str, &'a str),
    Literal(Literal),
    Memory(Option<&'a str>, u64),
    List(Vec<Operand<'a>>),
}

pub struct Statement<'a> {
    pub opcode: &'a str,
    pub guard: Option<(&'a str, bool)>,
    pub operands: Vec<Operand<'a>>,
    pub line: u32,
}

impl<'a> Statement<'a> {
    pub fn decode(&self, builder: &mut Builder<'a>) -> Parsed {
        let mut words = self.opcode.split('.');
        let name = words.next().unwrap_or_default();
        let (modifiers, operands, line) = (words.collect(), &self.operands[..], self.line);
        let mut decoder = Decoder { builder, modifiers, operands, line, guard: None, ty: None };
        decoder.decode(name, self.guard).map_err(|why| format!("{why} in '{}'", self.opcode))
    }
}

struct Decoder<'a, 'b> {
    builder: &'b mut Builder<'a>,
    modifiers: Vec<&'a str>,
    operands: &'b [Operand<'a>],
    line: u32,
    guard: Option<(Reg, bool)>,
    /// The type that was taken last, which is that of any float literal.
    ty: Option<Type>,
}

fn unknown<T>() -> Parsed<T> {
    Err("Unknown instruction".into())
}

fn mismatch<T>() -> Parsed<T> {
    Err("Arguments mismatch".into())
}

impl<'a, 'b> Decoder<'a, 'b> {
    fn decode(&mut self, name: &str, guard: Option<(&'a str, bool)>) -> Parsed {
        if let Some((predicate, wanted)) = guard {
            self.guard = Some((self.register(predicate)?, wanted));
        }
        match name {
            "mov" => self.mov(),
            "cvt" => self.convert(),
            "setp" | "set" | "selp" | "slct" | "testp" => self.compare(name),
            "ld" | "ldu" | "st" | "atom" | "red" | "cvta" | "isspacep" | "membar" | "fence"
            | "prefetch" => self.memory(name),
            "bra" | "brx" | "call" | "ret" | "exit" | "trap" | "brkpt" | "nanosleep" | "bar"
            | "barrier" | "activemask" => self.control(name),
            "shfl" | "vote" | "match" | "redux" => self.collective(name),
            "and" | "or" | "xor" | "not" | "cnot" | "lop3" | "shl" | "shr" | "shf" | "bfe"
            | "bfi" | "bfind" | "prmt" | "brev" | "clz" | "popc" | "bmsk" | "szext" => {
                self.bits(name)
            }
            _ => match self.take_type().or_else(|_| unknown())? {
                ty if ty.is_float() => self.float(name, ty),
                ty => self.integer(name, ty),
            },
        }?;
        self.modifiers.first().map_or(Ok(()), |word| Err(format!("Unknown modifier '.{word}'")))
    }

    /// Takes the first modifier that `meaning` knows.
    fn take<T>(&mut self, meaning: impl Fn(&str) -> Option<T>) -> Option<T> {
        let at = self.modifiers.iter().position(|word| meaning(word).is_some())?;
        meaning(self.modifiers.remove(at))
    }

    fn flag(&mut self, name: &str) -> bool {
        self.choose(&[(name, ())]).is_some()
    }

    fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        self.take(|word| choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1))
    }

    fn demand<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        self.choose(choices).ok_or_else(|| "Missing or unknown modifier".into())
    }

    fn take_type(&mut self) -> Parsed<Type> {
        self.ty = self.take(Type::named);
        self.ty.ok_or_else(|| "Missing or unknown type".into())
    }

    fn register(&mut self, name: &'a str) -> Parsed<Reg> {
        match name {
            "_" => Ok(SINK),
            _ => match self.builder.look_up(name)? {
                Symbol::Register(row) => Ok(row),
                _ => mismatch(),
            },
        }
    }

    fn target(&mut self, operand: &Operand<'a>) -> Parsed<Reg> {
        match operand {
            Operand::Name(name, 0) => self.register(name),
            _ => mismatch(),
        }
    }

    /// A target, and the predicate that may follow it after a bar.
    fn target_pair(&mut self, operand: &Operand<'a>) -> Parsed<[Reg; 2]> {
        match operand {
            Operand::Pair(first, second) => Ok([self.register(first)?, self.register(second)?]),
            _ => Ok([self.target(operand)?, SINK]),
        }
    }

    fn source(&mut self, operand: &Operand<'a>) -> Parsed<Reg> {
        let (base, offset) = match *operand {
            Operand::Literal(literal) => (ZERO, literal.bits(self.ty)),
            Operand::Name(name, offset) => match self.builder.look_up(name)? {
                Symbol::Register(row) => (row, offset),
                Symbol::Function(index) => (ZERO, FIRST_FUNCTION + index as u64),
                Symbol::Variable { address, .. } => {
                    (address.base, address.offset.wrapping_add(offset))
                }
            },
            Operand::Not(name) => {
                let (predicate, row) = (self.register(name)?, self.builder.new_row());
                self.compute(row, [predicate], |[p]| !p);
                return Ok(row);
            }
            _ => return mismatch(),
        };
        Ok(match (base, offset) {
            (ZERO, _) => self.builder.constant(offset),
            (_, 0) => base,
            _ => {
                let row = self.builder.new_row();
                self.compute(row, [base], move |[base]| base.wrapping_add(offset));
                row
            }
        })
    }

    fn sources<const N: usize>(&mut self, operands: &[Operand<'a>]) -> Parsed<[Reg; N]> {
        if operands.len() != N {
            return mismatch();
        }
        let mut rows = [ZERO; N];
        for (row, operand) in rows.iter_mut().zip(operands) {
            *row = self.source(operand)?;
        }
        Ok(rows)
    }

    /// The operands of an instruction that has a target and then `N` sources.
    fn signature<const N: usize>(&mut self) -> Parsed<(Reg, [Reg; N])> {
        let [target, sources @ ..] = self.operands else { return mismatch() };
        Ok((self.target(target)?, self.sources(sources)?))
    }

    fn emit(&mut self, op: Op) {
        self.builder.program.code.push(Instruction { op, guard: self.guard, line: self.line });
    }

    fn compute<const N: usize>(
        &mut self,
        target: Reg,
        sources: [Reg; N],
        function: impl Lanewise<N>,
    ) {
        self.emit(Op::Compute(over_lanes(target, sources, function)));
    }

    fn copy(&mut self, target: Reg, source: Reg) {
        self.compute(target, [source], |[value]| value);
    }

    /// Decodes an instruction that is `function` of its sources.
    fn map<const N: usize>(&mut self, function: impl Lanewise<N>) -> Parsed {
        let (target, sources) = self.signature()?;
        self.compute(target, sources, function);
        Ok(())
    }
}
