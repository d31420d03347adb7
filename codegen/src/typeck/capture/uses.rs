//! Lists what a body does with its variables, in the order in which it runs.

use crate::typeck::definitions::Definitions;
use crate::typeck::ty::{Kind, Mutability, Ty};
use crate::typeck::typed::{
    Body, Closure, Condition, Expr, ExprKind, FormatTarget, Pattern, PatternKind, Projection,
    Statement, VariableId,
};
use proc_macro2::Span;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Declare,
    /// It is matched against `_`, which does not look at it.
    Mention,
    Borrow,
    /// A shared reference is used by value.
    Copy,
    /// It is used by value, which copies or moves it.
    Consume,
    /// A closure is called, which borrows or moves it.
    Call,
    Mutate,
    /// All of it is replaced, which is also allowed after a move.
    Assign,
}

#[derive(Clone)]
pub(super) struct Place {
    pub(super) variable: VariableId,
    pub(super) path: Vec<Projection>,
}

impl Place {
    pub(super) fn contains(&self, other: &Self) -> bool {
        self.variable == other.variable && other.path.starts_with(&self.path)
    }
}

#[derive(Clone)]
pub(super) struct Use {
    pub(super) place: Place,
    pub(super) access: Access,
    /// Of two uses in one stretch of code, the second runs whenever the first has.
    pub(super) stretch: u32,
}

pub(super) struct ClosureSite<'b> {
    pub(super) closure: &'b Closure,
    pub(super) span: Span,
    /// The uses in its body.
    pub(super) uses: Range<usize>,
    /// The stretch that makes it.
    pub(super) stretch: u32,
}

#[derive(Default)]
pub(super) struct Uses<'b> {
    pub(super) all: Vec<Use>,
    pub(super) closures: Vec<ClosureSite<'b>>,
    /// The uses in each loop and closure, which may run again.
    pub(super) repeated: Vec<Range<usize>>,
}

impl<'b> Uses<'b> {
    pub(super) fn of(definitions: &Definitions, body: &'b Body) -> Self {
        let uses = Self::default();
        let mut walker = Walker { definitions, body, uses, stretch: 0, stretches: 0, jumps: 0 };
        body.code.parameters.iter().for_each(|parameter| walker.pattern(parameter, None));
        walker.value(&body.code.value);
        walker.uses
    }
}

/// A place, or the one that holds what is named. A closure cannot capture an element of an array
/// or a field of an enum by itself.
#[derive(Clone)]
enum Reach {
    Exact(Place),
    Inside(Place),
    /// An element, which cannot be moved out.
    Indexed(Place),
}

impl Reach {
    fn step(mut self, projection: Projection) -> Self {
        if let Self::Exact(place) = &mut self {
            place.path.push(projection);
        }
        self
    }

    fn place(self) -> Place {
        let (Self::Exact(place) | Self::Inside(place) | Self::Indexed(place)) = self;
        place
    }

    fn inside(self) -> Self {
        if let Self::Exact(place) = self { Self::Inside(place) } else { self }
    }
}

struct Walker<'d, 'b> {
    definitions: &'d Definitions,
    body: &'b Body,
    uses: Uses<'b>,
    stretch: u32,
    stretches: u32,
    jumps: u32,
}

impl<'b> Walker<'_, 'b> {
    fn record(&mut self, reach: Option<Reach>, access: Access) {
        let Some(reach) = reach else { return };
        let access = match (&reach, access) {
            (Reach::Indexed(_), Access::Copy | Access::Consume) => Access::Borrow,
            (Reach::Indexed(_) | Reach::Inside(_), Access::Assign) => Access::Mutate,
            _ => access,
        };
        self.uses.all.push(Use { place: reach.place(), access, stretch: self.stretch });
    }

    fn by_value(&self, ty: &Ty) -> Access {
        match self.body.solved(ty).kind() {
            Kind::Primitive(_) => Access::Borrow,
            Kind::Reference(Mutability::Shared) => Access::Copy,
            _ => Access::Consume,
        }
    }

    fn new_stretch(&mut self) {
        self.stretches += 1;
        self.stretch = self.stretches;
    }

    /// Walks code that may not run. If it can jump, so may what follows.
    fn branch(&mut self, inside: impl FnOnce(&mut Self)) {
        let (stretch, jumps) = (self.stretch, self.jumps);
        self.new_stretch();
        inside(self);
        if self.jumps == jumps { self.stretch = stretch } else { self.new_stretch() }
    }

    fn repeated(&mut self, inside: impl FnOnce(&mut Self)) -> Range<usize> {
        let start = self.uses.all.len();
        self.branch(inside);
        self.uses.repeated.push(start..self.uses.all.len());
        start..self.uses.all.len()
    }

    /// What `expr` names, if that is in a variable. What it computes on the way is walked.
    fn reach(&mut self, expr: &'b Expr) -> Option<Reach> {
        match &expr.kind {
            ExprKind::Variable(id) => Some(Reach::Exact(Place { variable: *id, path: Vec::new() })),
            ExprKind::Field(base, field) => Some(self.reach(base)?.step(Projection::Field(*field))),
            ExprKind::Deref(base) => Some(self.reach(base)?.step(Projection::Deref)),
            ExprKind::OverloadedDeref(base) => Some(Reach::Indexed(self.reach(base)?.place())),
            ExprKind::AsSlice(base) => Some(self.reach(base)?.inside()),
            ExprKind::Index(base, index) => {
                let base = self.reach(base);
                self.value(index);
                Some(Reach::Indexed(base?.place()))
            }
            _ => {
                self.value(expr);
                None
            }
        }
    }

    fn access(&mut self, expr: &'b Expr, access: Access) {
        let reach = self.reach(expr);
        self.record(reach, access);
    }

    fn value(&mut self, expr: &'b Expr) {
        use ExprKind as E;
        match &expr.kind {
            E::Variable(_)
            | E::Field(..)
            | E::Index(..)
            | E::Deref(_)
            | E::OverloadedDeref(_)
            | E::AsSlice(_) => {
                self.access(expr, self.by_value(&expr.ty));
            }
            E::Literal(_) | E::Constant(..) | E::ConstGeneric(_) | E::Function | E::Error => {}
            E::Closure(closure) => self.closure(closure, expr.span),
            E::Construct { fields, base, .. } => self.construct(fields, base.as_deref()),
            E::Array(elements) => elements.iter().for_each(|element| self.value(element)),
            E::Repeat(inner) | E::Unary(_, inner) | E::Cast(inner) => self.value(inner),
            E::Format(format) => {
                format.arguments.iter().flatten().for_each(|argument| self.value(argument));
                if let FormatTarget::Panic(message) = &format.target {
                    self.value(message);
                }
            }
            E::Borrow(mutability, place) => self.access(place, borrow(*mutability)),
            E::Call(callee, arguments) => {
                self.access(callee, Access::Call);
                arguments.iter().for_each(|argument| self.value(argument));
            }
            E::Binary(_, left, right) => {
                [left, right].into_iter().for_each(|side| self.value(side))
            }
            E::Compare(_, left, right) => {
                [left, right].into_iter().for_each(|side| self.access(side, Access::Borrow));
            }
            E::And(left, right) | E::Or(left, right) => {
                self.value(left);
                self.branch(|this| this.value(right));
            }
            E::Assign(op, place, value) => {
                self.value(value);
                self.access(place, if op.is_none() { Access::Assign } else { Access::Mutate });
            }
            E::Block { statements, tail, .. } => {
                statements.iter().for_each(|statement| self.statement(statement));
                tail.iter().for_each(|tail| self.value(tail));
            }
            E::If { conditions, then, otherwise } => {
                self.branch(|this| this.guarded(conditions, then));
                self.branch(|this| this.value(otherwise));
            }
            E::Match(value, arms) => {
                let reach = self.reach(value);
                self.record(reach.clone(), Access::Mention);
                for arm in arms {
                    self.branch(|this| {
                        this.pattern(&arm.pattern, reach.clone());
                        this.guarded(&arm.guard, &arm.body);
                    });
                }
            }
            E::While { conditions, body, .. } => {
                self.repeated(|this| this.guarded(conditions, body));
            }
            E::For(iterator, round) => {
                self.value(iterator);
                self.repeated(|this| {
                    this.pattern(&round.pattern, None);
                    this.value(&round.body);
                });
            }
            E::Break(_, value) | E::Return(value) => {
                self.value(value);
                self.jumps += 1;
            }
            E::Continue(_) => self.jumps += 1,
        }
    }

    fn closure(&mut self, closure: &'b Closure, span: Span) {
        let (stretch, jumps) = (self.stretch, self.jumps);
        let uses = self.repeated(|this| {
            closure.code.parameters.iter().for_each(|parameter| this.pattern(parameter, None));
            this.value(&closure.code.value);
            // Its jumps stay inside it.
            this.jumps = jumps;
        });
        self.uses.closures.push(ClosureSite { closure, span, uses, stretch });
    }

    fn construct(&mut self, fields: &'b [(u32, Expr)], base: Option<&'b Expr>) {
        fields.iter().for_each(|(_, field)| self.value(field));
        let Some(base) = base else { return };
        let reach = self.reach(base);
        self.record(reach.clone(), Access::Mention);
        if let Kind::Adt(id) = self.body.solved(&base.ty).kind() {
            let count = self.definitions.fields(id).first().map_or(0, Vec::len) as u32;
            for field in (0..count).filter(|field| fields.iter().all(|(given, _)| given != field)) {
                self.record(
                    reach.clone().map(|it| it.step(Projection::Field(field))),
                    Access::Consume,
                );
            }
        }
    }

    fn statement(&mut self, statement: &'b Statement) {
        match statement {
            Statement::Expr(expr) => self.value(expr),
            Statement::Let { pattern, value, otherwise } => {
                let reach = value.as_ref().and_then(|value| self.reach(value));
                self.branch(|this| otherwise.iter().for_each(|block| this.value(block)));
                self.pattern(pattern, reach);
            }
        }
    }

    fn guarded(&mut self, conditions: &'b [Condition], body: &'b Expr) {
        for condition in conditions {
            match condition {
                Condition::Holds(expr) => self.value(expr),
                Condition::Matches(pattern, value) => {
                    let reach = self.reach(value);
                    self.pattern(pattern, reach);
                }
            }
            self.new_stretch();
        }
        self.value(body);
    }

    fn pattern(&mut self, pattern: &Pattern, mut reach: Option<Reach>) {
        let is_enum = |this: &Self| {
            let kind = this.body.solved(&pattern.ty).kind();
            matches!(kind, Kind::Adt(id) if this.definitions.get(id).is_enum())
        };
        match &pattern.kind {
            PatternKind::Any => self.record(reach.clone(), Access::Mention),
            PatternKind::Bind { variable, borrow: by, .. } => {
                self.record(reach.clone(), by.map_or_else(|| self.by_value(&pattern.ty), borrow));
                let own = Place { variable: *variable, path: Vec::new() };
                self.record(Some(Reach::Exact(own)), Access::Declare);
            }
            PatternKind::Deref(_) => reach = reach.map(|reach| reach.step(Projection::Deref)),
            PatternKind::Fields { fields, .. } if !is_enum(self) => {
                self.record(reach.clone(), Access::Mention);
                for (field, inner) in fields {
                    self.pattern(inner, reach.clone().map(|it| it.step(Projection::Field(*field))));
                }
                return;
            }
            PatternKind::Fields { .. } | PatternKind::Sequence { .. } | PatternKind::Compare(_) => {
                self.record(reach.clone(), Access::Borrow);
                reach = reach.map(Reach::inside);
            }
            PatternKind::Or(_) => {}
        }
        pattern.parts().into_iter().for_each(|part| self.pattern(part, reach.clone()));
    }
}

fn borrow(mutability: Mutability) -> Access {
    if mutability == Mutability::Mutable { Access::Mutate } else { Access::Borrow }
}
