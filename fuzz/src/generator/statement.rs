//! Statements, and how their results reach the program's output.

use super::Generator;
use super::pattern::Matching;
use super::scope::{Access, Kind};
use super::types::{Type, list};

impl Generator {
    pub fn statement(&mut self) {
        if self.recursive_statement() {
            return;
        } else if self.is_crowded() {
            return if self.chance(50) { self.assignment() } else { self.binding_statement() };
        }
        match self.below(32) {
            0..=4 => self.binding_statement(),
            5 => self.inferred_later(),
            6 => self.destructuring(),
            7..=10 => self.assignment(),
            11..=13 => self.if_statement(),
            14 | 15 => self.match_statement(),
            16..=19 => self.loop_statement(),
            20..=24 => self.borrowing_statement(),
            25 => self.closure_statement(),
            26 if self.style.faults => {
                let checks = [
                    "assert!($B || $B);",
                    "assert_ne!($I, ~$I);",
                    "if $B && $B { panic!(\"no\"); }",
                ];
                let check = self.one_of(&[&checks], &Type::Bool);
                self.line(check);
            }
            _ => self.jump(),
        }
    }

    /// Writes `heading { .. }` around a few statements, after `first`.
    pub fn braces(&mut self, heading: &str, first: impl FnOnce(&mut Self)) {
        self.indented(heading, |g| {
            first(g);
            for _ in 0..g.between(1, 2) {
                g.statement();
            }
        });
    }

    /// `let`, and then the new variable is observed.
    pub fn binding_statement(&mut self) {
        let ty = self.any_type();
        let name = self.bind(&ty);
        self.observe(&name, &ty);
    }

    /// Declares a variable, most likely a mutable one.
    pub fn bind(&mut self, ty: &Type) -> String {
        let value = match self.below(10) {
            0..=3 => format!(": {ty} = {}", self.in_context(ty)),
            _ => format!(" = {}", self.expression(ty)),
        };
        let (name, is_mutable) = (self.binding_name(), self.chance(75));
        self.line(format!("let {}{name}{value};", if is_mutable { "mut " } else { "" }));
        self.declare(
            &name,
            Kind::Value(ty.clone()),
            if is_mutable { Access::Write } else { Access::Read },
        );
        name
    }

    /// A variable whose type only a later statement gives.
    fn inferred_later(&mut self) {
        let (name, number) = (self.fresh("v"), self.number_type());
        let is_float = matches!(number, Type::Float { .. });
        let start = if is_float { "0.1 + 0.2" } else { "100 / 7 + (1 << 6)" };
        let (ty, template) = match self.below(4) {
            0 => (number.optional(), "let mut NAME = None; if $B { NAME = Some($T); }"),
            1 => (
                Type::Array(number.clone().into(), 3),
                "let mut NAME = [START; 3]; NAME[$Z % 3] = $T;",
            ),
            2 => (number.clone(), "let mut NAME; if $B { NAME = START; } else { NAME = $T; }"),
            _ => (number.clone(), "let mut NAME = START; if $B { NAME = $T; }"),
        };
        let line =
            self.fill(&template.replace("NAME", &name).replace("START", start), &[('T', &number)]);
        self.line(line);
        self.declare(&name, Kind::Value(ty.clone()), Access::Write);
        self.observe(&name, &ty);
    }

    fn destructuring(&mut self) {
        let ty = self.any_type();
        let value = self.expression(&ty);
        let known = self.variable_count();
        let line = match self.leave() {
            Some(leave) => {
                format!("let {} = {value} else {{ {leave} }};", self.pattern(&ty, Matching::MAYBE))
            }
            None => format!("let {} = {value};", self.pattern(&ty, Matching::ALWAYS)),
        };
        self.line(line);
        self.observe_variables(Access::Read, known);
    }

    pub fn assignment(&mut self) {
        let mark = self.mark();
        let Some((place, ty)) = self.place(Access::Write, &|_| true) else {
            return self.binding_statement();
        };
        let is_integer = ty.is_integer() || self.is_whole_size(&ty);
        let operators: &[&str] = match ty {
            _ if is_integer && self.style.overflows => &["+= $t", "-= $t", "*= $t", "= $t"],
            _ if is_integer => &[
                "^= $t",
                "|= $t",
                "&= $t",
                "<<= $I & 3",
                ">>= $W & 3",
                "/= $T & 7 | 1",
                "%= 13",
                "= $t",
            ],
            Type::Float { .. } => &["+= $t", "-= $t", "*= $t", "= $t"],
            Type::Bool => &["^= $t", "|= $t", "&= $t", "= $t"],
            _ => &["= $t"],
        };
        let other = self.chance(25).then(|| self.holding(mark, |g| g.place_of(&ty, Access::Write)));
        let line = match other.flatten() {
            Some(other) if self.chance(40) => {
                let value = self.expression(&ty);
                format!("({place}, {other}) = ({value}, {});", self.expression(&ty))
            }
            Some(other) if !place.contains('[') => {
                format!("core::mem::swap(&mut {other}, &mut {place});")
            }
            _ => format!("{place} {};", self.one_of(&[operators], &ty)),
        };
        self.line(line);
        if !place.contains('[') && self.chance(50) {
            self.observe(&place, &ty);
        }
    }

    fn if_statement(&mut self) {
        self.scoped(|g| {
            let conditions: Vec<_> = (0..g.pick(&[1, 1, 1, 2])).map(|_| g.condition()).collect();
            g.braces(&format!("if {}", conditions.join(" && ")), |_| ());
        });
        if self.chance(50) {
            self.braces("else", |_| ());
        }
    }

    fn condition(&mut self) -> String {
        if self.chance(65) {
            return self.expression(&Type::Bool);
        }
        let ty = self.any_type();
        let value = self.expression(&ty);
        format!("let {} = {value}", self.pattern(&ty, Matching::MAYBE))
    }

    fn match_statement(&mut self) {
        let (subject, arms) =
            self.match_arms(|g| g.collect_lines(|g| g.indented("", Self::statement)));
        self.indented(&format!("match {subject}"), |g| {
            for (pattern, mut lines) in arms {
                lines[0] = format!("{pattern} => {{");
                lines.into_iter().for_each(|line| g.line(line));
            }
        });
    }

    fn closure_statement(&mut self) {
        let (parameter, result) = (self.any_type(), self.any_type());
        let (name, argument, mark) = (self.fresh("c"), self.fresh("v"), self.mark());
        let body = self.in_closure(Some(&result), |g| {
            g.declare(&argument, Kind::Value(parameter.clone()), Access::Read);
            let effect = g.on_one_line(Self::statement);
            format!("{effect} {}", g.in_context(&result))
        });
        let needs = if self.has_written_since(mark) { Access::Write } else { Access::Read };
        let definition =
            format!("let mut {name} = |{argument}: {parameter}| -> {result} {{ {body} }};");
        self.holding(mark, |g| {
            g.braces("", |g| {
                g.line(definition);
                let call = format!("{name}({})", g.in_context(&parameter));
                let value = g.declare_fresh(Kind::Value(result.clone()), Access::Read);
                g.line(format!("let {value} = {call};"));
                g.declare(&name, Kind::Closure { parameter, result: result.clone(), needs }, needs);
                g.observe(&value, &result);
            });
        });
    }

    /// Mixes a place into the trace, if that can be written here.
    pub fn observe(&mut self, place: &str, ty: &Type) {
        if let Some(trace) = self.trace() {
            let digest = self.digest(place, ty);
            self.line(format!("{trace} = {trace}.wrapping_mul(31) ^ {digest};"));
        }
    }

    /// Observes the variables from position `first` on that allow `access`.
    pub fn observe_variables(&mut self, access: Access, first: usize) {
        for (index, variable) in self.usable(access, |_| true) {
            if let (true, Kind::Value(ty)) = (index >= first, &variable.kind) {
                self.observe(&variable.name, ty);
            }
        }
    }

    /// A value of the trace's type that depends on all of a place.
    pub fn digest(&mut self, place: &str, ty: &Type) -> String {
        let (word, signed) = (self.widest.unsigned(), self.widest.signed());
        let chain = |first: String, next: String| format!("({first}.wrapping_mul(33) ^ {next})");
        match ty {
            Type::Float { .. } => format!("(({place} * 4096.0) as {signed} as {word})"),
            Type::Integer { bits: 128, .. } => format!("(({place} ^ {place} >> 63) as {word})"),
            _ if self.is_whole_size(ty) => format!("(({place} ^ {place} >> 32) as {word})"),
            Type::Bool | Type::Integer { .. } | Type::Size { .. } | Type::Ordering => {
                format!("({place} as {word})")
            }
            Type::Parameter => format!("{place}.{}()", self.pick(&["score", "biased"])),
            Type::Array(element, len) => {
                let parts =
                    (0..*len).map(|index| self.digest(&format!("{place}[{index}]"), element));
                parts.reduce(chain).unwrap_or_default()
            }
            Type::Tuple(_) | Type::Struct(_) => {
                let parts = ty.parts().into_iter();
                let parts = parts.map(|(field, ty)| self.digest(&format!("{place}{field}"), &ty));
                parts.reduce(chain).unwrap_or_else(|| format!("0{word}"))
            }
            Type::Option(_) | Type::Result(..) | Type::Enum(..) => {
                let arms = ty.variants().into_iter().zip(1..).map(|(variant, number)| {
                    let names: Vec<_> = variant.fields.iter().map(|_| self.fresh("d")).collect();
                    let parts =
                        names.iter().zip(&variant.fields).map(|(it, ty)| self.digest(it, ty));
                    let digest = parts.fold(format!("{number}{word}"), chain);
                    format!("{} => {digest}", variant.with(names))
                });
                format!("(match {place} {{ {} }})", list(arms.collect::<Vec<_>>()))
            }
        }
    }
}
