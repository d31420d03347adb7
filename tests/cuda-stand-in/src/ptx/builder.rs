//! The names in scope, and the program so far.

use super::*;
use crate::bytes::Bytes;
use crate::driver::module::{MAX_CONSTANT, MAX_SHARED};
use std::collections::{BTreeSet, HashMap};

/// Every frame starts at a multiple of this.
pub const FRAME_ALIGNMENT: usize = 32;
const RECURSION_ROOM: usize = 16 << 10;

#[derive(Clone, Copy)]
pub enum Symbol {
    Register(Reg),
    Variable { address: Address, size: usize },
    Function(usize),
}

#[derive(Default)]
pub struct Scope<'a> {
    symbols: HashMap<&'a str, Symbol>,
    /// Declarations such as `%r<9>`, whose registers get rows only when they are used.
    pub families: HashMap<&'a str, usize>,
    pub labels: HashMap<&'a str, usize>,
    pub label_lists: HashMap<&'a str, Vec<&'a str>>,
    /// Each branch that waits for a label: its instruction, which of its targets, and the name.
    pub jumps: Vec<(usize, usize, &'a str)>,
    frame_start: usize,
}

pub struct SharedVariable {
    pub row: Reg,
    pub alignment: usize,
    /// The launch gives the size of one that has none.
    pub size: Option<usize>,
}

#[derive(Default)]
pub struct Builder<'a> {
    pub program: Program,
    pub scopes: Vec<Scope<'a>>,
    /// The function whose body is being read.
    pub function: Function,
    pub in_kernel: bool,
    pub shared: Vec<SharedVariable>,
    pub constant_bank: Vec<u8>,
    frame_end: usize,
    constants: HashMap<u64, Reg>,
}

impl<'a> Builder<'a> {
    pub fn new() -> Self {
        let program = Program { rows: FIXED_ROWS, ..Program::default() };
        let (scopes, constants) = (vec![Scope::default()], [(0, ZERO)].into());
        Self { program, scopes, constants, ..Self::default() }
    }

    pub fn new_row(&mut self) -> Reg {
        self.program.rows += 1;
        self.program.rows - 1
    }

    pub fn constant(&mut self, value: u64) -> Reg {
        self.constants.get(&value).copied().unwrap_or_else(|| {
            let row = self.new_row();
            self.constants.insert(value, row);
            self.program.constants.push((row, value));
            row
        })
    }

    pub fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("the module's scope is never closed")
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(Scope { frame_start: self.frame_end, ..Scope::default() });
    }

    pub fn close_scope(&mut self) -> Parsed {
        let scope = self.scopes.pop().expect("a scope is open");
        self.frame_end = scope.frame_start;
        for jump @ (at, which, name) in scope.jumps {
            match (scope.labels.get(name), &mut self.program.code[at].op) {
                (Some(&label), Op::Branch(target)) => *target = label,
                (Some(&label), Op::Switch { targets, .. }) => targets[which] = label,
                _ if self.scopes.len() > 1 => self.scope().jumps.push(jump),
                _ => return Err(format!("Unknown label '{name}'")),
            }
        }
        Ok(())
    }

    pub fn declare(&mut self, name: &'a str, symbol: Symbol) {
        self.scope().symbols.insert(name, symbol);
    }

    /// The index of a function, which may have been declared before.
    pub fn declare_function(&mut self, name: &'a str) -> usize {
        if let Some(&Symbol::Function(index)) = self.scopes[0].symbols.get(name) {
            return index;
        }
        let index = self.program.functions.len();
        self.program.functions.push(Function { name: name.into(), ..Function::default() });
        self.scopes[0].symbols.insert(name, Symbol::Function(index));
        index
    }

    /// Gives a variable its place in the frame, until its scope closes.
    pub fn declare_local(&mut self, name: &'a str, size: usize, alignment: usize) -> usize {
        let start = self.frame_end.next_multiple_of(alignment);
        self.frame_end = start + size;
        self.function.frame_size = self.function.frame_size.max(self.frame_end);
        let address = Address { space: Space::Local, base: FRAME, offset: start as u64 };
        self.declare(name, Symbol::Variable { address, size });
        start
    }

    pub fn look_up(&mut self, name: &'a str) -> Parsed<Symbol> {
        for depth in (0..self.scopes.len()).rev() {
            let scope = &self.scopes[depth];
            if let Some(&symbol) = scope.symbols.get(name) {
                match symbol {
                    Symbol::Function(index) => self.function.callees.push(index),
                    Symbol::Variable { address, .. } if address.space == Space::Shared => {
                        self.function.shared.push(address.base);
                    }
                    _ => {}
                }
                return Ok(symbol);
            }
            let family = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let index = name[family.len()..].parse::<usize>();
            if scope.families.get(family).is_some_and(|&count| index.is_ok_and(|i| i < count)) {
                let symbol = Symbol::Register(self.new_row());
                self.scopes[depth].symbols.insert(name, symbol);
                return Ok(symbol);
            }
        }
        let row = self.special(name).ok_or_else(|| format!("Unknown symbol '{name}'"))?;
        self.scopes[0].symbols.insert(name, Symbol::Register(row));
        Ok(Symbol::Register(row))
    }

    fn special(&mut self, name: &str) -> Option<Reg> {
        let (name, axis) = name.split_once('.').unwrap_or((name, ""));
        let special = match (name, ["x", "y", "z"].iter().position(|&known| known == axis)) {
            ("%tid", Some(axis)) => Special::Thread(axis),
            ("%ntid", Some(axis)) => Special::BlockSize(axis),
            ("%ctaid", Some(axis)) => Special::Block(axis),
            ("%nctaid", Some(axis)) => Special::GridSize(axis),
            ("%warpid", _) => Special::Warp,
            ("%dynamic_smem_size", _) => Special::DynamicShared,
            ("%laneid", _) => Special::Lane,
            ("%lanemask_lt", _) => Special::LaneMask([true, false, false]),
            ("%lanemask_le", _) => Special::LaneMask([true, true, false]),
            ("%lanemask_eq", _) => Special::LaneMask([false, true, false]),
            ("%lanemask_ge", _) => Special::LaneMask([false, true, true]),
            ("%lanemask_gt", _) => Special::LaneMask([false, false, true]),
            ("%smid", _) => return Some(ZERO),
            ("%nsmid", _) => return Some(self.constant(1)),
            ("%nwarpid", _) => return Some(self.constant(64)),
            ("WARP_SZ", _) => return Some(self.constant(LANES as u64)),
            _ => return None,
        };
        let row = self.new_row();
        self.program.specials.push((row, special));
        Some(row)
    }

    /// The functions that `root` can call, and itself.
    fn reachable(&self, root: usize) -> Parsed<BTreeSet<usize>> {
        let Program { functions, kernels, .. } = &self.program;
        let (mut found, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(index) = pending.pop() {
            let function = &functions[index];
            if function.start.is_none() {
                return Err(format!("Unresolved extern function '{}'", function.name));
            }
            if found.insert(index) {
                pending.extend(&function.callees);
                if function.calls_pointers {
                    let is_kernel = |index| kernels.iter().any(|kernel| kernel.function == index);
                    let callable = |&i: &usize| functions[i].start.is_some() && !is_kernel(i);
                    pending.extend((0..functions.len()).filter(callable));
                }
            }
        }
        Ok(found)
    }

    /// Lays out each kernel's shared memory and stack.
    pub fn link(&mut self) -> Parsed<Program> {
        for index in 0..self.program.kernels.len() {
            let reachable = self.reachable(self.program.kernels[index].function)?;
            let functions = || reachable.iter().map(|&index| &self.program.functions[index]);
            let kernel = &mut self.program.kernels[index];
            let rows: BTreeSet<_> = functions().flat_map(|function| &function.shared).collect();
            let mut used: Vec<_> = self.shared.iter().filter(|v| rows.contains(&v.row)).collect();
            // Those without a size all start at one address, after the rest.
            used.sort_by_key(|v| (v.size.is_none(), std::cmp::Reverse(v.alignment)));
            for variable in used {
                let start = kernel.shared_size.next_multiple_of(variable.alignment);
                kernel.shared_addresses.push((variable.row, start as u64));
                kernel.shared_size = start + variable.size.unwrap_or(0);
            }
            if kernel.shared_size > MAX_SHARED {
                let Kernel { name, shared_size, .. } = kernel;
                return Err(format!(
                    "Entry function '{name}' uses too much shared data \
                     ({shared_size:#x} bytes, {MAX_SHARED:#x} max)"
                ));
            }
            kernel.local_size = functions().map(|function| function.frame_size).sum();
            let room = if reachable.len() > 1 { RECURSION_ROOM } else { 0 };
            let padding = FRAME_ALIGNMENT * (reachable.len() - 1);
            kernel.stack_size = kernel.local_size + padding + room;
        }
        if self.constant_bank.len() > MAX_CONSTANT {
            return Err("File uses too much global constant data".into());
        }
        self.program.constant_bank = Bytes::holding(&self.constant_bank);
        Ok(std::mem::take(&mut self.program))
    }
}
