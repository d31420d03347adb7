//! Appends whole programs to one, renumbering all that they name.

use crate::InternalError;
use crate::edit::walk_mut;
use twinkernel_ir::format::{Action, Piece};
use twinkernel_ir::{
    Function, FunctionId, KernelForm, Memory, MemoryId, Naming, Operation, Place, Program, Root,
    Scalar, SiteId, Statement, Type, Uniform, UniformId, validate,
};

/// No scalar needs more.
pub const UNIFORM_ALIGN: usize = 8;

#[derive(Default)]
pub(super) struct Linker {
    pub program: Program,
}

impl Linker {
    /// Gives what the part's entry has become.
    pub fn link(&mut self, part: &Program) -> FunctionId {
        let whole = &mut self.program;
        let offsets = Offsets::after(whole);
        let mut part = part.clone();
        for function in &mut part.functions {
            walk_mut(&mut function.body, &mut |statement| offsets.shift(statement));
        }
        let records = part.formats.records.iter_mut().map(|record| &mut record.pieces);
        let pieces = records.chain(part.sites.iter_mut().map(|site| &mut site.details)).flatten();
        for Piece { action, .. } in pieces {
            if let Action::Literal { base } = action {
                *base += whole.formats.literals.len() as u32;
            }
        }
        part.namings.uniforms.resize(part.uniforms.len(), Naming::Plain);
        part.namings.memories.resize(part.memories.len(), Naming::Plain);

        whole.names_wide_types |= part.names_wide_types;
        whole.uniforms.extend(part.uniforms);
        whole.memories.extend(part.memories);
        whole.constants.extend(part.constants);
        whole.functions.extend(part.functions);
        whole.sites.extend(part.sites);
        whole.formats.records.extend(part.formats.records);
        whole.formats.literals += &part.formats.literals;
        whole.namings.uniforms.extend(part.namings.uniforms);
        whole.namings.memories.extend(part.namings.memories);
        self.pad_uniforms();
        self.program.entry_id()
    }

    /// Adds a uniform that is a part by itself.
    pub fn uniform(&mut self, name: &str, ty: Type) -> UniformId {
        let id = self.push_uniform(name, ty);
        self.pad_uniforms();
        id
    }

    pub fn memory(&mut self, memory: Memory) -> MemoryId {
        self.program.memories.push(memory);
        self.program.namings.memories.push(Naming::Plain);
        MemoryId::new(self.program.memories.len() - 1)
    }

    pub fn function(&mut self, function: Function) -> FunctionId {
        self.program.functions.push(function);
        self.program.entry_id()
    }

    pub fn finish(mut self, name: &str, form: KernelForm) -> Result<Program, InternalError> {
        (self.program.name, self.program.form) = (name.to_owned(), form);
        match validate(&self.program) {
            Ok(()) => Ok(self.program),
            Err(invalid) => {
                Err(InternalError::new(format!("`{name}` was linked wrongly, {invalid}")))
            }
        }
    }

    fn push_uniform(&mut self, name: &str, ty: Type) -> UniformId {
        self.program.uniforms.push(Uniform { name: name.to_owned(), ty });
        self.program.namings.uniforms.push(Naming::Plain);
        UniformId::new(self.program.uniforms.len() - 1)
    }

    fn pad_uniforms(&mut self) {
        let types = self.program.uniforms.iter().map(|uniform| &uniform.ty);
        let end = types.fold(0u32, |end, ty| end.next_multiple_of(ty.align()) + ty.size());
        let missing = end.next_multiple_of(UNIFORM_ALIGN as u32) - end;
        if missing > 0 {
            self.push_uniform("padding", Type::Array(Type::from(Scalar::U8).into(), missing));
        }
    }
}

/// Where a part's entries start in each list of the whole.
struct Offsets {
    functions: u32,
    constants: u32,
    memories: u32,
    uniforms: u32,
    sites: u32,
    records: u32,
}

impl Offsets {
    fn after(program: &Program) -> Self {
        Self {
            functions: program.functions.len() as u32,
            constants: program.constants.len() as u32,
            memories: program.memories.len() as u32,
            uniforms: program.uniforms.len() as u32,
            sites: program.sites.len() as u32,
            records: program.formats.records.len() as u32,
        }
    }

    fn shift(&self, statement: &mut Statement) {
        match statement {
            Statement::Let(_, operation) | Statement::Run(operation) => self.operation(operation),
            Statement::Store(place, _) => self.place(place),
            Statement::If { site, .. } => site.iter_mut().for_each(|site| self.site(site)),
            Statement::Loop { site, .. }
            | Statement::For { site, .. }
            | Statement::Check { site, .. }
            | Statement::Computed { site, .. }
            | Statement::Abandon { site, .. }
            | Statement::Barrier(site) => self.site(site),
            Statement::Show { record, .. } => record.0 += self.records,
            Statement::Block { .. }
            | Statement::Break(_)
            | Statement::Continue(_)
            | Statement::Return(_) => {}
        }
    }

    fn operation(&self, operation: &mut Operation) {
        match operation {
            Operation::Binary { overflow, .. } => {
                overflow.iter_mut().for_each(|site| self.site(site));
            }
            Operation::Load(place) | Operation::Atomic(_, place) => self.place(place),
            Operation::UniformLoad(place, site) => {
                self.place(place);
                self.site(site);
            }
            Operation::Subgroup(_, _, site) | Operation::GroupFaulted(site) => self.site(site),
            Operation::Len(memory) => memory.0 += self.memories,
            Operation::Call(callee, _) => callee.0 += self.functions,
            Operation::Unary(..)
            | Operation::Compare(..)
            | Operation::Cast(..)
            | Operation::Bitcast(..)
            | Operation::Select { .. }
            | Operation::Intrinsic(..)
            | Operation::Compose(_)
            | Operation::Zero
            | Operation::Extract(..)
            | Operation::Thread(_) => {}
        }
    }

    fn place(&self, place: &mut Place) {
        match &mut place.root {
            Root::Constant(constant) => constant.0 += self.constants,
            Root::Uniform(uniform) => uniform.0 += self.uniforms,
            Root::Element { memory, site, .. } => {
                memory.0 += self.memories;
                self.site(site);
            }
            Root::Local(_) | Root::Private(_) => {}
        }
    }

    fn site(&self, site: &mut SiteId) {
        site.0 += self.sites;
    }
}
