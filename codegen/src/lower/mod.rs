//! From the typed tree to the core IR, by partial evaluation.
//!
//! The structure of every value is known at build time: which fields it has, where a reference
//! points, which closure it is. Only scalars are left to run time. So generics, references,
//! closures and iterators cost nothing, and none of them reaches the IR.

mod access;
mod call;
mod cast;
mod closure;
mod constant;
mod control;
mod cycles;
mod expression;
mod flow;
mod formatter;
mod frame;
mod indirect;
mod instance;
mod int128;
mod intrinsic;
mod kernel;
mod layout;
mod message;
mod naming;
mod narrowed;
mod operator;
mod outline;
mod overloaded;
mod pack;
mod pattern;
mod provenance;
mod recursion;
mod session;
mod slot;
mod tail;
mod text;
mod tidy;
mod transmute;
mod value;

pub(crate) use session::Session;

use crate::limits::{CONSTANT_DEPTH, VALUE_BYTES};
use crate::problem::Problem;
use crate::typeck::definitions::Definitions;
use crate::typeck::solve::Solver;
use crate::typeck::ty::{Ty, holds};
use crate::typeck::typed::VariableId;
use frame::InlineFrame;
use proc_macro2::Span;
use std::collections::HashMap;
use std::rc::Rc;
use twinkernel_ir::format::{Channel, Piece};
use twinkernel_ir::{Program, Site, SiteId};
use twinkernel_middle::builder::Builder;

/// Why code has no value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    /// It jumps away, faults or loops for ever, so what follows is never run.
    Diverged,
    /// A problem is reported.
    Failed,
    /// Something that only invalid Rust or a bug of ours leads to. The expression around it reports
    /// it, so that the error has the user's line.
    Bug(&'static str),
    /// The program was lowered before all its cycles and function pointers were known.
    Stale,
}

type Flow<T> = Result<T, Stop>;

/// The value of code, or `None` if its end is never reached.
fn reached<T>(flow: Flow<T>) -> Flow<Option<T>> {
    match flow {
        Err(Stop::Diverged) => Ok(None),
        other => other.map(Some),
    }
}

/// Lowers a program until nothing is found that its start should have known.
fn until_fresh<T>(
    definitions: &Definitions,
    span: Span,
    lower: impl FnMut() -> Flow<T>,
) -> Flow<T> {
    const MOST_ATTEMPTS: usize = 128;
    let mut attempts = std::iter::repeat_with(lower).take(MOST_ATTEMPTS);
    attempts.find(|outcome| !matches!(outcome, Err(Stop::Stale))).unwrap_or_else(|| {
        let message = "each function that a pointer leads to makes a pointer to yet another, more \
                       often than a kernel can follow; list them in an array, or use an enum";
        definitions.report(Problem::refusal(span, message));
        Err(Stop::Failed)
    })
}

/// Builds one program.
struct Lowering<'a> {
    definitions: &'a Definitions,
    session: &'a Session,
    program: Program,
    sites: HashMap<Site, SiteId>,
    /// The tokens of each site.
    site_spans: Vec<Span>,
    code: Builder,
    frame: InlineFrame,
    /// The user's tokens that are being lowered.
    here: Span,
    outlines: outline::Outlines,
    slots: Vec<Rc<slot::SlotState>>,
    for_loops: Vec<Rc<control::ForLoop>>,
    texts: text::Texts,
    /// The user's functions around this point, outermost first.
    open_calls: Vec<cycles::Identity>,
    /// The recursions around this point in the current IR function, outermost first.
    regions: Vec<recursion::Region>,
    /// How many calls deep a recursion may go.
    stack: u32,
    /// The type of each function pointer that is called, and how many targets it had then.
    pointer_calls: Vec<(Ty, usize)>,
    /// A function was inlined that has turned out to recurse.
    is_stale: bool,
    /// How many expressions have been lowered.
    size: usize,
    /// The same for the details of panics, which `size` leaves out.
    details_size: usize,
    /// Where the message goes that is being written.
    channel: Option<Channel>,
    /// This is inside what the NaN check takes for one operation.
    is_computing: bool,
    largest_value: u64,
}

impl<'a> Lowering<'a> {
    fn new(
        definitions: &'a Definitions,
        session: &'a Session,
        frame: InlineFrame,
        here: Span,
    ) -> Self {
        let mut lowering = Self {
            definitions,
            session,
            program: Program::default(),
            sites: HashMap::new(),
            site_spans: Vec::new(),
            code: Builder::default(),
            frame,
            here,
            outlines: outline::Outlines::default(),
            slots: Vec::new(),
            for_loops: Vec::new(),
            texts: text::Texts::default(),
            open_calls: Vec::new(),
            regions: Vec::new(),
            stack: CONSTANT_DEPTH,
            pointer_calls: Vec::new(),
            is_stale: false,
            size: 0,
            details_size: 0,
            channel: None,
            is_computing: false,
            largest_value: VALUE_BYTES,
        };
        // Site 0 stands in where an access cannot race, and so needs no line.
        lowering.site("");
        lowering
    }

    /// Whether the program computes a constant, and is no kernel.
    fn is_constant(&self) -> bool {
        self.largest_value != VALUE_BYTES
    }

    fn check_fresh(&self) -> Flow<()> {
        if self.is_stale || self.misses_targets() { Err(Stop::Stale) } else { Ok(()) }
    }

    fn site(&mut self, message: &str) -> SiteId {
        self.site_with(message, Vec::new())
    }

    fn site_with(&mut self, message: &str, details: Vec<Piece>) -> SiteId {
        let (file, line) = self.definitions.items.place(self.here);
        let site = Site { file, line, message: message.to_owned(), details, run: None };
        *self.sites.entry(site).or_insert_with_key(|site| {
            self.program.sites.push(site.clone());
            self.site_spans.push(self.here);
            SiteId::new(self.site_spans.len() - 1)
        })
    }

    /// A type of the current body, as it is in the current instance.
    fn concrete(&self, ty: &Ty) -> Ty {
        let instance = &self.frame.instance;
        let ty = instance.body.solved(ty);
        if ty.holds(holds::PARAMETER) {
            Solver::concrete(self.definitions, &ty.substitute(&instance.arguments), self.here)
        } else {
            ty
        }
    }

    fn variable_type(&self, id: VariableId) -> Ty {
        self.concrete(&self.frame.instance.body.variables[id.0 as usize].1)
    }

    fn in_frame<T>(&mut self, frame: InlineFrame, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = inside(self);
        self.frame = outer;
        result
    }

    fn at<T>(&mut self, span: Span, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.here, self.frame.instance.blame.unwrap_or(span));
        let result = inside(self);
        self.here = outer;
        result
    }

    /// Like [`Self::at`], and a [`Stop::Bug`] inside becomes an error there.
    fn blaming<T>(&mut self, span: Span, inside: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.at(span, |this| {
            let flow = inside(this);
            this.reporting(flow)
        })
    }

    fn refuse<T>(&self, message: impl std::fmt::Display) -> Flow<T> {
        self.definitions.report(Problem::refusal(self.here, message));
        Err(Stop::Failed)
    }

    fn doubt<T>(&self, message: impl std::fmt::Display) -> Flow<T> {
        self.definitions.report(Problem::doubt(self.here, message));
        Err(Stop::Failed)
    }

    /// Turns a [`Stop::Bug`] into an error here, unless it only follows from an earlier problem.
    fn reporting<T>(&self, flow: Flow<T>) -> Flow<T> {
        match flow {
            Err(Stop::Bug(_)) if self.definitions.has_problems() => Err(Stop::Failed),
            Err(Stop::Bug(what)) => self.doubt(crate::problem::bug(what)),
            other => other,
        }
    }
}
