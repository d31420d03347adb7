//! A compact text form of a program, for people who debug the compiler.
//!
//! Values are `v0`, locals `l0`, constants `c0`, functions `f0`, records `r0` and labels `'0`. `@12` is a line.
//! Uniforms, memories and private variables go by their names.

use crate::{
    AtomicOp, BinaryOp, Comparison, Computation, Function, KernelForm, Literal, MemorySpace,
    Operand, Operation, Place, Private, Program, Root, Scalar, SiteId, Statement, Step, SubgroupOp,
    Type, UnaryOp, ValueId,
};
use std::fmt::{Debug, Display, Formatter, Result};

/// How many scalars of a constant are shown.
const SHOWN_SCALARS: usize = 16;

impl Computation {
    /// The operator or the method.
    pub fn name(&self) -> &str {
        match self {
            Self::Operator(op) => op.symbol(),
            Self::Method(name) => name,
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Array(element, len) => write!(f, "[{element}; {len}]"),
            Self::Struct(fields) => write!(f, "({})", list(fields.iter())),
        }
    }
}

/// The value as Rust's `Debug` shows it. The alternate form has the type as a suffix.
impl Display for Literal {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self.scalar() {
            Scalar::Bool => return write!(f, "{}", self.bits() != 0),
            Scalar::F32 => write!(f, "{:?}", self.float() as f32)?,
            Scalar::F64 => write!(f, "{:?}", self.float())?,
            _ => write!(f, "{}", self.integer())?,
        }
        if f.alternate() { f.write_str(self.scalar().name()) } else { Ok(()) }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Value(value) => write!(f, "v{}", value.0),
            Self::Literal(literal) => write!(f, "{literal:#}"),
        }
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.form {
            KernelForm::Map { items, output } => {
                let items = list(items.iter().map(|item| format!("{}: {}", item.name, item.ty)));
                writeln!(f, "map {}({items}) -> {output}", self.name)?;
            }
            KernelForm::Grid { workgroup_size: None } => writeln!(f, "grid {}", self.name)?,
            KernelForm::Grid { workgroup_size: Some(size) } => {
                writeln!(f, "grid {} {size:?}", self.name)?;
            }
        }
        for uniform in &self.uniforms {
            writeln!(f, "uniform {}: {}", uniform.name, uniform.ty)?;
        }
        for memory in &self.memories {
            let (space, len) = match memory.space {
                MemorySpace::Table => ("table", None),
                MemorySpace::Writable => ("writable", None),
                MemorySpace::Shared { len } => ("shared", len),
            };
            let atomic = if memory.atomic { "atomic " } else { "" };
            let len = len.map(|len| format!("; {len}")).unwrap_or_default();
            writeln!(f, "{space} {}: [{atomic}{}{len}]", memory.name, memory.element)?;
        }
        for private in &self.privates {
            let Private { name, ty, initial, is_output } = private;
            let output = if *is_output { ", the output" } else { "" };
            writeln!(f, "private {name}: {ty} = {initial:?}{output}")?;
        }
        for (index, constant) in self.constants.iter().enumerate() {
            let scalars = list(constant.scalars.iter().take(SHOWN_SCALARS));
            let more = if constant.scalars.len() > SHOWN_SCALARS { ", .." } else { "" };
            writeln!(f, "const c{index}: {} = {scalars}{more}", constant.ty)?;
        }
        for (index, function) in self.functions.iter().enumerate() {
            Printer { program: self, function }.function(f, index)?;
        }
        Ok(())
    }
}

/// Prints programs that are not valid too: what is missing shows as `?`.
pub(crate) struct Printer<'a> {
    pub program: &'a Program,
    pub function: &'a Function,
}

impl Printer<'_> {
    fn function(&self, f: &mut Formatter, index: usize) -> Result {
        let Function { name, parameters, result, locals, body, .. } = self.function;
        let cold = if self.function.cold { "cold " } else { "" };
        let parameters = list(parameters.iter().map(|value| self.definition(*value)));
        let result = result.as_ref().map(|ty| format!(" -> {ty}")).unwrap_or_default();
        let like = self.function.approximation.map(|it| format!(" ~{it:?}")).unwrap_or_default();
        writeln!(f, "{cold}fn f{index} {name}({parameters}){result}{like} {{")?;
        if !locals.is_empty() {
            let locals = locals.iter().enumerate().map(|(index, ty)| format!("l{index}: {ty}"));
            writeln!(f, "  var {}", list(locals))?;
        }
        self.block(f, body, 1)?;
        writeln!(f, "}}")
    }

    fn block(&self, f: &mut Formatter, block: &[Statement], depth: usize) -> Result {
        let indent = "  ".repeat(depth);
        for statement in block {
            write!(f, "{indent}{}", self.heading(statement))?;
            for (position, inner) in statement.blocks().enumerate() {
                if position == 0 || !inner.is_empty() {
                    writeln!(f, "{} {{", if position == 0 { "" } else { " else" })?;
                    self.block(f, inner, depth + 1)?;
                    write!(f, "{indent}}}")?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }

    /// A statement without the blocks inside it.
    pub fn heading(&self, statement: &Statement) -> String {
        match statement {
            Statement::Let(value, operation) => {
                format!("{} = {}", self.definition(*value), self.operation(operation))
            }
            Statement::Run(operation) => self.operation(operation),
            Statement::Store(place, value) => format!("{} <- {value}", self.place(place)),
            Statement::If { condition, .. } => format!("if {condition}"),
            Statement::Block { label, .. } => format!("'{}:", label.0),
            Statement::Loop { label, .. } => format!("'{}: loop", label.0),
            Statement::For { label, counter, start, end, inclusive, .. } => {
                let dots = if *inclusive { "..=" } else { ".." };
                format!("'{}: for {} in {start}{dots}{end}", label.0, self.definition(*counter))
            }
            Statement::Break(label) => format!("break '{}", label.0),
            Statement::Continue(label) => format!("continue '{}", label.0),
            Statement::Return(None) => "return".to_owned(),
            Statement::Return(Some(value)) => format!("return {value}"),
            Statement::Check { condition, site, values } => {
                let message = self.program.sites.get(site.index()).map_or("", |it| &it.message);
                let values = values.iter().map(|value| format!(" {value}")).collect::<String>();
                format!("check {condition} {message:?}{values} {}", self.line(*site))
            }
            Statement::Show { record, values } => format!("show r{}({})", record.0, list(values)),
            Statement::Computed { result, by, operands, site } => {
                format!("{result} is from {}({}) {}", by.name(), list(operands), self.line(*site))
            }
            Statement::Abandon { condition, site } => {
                format!("abandon if {condition} {}", self.line(*site))
            }
            Statement::Barrier(site) => format!("barrier {}", self.line(*site)),
        }
    }

    fn operation(&self, operation: &Operation) -> String {
        match operation {
            Operation::Unary(UnaryOp::Negate, operand) => format!("-{operand}"),
            Operation::Unary(UnaryOp::Not, operand) => format!("!{operand}"),
            Operation::Binary { op, left, right, overflow } => {
                let line = overflow.map(|site| format!(" {}", self.line(site)));
                format!("{left} {} {right}{}", op.symbol(), line.unwrap_or_default())
            }
            Operation::Compare(comparison, left, right) => {
                format!("{left} {} {right}", comparison.symbol())
            }
            Operation::Cast(operand, to) => format!("{operand} as {}", to.name()),
            Operation::Bitcast(operand, _) => format!("bitcast({operand})"),
            Operation::Select { condition, then, otherwise } => {
                format!("{condition} ? {then} : {otherwise}")
            }
            Operation::Intrinsic(intrinsic, operands) => {
                format!("{intrinsic:?}({})", list(operands))
            }
            Operation::Compose(parts) => format!("{{{}}}", list(parts)),
            Operation::Zero => "zero".to_owned(),
            Operation::Extract(operand, index) => format!("{operand}.{index}"),
            Operation::Load(place) => self.place(place),
            Operation::Len(memory) => format!("{}.len", self.memory(memory.index())),
            Operation::Call(function, arguments) => format!("f{}({})", function.0, list(arguments)),
            Operation::Thread(query) => format!("{query:?}"),
            Operation::Atomic(op, place) => {
                let operands = match *op {
                    AtomicOp::CompareExchange { expected, new } => vec![expected, new],
                    _ => op.operand().into_iter().collect(),
                };
                format!("atomic {}.{}({})", self.place(place), variant(op), list(operands))
            }
            Operation::UniformLoad(place, _) => format!("uniform_load {}", self.place(place)),
            Operation::Subgroup(SubgroupOp::Shuffle(lane), value, _) => {
                format!("subgroup Shuffle({value}, {lane})")
            }
            Operation::Subgroup(op, value, _) => format!("subgroup {op:?}({value})"),
            Operation::GroupFaulted(_) => "group_faulted".to_owned(),
        }
    }

    fn place(&self, place: &Place) -> String {
        let root = match place.root {
            Root::Local(local) => format!("l{}", local.0),
            Root::Private(private) => {
                self.program.privates.get(private.index()).map_or("?", |it| &it.name).to_owned()
            }
            Root::Constant(constant) => format!("c{}", constant.0),
            Root::Uniform(uniform) => {
                self.program.uniforms.get(uniform.index()).map_or("?", |it| &it.name).to_owned()
            }
            Root::Element { memory, index, .. } => {
                format!("{}[{index}]", self.memory(memory.index()))
            }
        };
        place.steps.iter().fold(root, |text, step| match step {
            Step::Field(field) => format!("{text}.{field}"),
            Step::Index(index) => format!("{text}[{index}]"),
        })
    }

    fn memory(&self, index: usize) -> &str {
        self.program.memories.get(index).map_or("?", |memory| &memory.name)
    }

    fn definition(&self, value: ValueId) -> String {
        match self.function.values.get(value.index()) {
            Some(ty) => format!("v{}: {ty}", value.0),
            None => format!("v{}: ?", value.0),
        }
    }

    fn line(&self, site: SiteId) -> String {
        self.program.sites.get(site.index()).map_or("@?".to_owned(), |it| format!("@{}", it.line))
    }
}

impl BinaryOp {
    /// The operator in Rust.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
        }
    }
}

impl Comparison {
    /// The operator in Rust.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }
}

/// The name of an enum's variant.
fn variant(value: &impl Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
