//! Function bodies after inference: every name is resolved, and every borrow and dereference that
//! Rust leaves implicit is written out.

use crate::library::macros::template::Part;
use crate::problem::Problem;
use crate::typeck::ty::{DefId, Kind, Mutability, Ty, holds};
use proc_macro2::Span;
use std::rc::Rc;
use twinkernel_ir::format::Channel;
use twinkernel_ir::{BinaryOp, Comparison, UnaryOp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct VariableId(pub(crate) u32);

/// A loop or a labelled block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TargetId(pub(crate) u32);

pub(crate) struct Body {
    pub(crate) code: Rc<Code>,
    pub(crate) variables: Vec<(Mutability, Ty)>,
    /// What each closure captures, by [`Closure::index`].
    pub(crate) captures: Vec<Vec<Capture>>,
    /// What each inference variable in the tree turned out to be.
    pub(crate) solution: Vec<Ty>,
    /// The user's functions and constants that it names.
    pub(crate) mentions: Vec<DefId>,
    pub(crate) problems: Vec<Problem>,
}

impl Body {
    /// A type of the tree in terms of the body's generic parameters.
    pub(crate) fn solved(&self, ty: &Ty) -> Ty {
        match ty.kind() {
            Kind::Variable(index) => self.solution[index as usize].clone(),
            _ if ty.holds(holds::VARIABLE) => ty.map_parts(|part| self.solved(part)),
            _ => ty.clone(),
        }
        .without_closure_indices()
    }
}

/// A function, a closure, or the value of a constant.
pub(crate) struct Code {
    pub(crate) parameters: Vec<Pattern>,
    pub(crate) value: Expr,
    pub(crate) output: Ty,
}

pub(crate) struct Closure {
    /// Among the closures of its body.
    pub(crate) index: usize,
    pub(crate) code: Code,
    pub(crate) is_move: bool,
}

/// A variable or a part of one, such as `*state.rest`, that a closure takes when it is made. No
/// capture of a closure lies inside another.
pub(crate) struct Capture {
    pub(crate) variable: VariableId,
    pub(crate) path: Vec<Projection>,
    pub(crate) kind: CaptureKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Projection {
    /// Of a tuple or a struct.
    Field(u32),
    Deref,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CaptureKind {
    Borrowed,
    /// The closure has a copy, which it only reads.
    Copied,
    /// The closure has a copy, which it changes from call to call.
    State,
}

pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) ty: Ty,
    /// The token that a panic here would name.
    pub(crate) span: Span,
}

pub(crate) enum Literal {
    /// Also a `bool` or a `char`.
    Integer(i128),
    /// Rounding to `f64` and then to `f32` would round twice.
    Float(f32, f64),
    Text(Rc<str>),
}

pub(crate) enum ExprKind {
    Literal(Literal),
    Variable(VariableId),
    /// Of a trait or not, with all generic arguments.
    Constant(DefId, Vec<Ty>),
    ConstGeneric(Ty),
    /// A function or a constructor. Its type says which.
    Function,
    Closure(Rc<Closure>),
    /// A tuple, a struct or a variant. Fields are in the order of evaluation.
    Construct {
        variant: u32,
        fields: Vec<(u32, Expr)>,
        base: Option<Box<Expr>>,
    },
    Array(Vec<Expr>),
    Repeat(Box<Expr>),
    Field(Box<Expr>, u32),
    /// Built in for an array or a slice with a `usize`, else through `Index` or `IndexMut`.
    Index(Box<Expr>, Box<Expr>),
    Deref(Box<Expr>),
    /// Through `Deref`, or `DerefMut` where the place is changed.
    OverloadedDeref(Box<Expr>),
    Borrow(Mutability, Box<Expr>),
    /// The place of an array, as a slice.
    AsSlice(Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    // Operators are built in or calls, which in generic code depends on the instance.
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// `as`, or a coercion to a function pointer or a `&dyn`.
    Cast(Box<Expr>),
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    Block {
        statements: Vec<Statement>,
        tail: Option<Box<Expr>>,
        target: Option<TargetId>,
    },
    If {
        conditions: Vec<Condition>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Match(Box<Expr>, Vec<Arm>),
    /// `loop` has no conditions.
    While {
        target: TargetId,
        conditions: Vec<Condition>,
        body: Box<Expr>,
    },
    /// The expression is an iterator already.
    For(Box<Expr>, Rc<ForBody>),
    Break(TargetId, Box<Expr>),
    Continue(TargetId),
    Return(Box<Expr>),
    Format(Box<Format>),
    /// The problem is reported.
    Error,
}

/// A call of a macro that takes a format string.
pub(crate) struct Format {
    pub(crate) target: FormatTarget,
    pub(crate) parts: Vec<Part>,
    /// Each is borrowed. A panic lacks those that a kernel cannot have.
    pub(crate) arguments: Vec<Option<Expr>>,
}

pub(crate) enum FormatTarget {
    Print(Channel),
    /// A fault with this message, whose details the parts are.
    Panic(Expr),
    /// The message that is being written.
    Write,
}

pub(crate) struct ForBody {
    pub(crate) target: TargetId,
    pub(crate) pattern: Pattern,
    pub(crate) body: Expr,
}

pub(crate) enum Statement {
    Let { pattern: Pattern, value: Option<Expr>, otherwise: Option<Expr> },
    Expr(Expr),
}

/// One link of an `&&` chain.
pub(crate) enum Condition {
    Holds(Expr),
    Matches(Pattern, Expr),
}

pub(crate) struct Arm {
    pub(crate) pattern: Pattern,
    pub(crate) guard: Vec<Condition>,
    pub(crate) body: Expr,
}

#[derive(Clone)]
pub(crate) struct Pattern {
    pub(crate) kind: PatternKind,
    /// The type of what it is matched against.
    pub(crate) ty: Ty,
    pub(crate) span: Span,
}

#[derive(Clone)]
pub(crate) enum PatternKind {
    Any,
    Bind {
        variable: VariableId,
        borrow: Option<Mutability>,
        also: Option<Box<Pattern>>,
    },
    Deref(Box<Pattern>),
    /// A tuple, a struct or a variant.
    Fields {
        variant: u32,
        fields: Vec<(u32, Pattern)>,
    },
    /// An array or a slice.
    Sequence {
        first: Vec<Pattern>,
        rest: Option<Box<Pattern>>,
        last: Vec<Pattern>,
    },
    /// A literal or a constant is one comparison, and a range is one or two.
    Compare(Vec<(Comparison, Rc<Expr>)>),
    Or(Vec<Pattern>),
}

impl Pattern {
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match &self.kind {
            PatternKind::Any | PatternKind::Compare(_) => Vec::new(),
            PatternKind::Bind { also, .. } => also.as_deref().into_iter().collect(),
            PatternKind::Deref(inner) => vec![inner],
            PatternKind::Fields { fields, .. } => fields.iter().map(|(_, field)| field).collect(),
            PatternKind::Sequence { first, rest, last } => {
                first.iter().chain(rest.as_deref()).chain(last).collect()
            }
            PatternKind::Or(cases) => cases.iter().collect(),
        }
    }

    /// The variable that takes the whole value, if that is all that the pattern does.
    pub(crate) fn as_variable(&self) -> Option<VariableId> {
        match self.kind {
            PatternKind::Bind { variable, borrow: None, also: None } => Some(variable),
            _ => None,
        }
    }

    /// Whether it takes a `&mut` to the matched value itself, or to a part of that.
    pub(crate) fn borrows_mutably(&self) -> bool {
        match self.kind {
            PatternKind::Bind { borrow: Some(Mutability::Mutable), .. } => true,
            PatternKind::Deref(_) => false,
            _ => self.parts().into_iter().any(Self::borrows_mutably),
        }
    }

    pub(crate) fn parts_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            PatternKind::Any | PatternKind::Compare(_) => Vec::new(),
            PatternKind::Bind { also, .. } => also.as_deref_mut().into_iter().collect(),
            PatternKind::Deref(inner) => vec![inner],
            PatternKind::Fields { fields, .. } => {
                fields.iter_mut().map(|(_, field)| field).collect()
            }
            PatternKind::Sequence { first, rest, last } => {
                first.iter_mut().chain(rest.as_deref_mut()).chain(last).collect()
            }
            PatternKind::Or(cases) => cases.iter_mut().collect(),
        }
    }

    /// The variables that it binds, in order.
    pub(crate) fn variables(&self) -> Vec<VariableId> {
        let own =
            if let PatternKind::Bind { variable, .. } = self.kind { Some(variable) } else { None };
        let parts = self.parts().into_iter().take(if let PatternKind::Or(_) = self.kind {
            1
        } else {
            usize::MAX
        });
        own.into_iter().chain(parts.flat_map(Self::variables)).collect()
    }

    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.any(test))
    }
}

impl Expr {
    /// The variable that it is, or is a part of.
    pub(crate) fn owner(&self) -> Option<VariableId> {
        match &self.kind {
            ExprKind::Variable(id) => Some(*id),
            ExprKind::Field(base, _) | ExprKind::Index(base, _) => base.owner(),
            _ => None,
        }
    }

    pub(crate) fn is_place(&self) -> bool {
        match &self.kind {
            ExprKind::Variable(_)
            | ExprKind::Deref(_)
            | ExprKind::OverloadedDeref(_)
            | ExprKind::Index(..) => true,
            ExprKind::Field(base, _) | ExprKind::AsSlice(base) => base.is_place(),
            _ => false,
        }
    }
}
