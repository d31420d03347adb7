//! Reads a module's directives, variables and function headers.

use super::builder::{SharedVariable, Symbol};
use super::tokens::{Tokens, is_name};
use super::*;
use crate::bytes::Bytes;
use crate::driver::memory::{Allocation, Origin};
use std::ops::Range;

struct Declaration<'a> {
    name: &'a str,
    ty: Type,
    alignment: usize,
    /// An array may leave its size to its initialiser or to the launch.
    size: Option<usize>,
}

/// What follows a variable's space.
fn declaration<'a>(tokens: &mut Tokens<'a>) -> Parsed<Declaration<'a>> {
    let (mut ty, mut alignment, mut width, mut is_pointer) = (None, None, 1, false);
    while let Some(word) = tokens.peek().strip_prefix('.') {
        tokens.take();
        match word {
            // A pointer's attributes are about its target.
            "align" if is_pointer => _ = tokens.count()?,
            "global" | "shared" | "const" | "local" if is_pointer => {}
            "ptr" => is_pointer = true,
            "align" => alignment = Some(tokens.count()?.max(1)),
            "v2" => width = 2,
            "v4" => width = 4,
            _ => ty = Some(Type::named(word).ok_or_else(|| format!("Unknown type '.{word}'"))?),
        }
    }
    let Some(ty) = ty else { return tokens.unexpected() };
    let (name, element) = (tokens.name()?, ty.size() * width);
    let mut size = Some(element);
    while tokens.accept("[") {
        let count = if tokens.peek() == "]" { None } else { Some(tokens.count()?) };
        size = size.zip(count).map(|(size, count)| size * count);
        if size > Some(1 << 31) {
            return Err(format!("'{name}' is too large"));
        }
        tokens.expect("]")?;
    }
    Ok(Declaration { name, ty, alignment: alignment.unwrap_or(element), size })
}

impl<'a> Parser<'a> {
    pub(super) fn module(&mut self) -> Parsed {
        if self.tokens.peek() != ".version" {
            return Err("Missing .version directive at start of file".into());
        }
        while !self.tokens.peek().is_empty() {
            match self.tokens.peek() {
                ".visible" | ".extern" | ".weak" | ".common" => _ = self.tokens.take(),
                ".entry" | ".func" => self.function()?,
                ".global" | ".const" | ".shared" => self.variable()?,
                _ => self.directive()?,
            }
        }
        Ok(())
    }

    /// A directive that does not change what the code does.
    pub(super) fn directive(&mut self) -> Parsed {
        match self.tokens.take() {
            ".version" => _ = self.tokens.literal()?,
            ".address_size" => self.tokens.expect("64")?,
            ".target" => loop {
                let target = self.tokens.name()?;
                if target
                    .strip_prefix("sm_")
                    .is_some_and(|n| !n.parse().is_ok_and(|n: u32| n <= 81))
                {
                    return Err(format!("SM version specified by .target is too high: {target}"));
                }
                if !self.tokens.accept(",") {
                    break;
                }
            },
            ".file" | ".loc" => self.tokens.skip_line(),
            ".pragma" => self.tokens.skip_past(";")?,
            ".section" => self.tokens.skip_past("}")?,
            other => return Err(format!("Parsing error near '{other}': syntax error")),
        }
        Ok(())
    }

    pub(super) fn variable(&mut self) -> Parsed {
        let space = self.tokens.take();
        let Declaration { name, ty, alignment, size } = declaration(&mut self.tokens)?;
        let mut contents = Vec::new();
        if matches!(space, ".global" | ".const") && self.tokens.accept("=") {
            self.initializer(ty, &mut contents)?;
        }
        self.tokens.expect(";")?;
        let (builder, len) = (&mut self.builder, size.unwrap_or(contents.len()));
        let address = match space {
            ".shared" => {
                let row = builder.new_row();
                builder.shared.push(SharedVariable { row, alignment, size });
                Address { space: Space::Shared, base: row, offset: 0 }
            }
            ".const" => {
                let start = builder.constant_bank.len().next_multiple_of(alignment);
                builder.constant_bank.resize(start, 0);
                builder.constant_bank.extend(contents);
                builder.constant_bank.resize(start + len, 0);
                Address { space: Space::Const, base: ZERO, offset: start as u64 }
            }
            ".global" => {
                contents.resize(len, 0);
                let bytes = Bytes::holding(&contents).ok_or("Out of memory")?;
                let allocation = Allocation::new(bytes, Origin::Module);
                let offset = allocation.address;
                builder.program.globals.push(allocation);
                Address { space: Space::Global, base: ZERO, offset }
            }
            _ => {
                builder.declare_local(name, len, alignment);
                return Ok(());
            }
        };
        builder.declare(name, Symbol::Variable { address, size: len });
        Ok(())
    }

    fn initializer(&mut self, ty: Type, contents: &mut Vec<u8>) -> Parsed {
        if !self.tokens.accept("{") {
            contents.extend(&self.initial_value(ty)?.to_le_bytes()[..ty.size()]);
            return Ok(());
        }
        loop {
            self.initializer(ty, contents)?;
            if !self.tokens.accept(",") {
                return self.tokens.expect("}");
            }
        }
    }

    fn initial_value(&mut self, ty: Type) -> Parsed<u64> {
        if !is_name(self.tokens.peek()) {
            let value = self.tokens.literal()?.bits(Some(ty));
            if !self.tokens.accept("(") {
                return Ok(value);
            }
            // A mask before an address picks one of its bytes.
            let byte = (self.initial_value(ty)? & value).unbounded_shr(value.trailing_zeros());
            return self.tokens.expect(")").map(|()| byte);
        }
        let generic = self.tokens.accept("generic") && self.tokens.accept("(");
        let name = self.tokens.name()?;
        if generic {
            self.tokens.expect(")")?;
        }
        let start = match self.builder.look_up(name)? {
            Symbol::Function(index) => FIRST_FUNCTION + index as u64,
            Symbol::Variable { address: Address { space, base: ZERO, offset }, .. } => {
                offset + if generic { space.window() } else { 0 }
            }
            _ => return Err(format!("'{name}' has no constant address")),
        };
        Ok(start.wrapping_add(self.tokens.offset()?))
    }

    /// A kernel's parameters have a space of their own, and a function's are in its frame.
    fn parameters(&mut self) -> Parsed<Vec<Range<usize>>> {
        if !self.tokens.accept("(") {
            return Ok(Vec::new());
        }
        let (builder, mut end) = (&mut self.builder, 0usize);
        self.tokens.list(")", |tokens| {
            tokens.expect(".param")?;
            let Declaration { name, alignment, size, .. } = declaration(tokens)?;
            let size = size.ok_or_else(|| format!("'{name}' has no size"))?;
            if !builder.in_kernel {
                let start = builder.declare_local(name, size, alignment);
                return Ok(start..start + size);
            }
            let start = end.next_multiple_of(alignment);
            end = start + size;
            let address = Address { space: Space::Param, base: ZERO, offset: start as u64 };
            builder.declare(name, Symbol::Variable { address, size });
            Ok(start..end)
        })
    }

    fn block_bounds(&mut self) -> Parsed<[u32; 3]> {
        let mut sizes = [1; 3];
        for size in &mut sizes {
            *size = self.tokens.count()? as u32;
            if !self.tokens.accept(",") {
                break;
            }
        }
        Ok(sizes)
    }

    fn function(&mut self) -> Parsed {
        self.builder.in_kernel = self.tokens.take() == ".entry";
        self.builder.function = Function::default();
        self.builder.open_scope();
        let first_row = self.builder.program.rows;
        let results = self.parameters()?;
        let name = self.tokens.name()?;
        let parameters = self.parameters()?;
        let index = self.builder.declare_function(name);
        let mut kernel = Kernel { name: name.into(), function: index, ..Kernel::default() };
        while self.tokens.peek().starts_with('.') {
            if self.tokens.accept(".maxntid") {
                kernel.largest_block = Some(self.block_bounds()?);
            } else if self.tokens.accept(".reqntid") {
                kernel.required_block = Some(self.block_bounds()?);
            } else if self.tokens.accept(".minnctapersm") || self.tokens.accept(".maxnreg") {
                self.tokens.count()?;
            } else if !self.tokens.accept(".noreturn") {
                self.directive()?;
            }
        }
        let start = self.builder.program.code.len();
        let last = if !self.tokens.accept(";") {
            self.tokens.expect("{")?;
            self.body()?;
            if self.builder.in_kernel { Op::Exit } else { Op::Return }
        } else if name == "__assertfail" {
            Op::FailAssertion
        } else {
            return self.builder.close_scope();
        };
        self.builder.close_scope()?;
        let program = &mut self.builder.program;
        program.code.push(Instruction { op: last, guard: None, line: self.tokens.line() });
        if self.builder.in_kernel {
            program.kernels.push(Kernel { parameters: parameters.clone(), ..kernel });
        }
        let (name, start, registers) = (name.into(), Some(start), first_row..program.rows);
        let function = std::mem::take(&mut self.builder.function);
        program.functions[index] =
            Function { name, start, parameters, results, registers, ..function };
        Ok(())
    }
}
