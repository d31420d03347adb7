//! The program with its analyses, and the functions that have been generated from it so far.

use super::cost::Cost;
use super::syntax::{INLINE, Shape, byte_string, list, type_name, zero};
use super::writer::{Role, Writer};
use std::collections::HashMap;
use std::fmt::Write;
use twinkernel_ir::{
    FunctionId, KernelForm, MemorySpace, Operation, Program, Statement, Type, walk,
};
use twinkernel_middle::analysis::{Divergence, Effects, Scopes, Uniformity};

/// A function is inlined everywhere if its copies add no more lines than this.
const MOST_COPIED_LINES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Scalar,
    Lanes,
}

pub struct Unit<'a> {
    pub program: &'a Program,
    pub effects: Vec<Effects>,
    pub scopes: Vec<Scopes>,
    pub uniformity: Uniformity,
    /// The struct of all uniforms.
    pub uniforms: Type,
    /// Whole workgroups run, also past the edge of the grid.
    pub is_padded: bool,
    calls: Vec<usize>,
}

#[derive(Default)]
pub struct Functions {
    pub scalar_text: String,
    pub lanes_text: String,
    /// What each call adds to its caller.
    costs: HashMap<(FunctionId, Mode), Cost>,
}

impl<'a> Unit<'a> {
    pub fn new(program: &'a Program, is_padded: bool) -> Self {
        let mut calls = vec![0; program.functions.len()];
        for function in &program.functions {
            walk(&function.body, &mut |statement| {
                if let Statement::Let(_, Operation::Call(callee, _))
                | Statement::Run(Operation::Call(callee, _)) = statement
                {
                    calls[callee.index()] += 1;
                }
            });
        }
        Self {
            program,
            effects: effects(program, is_padded),
            scopes: program.functions.iter().map(Scopes::of).collect(),
            uniformity: Uniformity::of(program),
            uniforms: Type::Struct(program.uniforms.iter().map(|u| u.ty.clone()).collect()),
            is_padded,
            calls,
        }
    }

    pub fn entry(&self) -> FunctionId {
        FunctionId::new(self.program.functions.len() - 1)
    }

    pub fn is_grid(&self) -> bool {
        matches!(self.program.form, KernelForm::Grid { .. })
    }

    pub fn shape(&self, mode: Mode, divergence: impl FnOnce(&Uniformity) -> Divergence) -> Shape {
        let varies = mode == Mode::Lanes && divergence(&self.uniformity) == Divergence::Thread;
        if varies { Shape::Varying } else { Shape::Uniform }
    }

    /// Whether lanes that fail a check stop while the others go on. Otherwise a function gives
    /// `Err(site)`, and a map's lanes leave it to scalar code to say which item that was.
    pub fn retires_lanes(&self, mode: Mode) -> bool {
        mode == Mode::Lanes && self.is_grid()
    }

    pub fn takes_thread(&self, function: FunctionId, mode: Mode) -> bool {
        let effects = self.effects[function.index()];
        effects.reads_thread || (effects.faults && self.retires_lanes(mode))
    }

    /// The constants, and `_Env`, which holds the uniforms and the memories.
    pub fn environment(&self) -> String {
        let mut fields = vec![(
            "u".to_owned(),
            format!("Memory<'a,Table,{}>", self.uniforms.size()),
            "_u".to_owned(),
        )];
        for (index, uniform) in self.program.uniforms.iter().enumerate() {
            if let Some(scalar) = uniform.ty.as_scalar().filter(|scalar| scalar.size() > 1) {
                let (name, offset) = (scalar.name(), self.uniforms.offset_of(index as u32));
                let load = format!("_u.across::<{name}>({offset}).load(0)");
                fields.push((format!("u{index}"), name.to_owned(), load));
            }
        }
        for (index, memory) in self.program.memories.iter().enumerate() {
            let access = match memory.space {
                MemorySpace::Table => "Table",
                MemorySpace::Writable => "Racy",
                MemorySpace::Shared { .. } => "Private",
            };
            let view = match memory.space {
                MemorySpace::Shared { len: Some(len) } => {
                    format!("_b.memory({index}).first({len})")
                }
                _ => format!("_b.memory({index})"),
            };
            let ty = format!("Memory<'a,{access},{}>", memory.element.size());
            fields.push((format!("m{index}"), ty, view));
        }
        let mut text = format!(
            "struct _Env<'a>{{{}}}\n{INLINE} fn _bind<'a>(_b:&Bindings<'a>)->_Env<'a>{{\
             let _u:{}=_b.uniforms();_Env{{{}}}}}\n",
            list(fields.iter().map(|(name, ty, _)| format!("{name}:{ty}"))),
            fields[0].1,
            list(fields.iter().map(|(name, _, value)| format!("{name}:{value}"))),
        );
        for (index, constant) in self.program.constants.iter().enumerate() {
            let (size, bytes) = (constant.ty.size(), byte_string(constant));
            let _ = writeln!(text, "const _C{index}:&[u8;{size}]={bytes};");
        }
        text
    }
}

/// Where threads meet, an open loop asks its workgroup whether to stop, and stops as a fault does.
fn effects(program: &Program, is_padded: bool) -> Vec<Effects> {
    let mut all = Vec::with_capacity(program.functions.len());
    for function in &program.functions {
        let mut effects = Effects::default();
        walk(&function.body, &mut |statement| {
            effects.add(program, &all, statement);
            if is_padded && matches!(statement, Statement::Loop { .. }) {
                (effects.faults, effects.reads_thread) = (true, true);
            }
        });
        all.push(effects);
    }
    all
}

impl Functions {
    pub fn name(function: FunctionId, mode: Mode) -> String {
        format!("_{}{}", if mode == Mode::Lanes { "lanes" } else { "scalar" }, function.0)
    }

    /// Generates a function unless that is done.
    pub fn require(&mut self, unit: &Unit<'_>, id: FunctionId, mode: Mode) -> Cost {
        if let Some(&cost) = self.costs.get(&(id, mode)) {
            return cost;
        }
        let function = &unit.program.functions[id.index()];
        let mut writer = Writer::new(unit, self, id, mode, Role::Function);
        let parameters = writer.parameters();
        let shape = unit.shape(mode, |uniformity| uniformity.result(id));
        let unit_type = Type::Struct([].into());
        let result = function.result.as_ref().unwrap_or(&unit_type);
        writer.line(format_args!("let mut _r={};", zero(result, shape)));
        writer.reserve(result, shape);
        writer.open_root();
        writer.block(&function.body);
        writer.close_root();
        let (body, mut cost) = writer.finish();

        let result = type_name(result, shape);
        let (result, tail) = match (unit.effects[id.index()].faults, unit.retires_lanes(mode)) {
            (false, _) => (result, "_r"),
            (true, false) => (format!("Result<{result},u32>"), "Ok(_r)"),
            (true, true) => (format!("({result},Mask<L>)"), "(_r,_m)"),
        };
        let copies = unit.calls[id.index()].saturating_sub(1);
        let is_inlined = !function.cold && cost.lines * copies <= MOST_COPIED_LINES;
        let name = Self::name(id, mode);
        let thread = if unit.takes_thread(id, mode) { "_t:Thread<'_>," } else { "" };
        let parameters = format!("_e:&_Env<'_>,{thread}{parameters}");
        let _ = match mode {
            Mode::Scalar => {
                let attribute = match (is_inlined, function.cold) {
                    (true, _) => INLINE,
                    (false, true) => "#[cold]#[inline(never)]",
                    (false, false) => "",
                };
                writeln!(
                    self.scalar_text,
                    "{attribute} fn {name}({parameters})->{result}{{{body}{tail}}}"
                )
            }
            Mode::Lanes => {
                // The closure becomes a function of its own that has the level's instructions.
                let body = match is_inlined {
                    true => format!("{body}{tail}"),
                    false => format!("_l.vectorize(#[inline(always)] move||{{{body}{tail}}})"),
                };
                let header = format!("{name}<L:Simd>(_l:L,mut _m:Mask<L>,{parameters})->{result}");
                writeln!(self.lanes_text, "{INLINE} fn {header}{{{body}}}")
            }
        };
        let mut later = cost;
        if !is_inlined {
            // Only the first call pays for building it.
            (later.lines, later.bytes) = (1, cost.bytes);
        }
        if function.cold {
            (cost.time, later.time) = (0.0, 0.0);
        }
        self.costs.insert((id, mode), later);
        cost
    }
}
