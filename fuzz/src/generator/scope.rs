//! Variables and places, and enough of a borrow checker that rustc accepts every program.
//!
//! Each use of a variable is logged. While something may hold a borrow, [`Generator::holding`]
//! freezes what it read and hides what it wrote.

use super::Generator;
use super::types::{Type, USIZE};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Hidden,
    Read,
    Write,
}

#[derive(Clone)]
pub enum Kind {
    Value(Type),
    /// A reference, of which only the target is used.
    Reference(Type),
    /// A reference to a slice, with its element type.
    Slice(Type),
    /// Calling it takes `needs`.
    Closure {
        parameter: Type,
        result: Type,
        needs: Access,
    },
    /// The hash of all that was observed so far, in order. Its name is a place.
    Trace,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    pub access: Access,
}

/// Functions of one signature, which call each other.
#[derive(Clone)]
pub struct Cycle {
    pub names: Vec<String>,
    /// Those after `fuel`.
    pub parameters: Vec<(Kind, Access)>,
    pub result: Type,
}

/// What the function or closure that is being written can see.
#[derive(Default)]
pub struct Scope {
    variables: Vec<Variable>,
    uses: Vec<(usize, Access)>,
    /// The recursion that this function is a member of.
    pub cycle: Option<Cycle>,
}

/// A point in the log of uses.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Generator {
    pub fn declare(&mut self, name: &str, kind: Kind, access: Access) {
        self.scope.variables.push(Variable { name: name.to_owned(), kind, access });
    }

    pub fn declare_fresh(&mut self, kind: Kind, access: Access) -> String {
        let name = self.fresh("v");
        self.declare(&name, kind, access);
        name
    }

    /// A new name, or now and then one that shadows.
    pub fn binding_name(&mut self) -> String {
        let values = self.usable(Access::Read, |kind| matches!(kind, Kind::Value(_)));
        let locals: Vec<_> = values.iter().filter(|(_, it)| it.name.starts_with('v')).collect();
        if !locals.is_empty() && self.chance(20) {
            return self.pick(&locals).1.name.clone();
        }
        self.fresh("v")
    }

    /// Forgets what `write` declares.
    pub fn scoped<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.scope.variables.len();
        let result = write(self);
        self.scope.variables.truncate(outer);
        self.scope.uses.iter_mut().filter(|it| it.0 >= outer).for_each(|it| it.1 = Access::Hidden);
        result
    }

    pub fn mark(&self) -> Mark {
        Mark(self.scope.uses.len())
    }

    /// Runs `write` as if all uses since `mark` were borrows that are still alive.
    pub fn holding<R>(&mut self, mark: Mark, write: impl FnOnce(&mut Self) -> R) -> R {
        let limits = self.scope.uses[mark.0..].iter().filter_map(|&(index, used)| match used {
            Access::Hidden => None,
            Access::Read => Some((index, Access::Read)),
            Access::Write => Some((index, Access::Hidden)),
        });
        self.limiting(limits.collect(), write)
    }

    /// Runs `write` with nothing outside it writable.
    pub fn frozen<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> R {
        self.limiting((0..self.scope.variables.len()).map(|it| (it, Access::Read)).collect(), write)
    }

    fn limiting<R>(
        &mut self,
        limits: Vec<(usize, Access)>,
        write: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let before: Vec<_> = self.scope.variables.iter().map(|variable| variable.access).collect();
        for (index, limit) in limits {
            let access = &mut self.scope.variables[index].access;
            *access = limit.min(*access);
        }
        let result = write(self);
        self.scope.variables.iter_mut().zip(before).for_each(|(it, access)| it.access = access);
        result
    }

    pub fn has_written_since(&self, mark: Mark) -> bool {
        self.scope.uses[mark.0..].iter().any(|(_, access)| *access == Access::Write)
    }

    /// The variables that allow `access` and are not shadowed, each with its position.
    pub fn usable(&self, access: Access, wanted: impl Fn(&Kind) -> bool) -> Vec<(usize, Variable)> {
        let all = &self.scope.variables;
        let is_usable = |(index, variable): &(usize, &Variable)| {
            let is_shadowed = all[index + 1..].iter().any(|later| later.name == variable.name);
            variable.access >= access && !is_shadowed && wanted(&variable.kind)
        };
        all.iter().enumerate().filter(is_usable).map(|(index, it)| (index, it.clone())).collect()
    }

    /// Uses a variable, more likely a recent one.
    pub fn variable(&mut self, access: Access, wanted: impl Fn(&Kind) -> bool) -> Option<Variable> {
        let mut usable = self.usable(access, wanted);
        let count = usable.len().max(1);
        let chosen = self.below(count).max(self.below(count));
        let (index, variable) = (!usable.is_empty()).then(|| usable.swap_remove(chosen))?;
        self.scope.uses.push((index, access));
        Some(variable)
    }

    /// Notes a use of the variable that was declared last.
    pub fn use_latest(&mut self, access: Access) {
        self.scope.uses.push((self.variable_count() - 1, access));
    }

    pub fn variable_count(&self) -> usize {
        self.scope.variables.len()
    }

    /// The place of the trace, if it can be written here.
    pub fn trace(&mut self) -> Option<String> {
        self.variable(Access::Write, |kind| matches!(kind, Kind::Trace)).map(|it| it.name)
    }

    /// The types of what the program has declared itself.
    pub fn local_types(&self) -> Vec<Type> {
        let locals = self.scope.variables.iter().filter(|it| it.name.starts_with('v'));
        let types = locals.filter_map(|variable| match &variable.kind {
            Kind::Value(ty) | Kind::Reference(ty) | Kind::Slice(ty) => Some(ty.clone()),
            _ => None,
        });
        types.collect()
    }

    pub fn place_of(&mut self, ty: &Type, access: Access) -> Option<String> {
        self.place(access, &|other| other == ty).map(|(place, _)| place)
    }

    /// A part of one of the last two values that the program has declared.
    pub fn recent_place(&mut self) -> Option<(String, Type)> {
        let values =
            self.usable(Access::Read, |it| matches!(it, Kind::Value(_) | Kind::Reference(_)));
        let (index, variable) = values.into_iter().rev().nth(self.pick(&[0, 0, 1]))?;
        self.scope.uses.push((index, Access::Read));
        let (mut place, mut ty) = match variable.kind {
            Kind::Value(ty) => (variable.name, ty),
            Kind::Reference(ty) => (format!("(*{})", variable.name), ty),
            _ => return None,
        };
        while !ty.parts().is_empty() {
            let (field, part) = self.pick(&ty.parts());
            place += if field.is_empty() { "[0]" } else { &field };
            ty = part;
        }
        Some((place, ty))
    }

    /// A variable or a part of one, whose type is `wanted`.
    pub fn place(
        &mut self,
        access: Access,
        wanted: &dyn Fn(&Type) -> bool,
    ) -> Option<(String, Type)> {
        let mark = self.mark();
        let may_fault = self.style.faults && self.chance(25);
        let variable = self.variable(access, |kind| match kind {
            Kind::Value(ty) | Kind::Reference(ty) => ty.reaches(wanted),
            Kind::Slice(element) => may_fault && element.reaches(wanted),
            _ => false,
        })?;
        let name = variable.name;
        let (mut place, mut ty) = match variable.kind {
            Kind::Value(ty) => (name, ty),
            Kind::Reference(ty) if !wanted(&ty) && self.chance(70) => (name, ty),
            Kind::Reference(ty) => (format!("(*{name})"), ty),
            Kind::Slice(ty) => (format!("{name}[{}]", self.holding(mark, |g| g.index(3))), ty),
            Kind::Closure { .. } | Kind::Trace => return None,
        };
        loop {
            let parts: Vec<_> = ty.parts().into_iter().filter(|it| it.1.reaches(wanted)).collect();
            if wanted(&ty) && (parts.is_empty() || self.chance(40)) {
                return Some((place, ty));
            }
            let (field, part) = self.pick(&parts);
            match ty {
                Type::Array(_, len) => {
                    place += &format!("[{}]", self.holding(mark, |g| g.index(len)))
                }
                _ => place += &field,
            }
            ty = part;
        }
    }

    /// An index below `len`, or in a program that may fault, sometimes not.
    pub fn index(&mut self, len: usize) -> String {
        if self.is_exhausted() || self.chance(40) {
            return self.below(len).to_string();
        }
        let past_end = usize::from(self.style.faults && self.chance(15));
        format!("{} % {}", self.nested(|g| g.expression(&USIZE)), len + past_end)
    }
}
