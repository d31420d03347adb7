//! Inference variables.

use super::Solver;
use crate::typeck::ty::{Kind, Ty, holds};

/// What a variable can become.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VariableKind {
    Any,
    Integer,
    Float,
}

#[derive(Default)]
pub(super) struct Table {
    variables: Vec<(VariableKind, Option<Ty>)>,
    /// The variables in the order in which they were solved.
    trail: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    variables: usize,
    trail: usize,
}

impl Table {
    pub(super) fn len(&self) -> u32 {
        self.variables.len() as u32
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { variables: self.variables.len(), trail: self.trail.len() }
    }

    pub(super) fn undo_assignments(&mut self, mark: Mark) {
        for index in self.trail.drain(mark.trail..) {
            self.variables[index as usize].1 = None;
        }
    }

    pub(super) fn undo(&mut self, mark: Mark) {
        self.undo_assignments(mark);
        self.variables.truncate(mark.variables);
    }

    pub(super) fn any_solved(&self, variables: &[u32]) -> bool {
        variables.iter().any(|index| self.variables[*index as usize].1.is_some())
    }

    pub(super) fn unsolved(&self) -> Vec<(Ty, VariableKind)> {
        let unsolved = (0..).zip(&self.variables).filter(|(_, (_, value))| value.is_none());
        unsolved.map(|(index, (kind, _))| (Ty::leaf(Kind::Variable(index)), *kind)).collect()
    }

    pub(super) fn unsolved_in(&self, ty: &Ty, found: &mut Vec<u32>) {
        let ty = self.follow(ty);
        if let Kind::Variable(index) = ty.kind() {
            found.push(index);
        } else if ty.holds(holds::VARIABLE) {
            ty.parts().iter().for_each(|part| self.unsolved_in(part, found));
        }
    }

    fn follow<'t>(&'t self, mut ty: &'t Ty) -> &'t Ty {
        while let Kind::Variable(index) = ty.kind()
            && let Some(value) = &self.variables[index as usize].1
        {
            ty = value;
        }
        ty
    }
}

impl Solver<'_> {
    pub(crate) fn fresh(&mut self, kind: VariableKind) -> Ty {
        self.table.variables.push((kind, None));
        Ty::leaf(Kind::Variable(self.table.len() - 1))
    }

    /// The type with its outermost layer as far as it is known.
    pub(crate) fn shallow(&self, ty: &Ty) -> Ty {
        self.table.follow(ty).clone()
    }

    pub(crate) fn resolve(&self, ty: &Ty) -> Ty {
        let ty = self.table.follow(ty);
        if ty.parts().is_empty() || !ty.holds(holds::VARIABLE) {
            return ty.clone();
        }
        ty.map_parts(|part| self.resolve(part))
    }

    /// The kind of a type that is still an unsolved variable.
    pub(crate) fn variable_kind(&self, ty: &Ty) -> Option<VariableKind> {
        match self.table.follow(ty).kind() {
            Kind::Variable(index) => Some(self.table.variables[index as usize].0),
            _ => None,
        }
    }

    /// Makes two types equal. If that cannot be done, nothing changes.
    pub(crate) fn unify(&mut self, left: &Ty, right: &Ty) -> bool {
        let mark = self.table.mark();
        let unified = self.unify_parts(left, right);
        if !unified {
            self.table.undo(mark);
        }
        unified
    }

    pub(crate) fn unify_all(&mut self, left: &[Ty], right: &[Ty]) -> bool {
        left.len() == right.len()
            && left.iter().zip(right).all(|(left, right)| self.unify_parts(left, right))
    }

    fn unify_parts(&mut self, left: &Ty, right: &Ty) -> bool {
        let (left, right) = (self.shallow(left), self.shallow(right));
        match (left.kind(), right.kind()) {
            (Kind::Variable(a), Kind::Variable(b)) if a == b => true,
            // The newer variable points at the older, which keeps chains short.
            (Kind::Variable(a), Kind::Variable(b)) if a < b => {
                self.assign(b, &left) || self.assign(a, &right)
            }
            (Kind::Variable(a), Kind::Variable(b)) => {
                self.assign(a, &right) || self.assign(b, &left)
            }
            (Kind::Variable(index), _) => self.assign(index, &right),
            (_, Kind::Variable(index)) => self.assign(index, &left),
            (Kind::Error, _) | (_, Kind::Error) => true,
            (a, b) => a == b && self.unify_all(left.parts(), right.parts()),
        }
    }

    fn assign(&mut self, index: u32, value: &Ty) -> bool {
        let kind = self.table.variables[index as usize].0;
        let value = self.resolve(value);
        let fits = match (kind, value.kind()) {
            (_, Kind::Error) => true,
            (VariableKind::Any, _) => {
                let mut inside = Vec::new();
                self.table.unsolved_in(&value, &mut inside);
                !inside.contains(&index) && !Self::is_too_large(&value)
            }
            (VariableKind::Integer, Kind::Primitive(primitive)) => primitive.is_integer(),
            (VariableKind::Float, Kind::Primitive(primitive)) => primitive.is_float(),
            _ => self.variable_kind(&value) == Some(kind),
        };
        if fits {
            self.table.variables[index as usize].1 = Some(value);
            self.table.trail.push(index);
        }
        fits
    }
}
