//! Functions, methods, traits and constants. Each is written when something wants to use it.

use super::scope::{Access, Kind};
use super::types::{Type, U32, list};
use super::{Flow, Generator, Returns, Style};
use std::mem::{replace, take};

/// The trait that generic functions ask of their `T`.
fn score_trait(word: &Type) -> String {
    format!(
        "\
trait Score: Copy + PartialEq {{
    const BIAS: u32;
    fn make(seed: u32) -> Self;
    fn score(&self) -> {word};
    fn biased(self) -> {word} {{ self.score() ^ {word}::from(Self::BIAS) }}
}}"
    )
}

#[derive(Clone)]
pub struct Helper {
    name: String,
    /// The first is the receiver of a method.
    parameters: Vec<(Kind, Access)>,
    result: Type,
    is_method: bool,
    /// What its body may do, which a caller must allow.
    style: Style,
}

/// What the program has defined so far.
#[derive(Default)]
pub struct Definitions {
    helpers: Vec<Helper>,
    scored: Vec<Type>,
    with_operator: Vec<Type>,
}

impl Generator {
    /// Calls a function, which is new unless an earlier one fits.
    pub fn call(&mut self, ty: &Type) -> Option<String> {
        if !ty.is_concrete() {
            return None;
        } else if let Some(call) = self.recursive_call(ty) {
            return Some(call);
        }
        let fits = |it: &&Helper| {
            it.result == *ty && (it.style == self.style || it.style == Style::default())
        };
        let helper = match self.definitions.helpers.iter().find(fits).cloned() {
            Some(helper) => helper,
            None if self.is_crowded() => return None,
            None if self.chance(25) => return Some(self.generic_call(ty)),
            None => self.helper(ty),
        };
        let mark = self.mark();
        let mut arguments = Vec::new();
        for (kind, access) in &helper.parameters {
            arguments.push(self.holding(mark, |g| g.argument(kind, *access)));
        }
        Some(match (helper.is_method, &helper.parameters[0].0) {
            (true, Kind::Value(ty) | Kind::Reference(ty)) if self.chance(25) => {
                format!("{ty}::{}({})", helper.name, list(arguments))
            }
            (true, _) => {
                let receiver = arguments[0].trim_start_matches("&mut ").trim_start_matches('&');
                format!("{receiver}.{}({})", helper.name, list(&arguments[1..]))
            }
            (false, _) => format!("{}({})", helper.name, list(arguments)),
        })
    }

    pub fn argument(&mut self, kind: &Kind, access: Access) -> String {
        let borrow = access.borrow();
        match kind {
            Kind::Value(ty) if matches!(ty, Type::Struct(_)) => self.expression(ty),
            Kind::Value(ty) => self.in_context(ty),
            Kind::Reference(ty) => {
                let place = self.place_of(ty, access);
                format!(
                    "{borrow}{}",
                    place.unwrap_or_else(|| format!("({{ {} }})", self.expression(ty)))
                )
            }
            Kind::Slice(element) => match self.slice(access, &|ty| ty == element) {
                Some((slice, _)) => slice,
                None => self.fill(&format!("{borrow}[$T, $t]"), &[('T', element)]),
            },
            Kind::Closure { parameter, result, .. } => {
                self.fill("|@A| $T", &[('A', parameter), ('T', result)])
            }
            Kind::Trace => format!("{borrow}{}", self.trace().unwrap_or_else(|| "0".to_owned())),
        }
    }

    fn helper(&mut self, result: &Type) -> Helper {
        let receiver = self.chance(30).then(|| {
            let known = self.local_types().into_iter().find(|ty| matches!(ty, Type::Struct(_)));
            known.unwrap_or_else(|| self.struct_type(1))
        });
        let mut parameters: Vec<_> = (0..self.between(1, 2)).map(|_| self.parameter()).collect();
        if let Some(ty) = receiver.clone() {
            let forms = [
                (Kind::Value(ty.clone()), Access::Read),
                (Kind::Reference(ty.clone()), Access::Read),
                (Kind::Reference(ty), Access::Write),
            ];
            parameters[0] = self.pick(&forms);
        }
        parameters.extend([(Kind::Value(U32), Access::Read), (Kind::Trace, Access::Write)]);
        let (name, is_method) = (self.fresh("f"), receiver.is_some());
        let helper =
            Helper { name, parameters, result: result.clone(), is_method, style: self.style };
        self.item(|g| match &receiver {
            Some(ty) => g.indented(&format!("impl {ty}"), |g| g.define(&helper, "")),
            None => g.define(&helper, ""),
        });
        self.definitions.helpers.push(helper.clone());
        helper
    }

    pub fn parameter(&mut self) -> (Kind, Access) {
        let ty = Some(self.any_type()).filter(Type::is_concrete).unwrap_or(U32);
        let access = self.pick(&[Access::Read, Access::Write]);
        match self.below(8) {
            0..=2 => (Kind::Value(ty), access),
            3..=5 => (Kind::Reference(ty), access),
            6 => (Kind::Slice(ty), access),
            _ => (
                Kind::Closure { parameter: self.scalar_type(), result: ty, needs: Access::Write },
                Access::Write,
            ),
        }
    }

    /// Writes a function with a random body.
    fn define(&mut self, helper: &Helper, generics: &str) {
        self.in_function(&helper.result, |g| {
            let mut declarations = Vec::new();
            for (kind, access) in &helper.parameters {
                let is_receiver = helper.is_method && declarations.is_empty();
                let name = if is_receiver { "self".to_owned() } else { g.fresh("v") };
                let borrow = access.borrow();
                declarations.push(match kind {
                    Kind::Value(_) if is_receiver => name.clone(),
                    _ if is_receiver => format!("{borrow}self"),
                    Kind::Slice(ty) if !generics.is_empty() => format!("{name}: {borrow}[{ty}; N]"),
                    _ => g.declaration(&name, kind, *access),
                });
                g.declare_parameter(&name, kind, *access);
            }
            let Helper { name, result, .. } = helper;
            g.indented(&format!("fn {name}{generics}({}) -> {result}", list(declarations)), |g| {
                g.statement();
                let value = g.in_context(result);
                g.line(value);
            });
        });
    }

    /// A parameter as a signature has it.
    pub fn declaration(&self, name: &str, kind: &Kind, access: Access) -> String {
        let (borrow, mutable) =
            (access.borrow(), if access == Access::Write { "mut " } else { "" });
        match kind {
            Kind::Value(ty) => format!("{mutable}{name}: {ty}"),
            Kind::Reference(ty) => format!("{name}: {borrow}{ty}"),
            Kind::Slice(ty) => format!("{name}: {borrow}[{ty}]"),
            Kind::Closure { parameter, result, .. } => {
                format!("mut {name}: impl FnMut({parameter}) -> {result}")
            }
            Kind::Trace => format!("{name}: &mut {}", self.widest.unsigned()),
        }
    }

    pub fn declare_parameter(&mut self, name: &str, kind: &Kind, access: Access) {
        let place = if let Kind::Trace = kind { &format!("(*{name})") } else { name };
        self.declare(place, kind.clone(), access);
    }

    fn generic_call(&mut self, ty: &Type) -> String {
        self.implement_score(ty);
        let parameters = vec![
            (Kind::Slice(Type::Parameter), Access::Read),
            (Kind::Value(Type::Parameter), Access::Write),
            (Kind::Value(U32), Access::Read),
            (Kind::Trace, Access::Write),
        ];
        let (name, style) = (self.fresh("g"), self.style);
        let helper = Helper { name, parameters, result: Type::Parameter, is_method: false, style };
        self.item(|g| g.define(&helper, "<T: Score, const N: usize>"));
        let (mark, array) = (self.mark(), Type::Array(ty.clone().into(), self.between(1, 3)));
        let arguments = self.fill("&$A, ~$t, $w", &[('A', &array), ('T', ty)]);
        let trace = self.holding(mark, |g| g.argument(&Kind::Trace, Access::Write));
        format!("{}({arguments}, {trace})", helper.name)
    }

    fn implement_score(&mut self, ty: &Type) {
        let word = self.widest.unsigned();
        if self.definitions.scored.is_empty() {
            self.add_item(score_trait(&word).lines().map(str::to_owned).collect());
        }
        if self.definitions.scored.contains(ty) {
            return;
        }
        self.definitions.scored.push(ty.clone());
        let made = self.simple_body(ty, &[("seed", &U32)]);
        let lines = vec![
            format!("impl Score for {ty} {{"),
            format!("    const BIAS: u32 = {};", self.below(100)),
            format!("    fn make(seed: u32) -> Self {{ {made} }}"),
            format!("    fn score(&self) -> {word} {{ {} }}", self.digest("(*self)", ty)),
            "}".to_owned(),
        ];
        self.add_item(lines);
    }

    /// Adds two structs through an operator impl.
    pub fn operator_call(&mut self, ty: &Type) -> String {
        if !self.definitions.with_operator.contains(ty) {
            self.definitions.with_operator.push(ty.clone());
            let sum = self.simple_body(ty, &[("self", ty), ("other", ty)]);
            self.add_item(vec![
                format!("impl core::ops::Add for {ty} {{"),
                "    type Output = Self;".to_owned(),
                format!("    fn add(self, other: Self) -> Self {{ {sum} }}"),
                "}".to_owned(),
            ]);
        }
        self.fill("($T + $T)", &[('T', ty)])
    }

    /// The body of a function that calls nothing, so that it cannot recurse.
    fn simple_body(&mut self, result: &Type, parameters: &[(&str, &Type)]) -> String {
        let (budget, style) = (replace(&mut self.budget, 0), take(&mut self.style));
        let body = self.in_function(result, |g| {
            for (name, ty) in parameters {
                g.declare(name, Kind::Value((*ty).clone()), Access::Read);
            }
            g.construct(result, false)
        });
        (self.budget, self.style) = (budget, style);
        body
    }

    pub fn in_function<R>(&mut self, result: &Type, write: impl FnOnce(&mut Self) -> R) -> R {
        let flow = Flow { exits: Vec::new(), returns: Some(Returns::Value(result.clone())) };
        let outer =
            (take(&mut self.scope), replace(&mut self.flow, flow), replace(&mut self.depth, 1));
        let written = write(self);
        (self.scope, self.flow, self.depth) = outer;
        written
    }

    /// A number that is computed at build time.
    pub fn constant(&mut self, ty: &Type) -> String {
        let (name, seed) = (self.fresh("K"), self.literal(ty, true));
        let step = if ty.is_integer() { ".wrapping_mul(5) ^ 3" } else { " * 0.5 + 1.0" };
        if self.chance(50) {
            self.add_item(vec![format!("const {name}: {ty} = {seed}{step};")]);
            return name;
        }
        let fill = format!("let mut i = 1; while i < 4 {{ all[i] = all[i - 1]{step}; i += 1; }}");
        let table = format!("{{ let mut all = [{seed}; 4]; {fill} all }}");
        self.add_item(vec![format!("const {name}: [{ty}; 4] = {table};")]);
        format!("{name}[{}]", self.index(4))
    }

    /// A function that gives one of two references.
    pub fn choosing_function(&mut self, access: Access) -> String {
        let (name, reference) = (self.fresh("choose"), access.borrow().replace('&', "&'a ") + "T");
        let parameters = format!("a: {reference}, b: {reference}, first: bool");
        let body = "if first { return a; } b";
        self.add_item(vec![format!("fn {name}<'a, T>({parameters}) -> {reference} {{ {body} }}")]);
        name
    }

    /// A struct that holds a slice.
    pub fn view_struct(&mut self, access: Access) -> String {
        let (name, borrow) = (self.fresh("View"), access.borrow().replace('&', "&'a "));
        self.add_item(vec![format!("struct {name}<'a, T> {{ items: {borrow}[T] }}")]);
        name
    }

    pub fn item(&mut self, write: impl FnOnce(&mut Self)) {
        let lines = self.collect_lines(write);
        self.add_item(lines);
    }
}
