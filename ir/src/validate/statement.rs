//! Statements, and the scopes of values and labels.

use super::{Checked, Invalid, entry, is_grid, require, same};
use crate::display::Printer;
use crate::format::word_count;
use crate::{
    Function, Label, MemorySpace, Operand, Operation, Program, Root, Scalar, SiteId, Statement,
    Type, ValueId,
};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    NotDefined,
    Visible,
    Ended,
}

pub(super) struct Checker<'a> {
    pub program: &'a Program,
    pub function: &'a Function,
    /// The function's position. It may call only those before it.
    pub position: usize,
    scopes: Vec<Scope>,
    visible: Vec<ValueId>,
    labels: BTreeSet<Label>,
    /// The enclosing labels, each with whether it names a loop.
    enclosing: Vec<(Label, bool)>,
}

impl<'a> Checker<'a> {
    pub fn check(program: &'a Program, position: usize) -> Checked {
        let function = &program.functions[position];
        let mut checker = Self {
            program,
            function,
            position,
            scopes: vec![Scope::NotDefined; function.values.len()],
            visible: Vec::new(),
            labels: BTreeSet::new(),
            enclosing: Vec::new(),
        };
        for parameter in &function.parameters {
            checker.define(*parameter)?;
        }
        checker.block(&function.body)
    }

    fn block(&mut self, block: &[Statement]) -> Checked {
        let outer = self.visible.len();
        for (position, statement) in block.iter().enumerate() {
            let inside = self.visible.len();
            let label = self.heading(statement, position + 1 == block.len()).map_err(|reason| {
                let printer = Printer { program: self.program, function: self.function };
                Invalid(format!("`{}`: {reason}", printer.heading(statement)))
            })?;
            if matches!(statement, Statement::Let(..)) {
                continue;
            }
            self.enclosing.extend(label);
            for inner in statement.blocks() {
                self.block(inner)?;
            }
            if label.is_some() {
                self.enclosing.pop();
            }
            self.end_scope(inside);
        }
        self.end_scope(outer);
        Ok(())
    }

    /// Checks a statement but not its blocks. Gives its label, and whether that names a loop.
    fn heading(&mut self, statement: &Statement, is_last: bool) -> Checked<Option<(Label, bool)>> {
        match statement {
            Statement::Let(value, operation) => {
                self.operation(
                    operation,
                    Some(entry(&self.function.values, value.index(), "value")?),
                )?;
                self.define(*value)?;
            }
            Statement::Run(operation) => {
                let has_effect = matches!(operation, Operation::Call(..) | Operation::Atomic(..));
                require!(has_effect, "only a call or an atomic operation can drop its result");
                self.operation(operation, None)?;
            }
            Statement::Store(place, value) => {
                same(&self.operand(*value)?, self.place(place, false)?)?;
                let writable = match place.root {
                    Root::Local(_) | Root::Private(_) => true,
                    Root::Constant(_) | Root::Uniform(_) => false,
                    Root::Element { memory, .. } => {
                        self.program.memories[memory.index()].space != MemorySpace::Table
                    }
                };
                require!(writable, "the place is read-only");
            }
            Statement::If { condition, site, .. } => {
                self.expect(*condition, Scalar::Bool)?;
                site.map_or(Ok(()), |site| self.site(site))?;
            }
            Statement::Block { label, .. } => return self.label(*label, false),
            Statement::Loop { label, site, .. } => {
                self.site(*site)?;
                return self.label(*label, true);
            }
            Statement::For { label, counter, start, end, site, .. } => {
                let scalar = self.scalar(*start)?;
                require!(scalar.is_integer(), "the counter must be an integer");
                self.expect(*end, scalar)?;
                same(self.define(*counter)?, &scalar.into())?;
                self.site(*site)?;
                return self.label(*label, true);
            }
            Statement::Break(label) => {
                let found = self.enclosing.iter().rev().any(|(other, _)| other == label);
                require!(found, "the label is not that of an enclosing block or loop");
            }
            Statement::Continue(label) => {
                let found = self.enclosing.contains(&(*label, true));
                require!(found, "the label is not that of an enclosing loop");
            }
            Statement::Return(value) => match (value, &self.function.result) {
                (Some(value), Some(result)) => same(&self.operand(*value)?, result)?,
                (value, result) => {
                    require!(value.is_none() && result.is_none(), "not the function's result");
                }
            },
            Statement::Check { condition, site, values } => {
                self.expect(*condition, Scalar::Bool)?;
                self.site(*site)?;
                let site = &self.program.sites[site.index()];
                let wanted = word_count(&site.details) + usize::from(site.run.is_some());
                require!(self.words(values)? == wanted, "the site's details take other values");
            }
            Statement::Show { record, values } => {
                let (records, words) = (&self.program.formats.records, self.words(values)?);
                require!(record.index() < records.len(), "there is no such record");
                let wanted = self.program.recorded_words(*record);
                require!(words == wanted, "the record takes other values");
            }
            Statement::Computed { result, operands, site, .. } => {
                require!(self.scalar(*result)?.is_float(), "only a float can be NaN");
                self.words(operands)?;
                self.site(*site)?;
            }
            Statement::Abandon { condition, site } => {
                self.expect(*condition, Scalar::Bool)?;
                self.site(*site)?;
            }
            Statement::Barrier(site) => self.collective(*site)?,
        }
        let leaves = matches!(
            statement,
            Statement::Break(_) | Statement::Continue(_) | Statement::Return(_)
        );
        require!(is_last || !leaves, "a statement follows it in its block");
        Ok(None)
    }

    /// How many words these scalars take in a record.
    fn words(&self, values: &[Operand]) -> Checked<usize> {
        values.iter().map(|value| Ok(self.scalar(*value)?.size().div_ceil(4) as usize)).sum()
    }

    fn label(&mut self, label: Label, is_loop: bool) -> Checked<Option<(Label, bool)>> {
        require!(self.labels.insert(label), "the label is used twice");
        Ok(Some((label, is_loop)))
    }

    fn define(&mut self, value: ValueId) -> Checked<&'a Type> {
        let ty = entry(&self.function.values, value.index(), "value")?;
        require!(self.scopes[value.index()] == Scope::NotDefined, "v{} is defined twice", value.0);
        self.scopes[value.index()] = Scope::Visible;
        self.visible.push(value);
        Ok(ty)
    }

    fn end_scope(&mut self, keep: usize) {
        while self.visible.len() > keep
            && let Some(value) = self.visible.pop()
        {
            self.scopes[value.index()] = Scope::Ended;
        }
    }

    pub fn operand(&self, operand: Operand) -> Checked<Type> {
        if let Operand::Value(value) = operand {
            let scope = *entry(&self.scopes, value.index(), "value")?;
            require!(scope != Scope::NotDefined, "{operand} is not defined yet");
            require!(scope != Scope::Ended, "{operand} is used outside its block");
        }
        Ok(self.program.operand_type(self.function, operand))
    }

    pub fn scalar(&self, operand: Operand) -> Checked<Scalar> {
        let scalar = self.operand(operand)?.as_scalar();
        scalar.ok_or_else(|| Invalid(format!("{operand} is not a scalar")))
    }

    pub fn expect(&self, operand: Operand, scalar: Scalar) -> Checked {
        let found = self.scalar(operand)?;
        require!(found == scalar, "{operand} is a {}, not a {}", found.name(), scalar.name());
        Ok(())
    }

    pub fn site(&self, site: SiteId) -> Checked {
        entry(&self.program.sites, site.index(), "site").map(drop)
    }

    /// Checks something that involves the whole workgroup.
    pub fn collective(&self, site: SiteId) -> Checked {
        self.site(site)?;
        require!(self.program.is_padded, "only a padded grid kernel can do this");
        Ok(())
    }

    pub fn in_grid(&self) -> Checked {
        require!(is_grid(self.program), "only a grid kernel can do this");
        Ok(())
    }
}
