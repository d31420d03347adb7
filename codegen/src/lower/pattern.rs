//! Tests a location against a pattern, and binds the pattern's variables.

use super::value::{Location, Value};
use super::{Flow, Lowering, Stop};
use crate::limits::PATTERN_ALTERNATIVES;
use crate::typeck::ty::{Kind, Mutability, Ty};
use crate::typeck::typed::{Pattern, PatternKind, VariableId};
use twinkernel_ir::{BinaryOp, Comparison, Operand};

fn binds(pattern: &Pattern) -> bool {
    pattern.any(&|part| matches!(part.kind, PatternKind::Bind { .. }))
}

impl Lowering<'_> {
    /// The patterns directly inside, each with the location that it applies to.
    fn inner_patterns<'p>(
        &mut self,
        pattern: &'p Pattern,
        location: &Location,
    ) -> Flow<Vec<(&'p Pattern, Location)>> {
        let ty = self.concrete(&pattern.ty);
        Ok(match &pattern.kind {
            PatternKind::Deref(inner) => vec![(&**inner, self.read(location, &ty)?.referent()?)],
            PatternKind::Fields { variant, fields } => {
                let layout = self.layout(&ty)?;
                fields
                    .iter()
                    .map(|(field, inner)| {
                        Ok((inner, location.field(layout.position(*variant, *field)?)?))
                    })
                    .collect::<Flow<_>>()?
            }
            PatternKind::Sequence { first, rest, last } => {
                let (len, before) = (location.len(&ty)?, Operand::from(first.len() as u32));
                let end = self.code.binary(BinaryOp::Subtract, len, (last.len() as u32).into());
                let mut inner: Vec<_> = (0u32..)
                    .zip(first)
                    .map(|(index, part)| Ok((part, self.element(location, index.into())?)))
                    .collect::<Flow<_>>()?;
                if let Some(rest) = rest {
                    let middle = self.code.binary(BinaryOp::Subtract, end, before);
                    inner.push((rest, self.subslice(location, before, middle)));
                }
                for (offset, part) in (0u32..).zip(last) {
                    let index = self.code.binary(BinaryOp::Add, end, offset.into());
                    inner.push((part, self.element(location, index)?));
                }
                inner
            }
            _ => pattern.parts().into_iter().map(|part| (part, location.clone())).collect(),
        })
    }

    pub(super) fn test(&mut self, pattern: &Pattern, location: &Location) -> Flow<Operand> {
        let ty = self.concrete(&pattern.ty);
        let own = match &pattern.kind {
            PatternKind::Any | PatternKind::Bind { also: None, .. } => return Ok(true.into()),
            PatternKind::Or(cases) => {
                return cases.iter().try_fold(false.into(), |earlier, case| {
                    self.or_else(earlier, |this| this.test(case, location))
                });
            }
            PatternKind::Compare(bounds) => {
                bounds.iter().try_fold(true.into(), |earlier, (op, bound)| {
                    let bound = Location::Value(self.value(bound)?);
                    let holds = self.at(pattern.span, |this| {
                        this.compare_locations(
                            *op,
                            [location.clone(), bound],
                            [ty.clone(), ty.clone()],
                        )
                    })?;
                    Ok(self.code.binary(BinaryOp::And, earlier, holds))
                })?
            }
            PatternKind::Fields { variant, .. } if self.layout(&ty)?.variant_count() > 1 => {
                let tag = self.at(pattern.span, |this| this.tag(location))?;
                let count = self.layout(&ty)?.variant_count();
                self.is_variant(tag, *variant, count)
            }
            PatternKind::Sequence { first, rest, last } => {
                let op =
                    if rest.is_some() { Comparison::GreaterOrEqual } else { Comparison::Equal };
                self.code.compare(
                    op,
                    location.len(&ty)?,
                    ((first.len() + last.len()) as u32).into(),
                )
            }
            _ => true.into(),
        };
        // The parts exist only if the variant or the length is right.
        self.and_then(own, |this| {
            let inner = this.inner_patterns(pattern, location)?;
            inner.iter().try_fold(true.into(), |earlier, (part, location)| {
                this.and_then(earlier, |this| this.test(part, location))
            })
        })
    }

    /// Any bits are a valid element of a buffer, so a tag past the end means the last of `count`.
    pub(super) fn is_variant(&mut self, tag: Operand, variant: u32, count: u32) -> Operand {
        let op = if variant + 1 == count { Comparison::GreaterOrEqual } else { Comparison::Equal };
        self.code.compare(op, tag, variant.into())
    }

    /// Binds the variables of a pattern that is known to match.
    pub(super) fn bind(&mut self, pattern: &Pattern, location: &Location) -> Flow<()> {
        let mut bound = Vec::new();
        self.bindings(pattern, location, &mut bound)?;
        bound.into_iter().try_for_each(|(variable, value)| self.set(variable, value, pattern))
    }

    pub(super) fn bind_value(&mut self, pattern: &Pattern, value: Value) -> Flow<()> {
        // Nobody else has the value, so a plain variable needs no copy of it.
        if let Some(variable) = pattern.as_variable() {
            return self.set(variable, value, pattern);
        }
        let location = if pattern.borrows_mutably() {
            self.variable_with(&value, &self.concrete(&pattern.ty))?
        } else {
            Location::Value(value)
        };
        self.bind(pattern, &location)
    }

    /// Only a variable that can change gets storage.
    fn set(&mut self, variable: VariableId, value: Value, pattern: &Pattern) -> Flow<()> {
        let has_parts = matches!(value, Value::Parts(_) | Value::Array(_) | Value::Repeat(_));
        let has_cell = has_parts && self.has_cell(&self.variable_type(variable))?;
        let location = match self.frame.instance.body.variables[variable.0 as usize].0 {
            Mutability::Shared if !has_cell => Location::Value(value),
            _ => {
                let ty = self.variable_type(variable);
                self.blaming(pattern.span, |this| this.variable_with(&value, &ty))?
            }
        };
        self.frame.set(variable, location);
        Ok(())
    }

    fn bindings(
        &mut self,
        pattern: &Pattern,
        location: &Location,
        bound: &mut Vec<(VariableId, Value)>,
    ) -> Flow<()> {
        match &pattern.kind {
            PatternKind::Bind { variable, borrow, also } => {
                let value = match borrow {
                    Some(_) => location.clone().borrow(),
                    None => self.at(pattern.span, |this| {
                        this.read(location, &this.concrete(&pattern.ty))
                    })?,
                };
                bound.push((*variable, value));
                also.iter().try_for_each(|also| self.bindings(also, location, bound))
            }
            _ if !binds(pattern) => Ok(()),
            PatternKind::Or(cases) => {
                let variables = pattern.variables();
                let types = variables.iter().map(|id| self.variable_type(*id));
                let values = self.first_match(
                    cases,
                    location,
                    &variables,
                    &Ty::new(Kind::Tuple, types.collect()),
                )?;
                for (position, id) in variables.into_iter().enumerate() {
                    bound.push((id, values.part(position)?));
                }
                Ok(())
            }
            _ => self
                .inner_patterns(pattern, location)?
                .iter()
                .try_for_each(|(part, location)| self.bindings(part, location, bound)),
        }
    }

    /// The tuple of values that the first matching case binds.
    fn first_match(
        &mut self,
        cases: &[Pattern],
        location: &Location,
        variables: &[VariableId],
        ty: &Ty,
    ) -> Flow<Value> {
        let (case, rest) = cases.split_first().ok_or(Stop::Bug("an `|` has no cases"))?;
        let matches = if rest.is_empty() { true.into() } else { self.test(case, location)? };
        let values = |this: &mut Self| {
            let mut bound = Vec::new();
            this.bindings(case, location, &mut bound)?;
            let value_of = |id: &VariableId| {
                bound
                    .iter()
                    .find(|(other, _)| other == id)
                    .map(|(_, value)| value.clone())
                    .ok_or(Stop::Bug("a case of an `|` lacks a variable"))
            };
            Ok(Value::Parts(variables.iter().map(value_of).collect::<Flow<_>>()?))
        };
        self.branch(matches, ty, values, |this| this.first_match(rest, location, variables, ty))
    }

    /// Makes storage for the variables of a `let` without a value.
    pub(super) fn declare(&mut self, pattern: &Pattern) -> Flow<()> {
        for id in pattern.variables() {
            let ty = self.variable_type(id);
            let variable = self.blaming(pattern.span, |this| this.variable(&ty))?;
            self.frame.set(id, variable);
        }
        Ok(())
    }

    /// The pattern multiplied out over its `|`s that bind variables, or `None` if it has none.
    pub(super) fn alternatives(&mut self, pattern: &Pattern) -> Flow<Option<Vec<Pattern>>> {
        let (mut pending, mut done) = (vec![pattern.clone()], Vec::new());
        while let Some(mut next) = pending.pop() {
            match first_binding_or(&mut next).map(|or| or.parts().len()) {
                None => done.push(next),
                Some(count) => pending.extend((0..count).rev().map(|case| {
                    let mut chosen = next.clone();
                    if let Some(or) = first_binding_or(&mut chosen) {
                        *or = or.parts()[case].clone();
                    }
                    chosen
                })),
            }
            if pending.len() + done.len() > PATTERN_ALTERNATIVES {
                let message = format!(
                    "this guarded pattern has more than the {PATTERN_ALTERNATIVES} alternatives that a kernel allows; split the arm"
                );
                return self.at(pattern.span, |this| this.refuse(message));
            }
        }
        Ok(Some(done).filter(|done| done.len() > 1))
    }
}

fn first_binding_or(pattern: &mut Pattern) -> Option<&mut Pattern> {
    if matches!(pattern.kind, PatternKind::Or(_)) && binds(pattern) {
        return Some(pattern);
    }
    pattern.parts_mut().into_iter().find_map(first_binding_or)
}
