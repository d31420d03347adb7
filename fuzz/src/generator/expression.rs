//! Expressions of any type. Each can be a method's receiver or an operand as it is.

use super::scope::{Access, Kind};
use super::types::{Type, USIZE, list};
use super::{Exit, Generator, Returns, grammar};

impl Generator {
    /// An expression whose type is known without its context.
    pub fn expression(&mut self, ty: &Type) -> String {
        if self.is_exhausted() || self.chance(10) {
            return self.leaf(ty);
        }
        self.nested(|g| {
            let special = match g.below(40) {
                0 | 1 => Some(g.match_expression(ty)),
                2 | 3 => Some(g.block_expression(ty)),
                4 => Some(g.breaking_expression(ty)),
                5..=7 => g.call(ty),
                8..=10 => g.consume_iterator(ty),
                11 | 12 => g.ask_slice(ty),
                13..=16 => g.call_closure(ty),
                17..=20 => g.question_mark(ty),
                21 => g.place_of(ty, Access::Write).map(|place| {
                    // The new value comes first, so that it may still use the place.
                    let new = g.frozen(|g| g.leaf(ty));
                    format!("({{ let new = {new}; core::mem::replace(&mut {place}, new) }})")
                }),
                22..=24 => {
                    let faulting = if g.style.faults { grammar::ANY_FAULTING } else { &[] };
                    Some(g.one_of(&[grammar::ANY, faulting], ty))
                }
                _ => None,
            };
            special.unwrap_or_else(|| g.typical(ty))
        })
    }

    /// An expression for where the type is expected.
    pub fn in_context(&mut self, ty: &Type) -> String {
        if self.chance(30) { self.construct(ty, false) } else { self.expression(ty) }
    }

    /// What only values of this type can do.
    fn typical(&mut self, ty: &Type) -> String {
        match ty {
            Type::Bool if self.chance(12) => {
                let subject = self.any_type();
                let value = self.expression(&subject);
                let pattern = self.scoped(|g| g.guarded_pattern(&subject));
                format!("matches!({value}, {pattern})")
            }
            Type::Bool => {
                let subject = self.scalar_type();
                self.one_of(&[grammar::BOOL], &subject)
            }
            Type::Integer { .. } if self.style.overflows && self.chance(30) => {
                self.one_of(&[grammar::INTEGER_OVERFLOWING], ty)
            }
            Type::Integer { .. } if self.style.faults && self.chance(8) => {
                self.one_of(&[grammar::INTEGER_FAULTING], ty)
            }
            Type::Integer { signed, .. } => {
                let own = if *signed { grammar::SIGNED } else { grammar::UNSIGNED };
                self.one_of(&[grammar::INTEGER, own], ty)
            }
            Type::Float { .. } => self.one_of(&[grammar::FLOAT], ty),
            _ if self.is_whole_size(ty) => self.whole_size(ty),
            Type::Size { .. } => self.one_of(&[grammar::SIZE], ty),
            Type::Ordering => self.one_of(&[grammar::ORDERING], ty),
            Type::Option(some) if self.chance(80) => {
                let checked = if some.is_integer() { grammar::OPTIONAL_INTEGER } else { &[] };
                self.one_of(&[grammar::OPTION, checked], some)
            }
            Type::Result(ok, error) if self.chance(75) => {
                let template = self.pick(grammar::RESULT);
                self.fill(template, &[('T', ok), ('E', error)])
            }
            Type::Array(element, len) if self.chance(50) => {
                let template = match self.below(3) {
                    0 => format!("[$T; {len}]"),
                    1 => format!("core::array::from_fn::<_, {len}, _>(|@Z| $T)"),
                    _ => "$S.map(|@E| $T)".to_owned(),
                };
                let source = self.scalar_type();
                let array = Type::Array(source.clone().into(), *len);
                self.fill(&template, &[('T', element), ('E', &source), ('S', &array)])
            }
            Type::Struct(record) if record.has_names && self.chance(25) => {
                let index = self.below(record.fields.len());
                let (field, value) = (record.field(index), self.in_context(&record.fields[index]));
                format!("({ty} {{ {field}: {value}, ..{} }})", self.expression(ty))
            }
            Type::Struct(_) if self.chance(35) => self.operator_call(ty),
            Type::Enum(..) if self.chance(50) => {
                self.fill("(if $B { $T } else { $T })", &[('T', ty)])
            }
            _ if ty.has_default() && self.chance(8) => format!("<{ty}>::default()"),
            _ => self.construct(ty, true),
        }
    }

    /// Something small, which depends on the input wherever it can.
    fn leaf(&mut self, ty: &Type) -> String {
        let is_scalar = ty.is_number() || matches!(ty, Type::Bool | Type::Size { .. });
        let is_small = !self.is_whole_size(ty);
        let from_integer = |integer: String| match ty {
            Type::Bool => format!("({integer} & 2 == 0)"),
            Type::Size { .. } if is_small => format!("(({integer} & 7) as {ty})"),
            _ => format!("({integer} as {ty})"),
        };
        // Otherwise most parameters and bindings would go unused, having other types.
        if is_scalar
            && self.chance(35)
            && let Some((place, other)) = self.recent_place()
        {
            return if other == *ty { place } else { from_integer(self.digest(&place, &other)) };
        }
        if self.chance(92)
            && let Some(place) = self.place_of(ty, Access::Read)
        {
            return place;
        }
        if is_scalar
            && self.chance(85)
            && let Some((place, _)) = self.place(Access::Read, &Type::is_integer)
        {
            return from_integer(place);
        }
        if ty.is_number() && self.chance(25) {
            return self.constant(ty);
        }
        self.construct(ty, true)
    }

    /// A literal, or a value from its parts. It names its type if `is_typed`.
    pub fn construct(&mut self, ty: &Type, is_typed: bool) -> String {
        let part = |g: &mut Self, ty: &Type, is_typed| {
            g.nested(|g| if is_typed { g.expression(ty) } else { g.in_context(ty) })
        };
        match ty {
            Type::Bool | Type::Integer { .. } | Type::Float { .. } | Type::Size { .. } => {
                self.literal(ty, is_typed)
            }
            Type::Parameter => format!("T::make({})", self.below(9)),
            Type::Array(element, len) => {
                let parts = (0..*len).map(|index| part(self, element, is_typed && index == 0));
                format!("[{}]", list(parts.collect::<Vec<_>>()))
            }
            _ => {
                let mut variant = self.pick(&ty.variants());
                match ty {
                    Type::Option(some) if is_typed => variant.path += &format!("::<{some}>"),
                    Type::Result(ok, error) if is_typed => {
                        variant.path += &format!("::<{ok}, {error}>");
                    }
                    _ => {}
                }
                let is_typed = is_typed && matches!(ty, Type::Tuple(_));
                let parts: Vec<_> =
                    variant.fields.iter().map(|it| part(self, it, is_typed)).collect();
                let value = variant.with(parts);
                if variant.has_names { format!("({value})") } else { value }
            }
        }
    }

    pub fn literal(&mut self, ty: &Type, is_typed: bool) -> String {
        let number = match *ty {
            Type::Integer { .. } if self.chance(12) => {
                return format!("{ty}::{}", self.pick(&["MIN", "MAX"]));
            }
            Type::Float { .. } if self.chance(8) => {
                return format!("{ty}::{}", self.pick(&["NAN", "INFINITY", "NEG_INFINITY", "MAX"]));
            }
            Type::Integer { bits: 128, signed } if self.chance(40) => {
                let bits = u128::from(self.bits()) << 64 | u128::from(self.bits());
                if signed { bits.cast_signed().to_string() } else { bits.to_string() }
            }
            Type::Integer { bits: bits @ ..=64, signed } if self.chance(30) => {
                let value = i128::from(self.bits() >> (64 - bits));
                (value - if signed { 1 << (bits - 1) } else { 0 }).to_string()
            }
            Type::Integer { .. } | Type::Size { .. } => self.small_integer(ty).to_string(),
            Type::Float { .. } => self
                .pick(&["0.0", "1.0", "-1.0", "0.5", "2.5", "-3.75", "0.1", "1e10", "255.5"])
                .into(),
            _ => return self.chance(50).to_string(),
        };
        let literal = if is_typed { format!("{number}{ty}") } else { number };
        if literal.starts_with('-') { format!("({literal})") } else { literal }
    }

    pub fn small_integer(&mut self, ty: &Type) -> i32 {
        self.below(8) as i32 - if ty.is_signed() { 2 } else { 0 }
    }

    fn match_expression(&mut self, ty: &Type) -> String {
        let mut is_first = true;
        let (subject, arms) = self.match_arms(|g| {
            if std::mem::take(&mut is_first) { g.expression(ty) } else { g.in_context(ty) }
        });
        let arms = arms.into_iter().map(|(pattern, value)| format!("{pattern} => {value}"));
        format!("(match {subject} {{ {} }})", list(arms))
    }

    /// A block with side effects, which shows the order of evaluation.
    fn block_expression(&mut self, ty: &Type) -> String {
        self.scoped(|g| {
            let effect =
                g.on_one_line(|g| if g.chance(70) { g.assignment() } else { g.statement() });
            format!("({{ {effect} {} }})", g.expression(ty))
        })
    }

    /// A labelled block or a loop, whose value comes from a `break`.
    fn breaking_expression(&mut self, ty: &Type) -> String {
        let (label, is_loop) = (self.fresh("'l"), self.chance(50));
        let exit = Exit { label: label.clone(), is_loop, value: Some(ty.clone()) };
        self.scoped(|g| {
            if !is_loop {
                let template = format!("({label}: {{ if $B {{ break {label} $T; }} $T }})");
                return g.enclosed(exit, |g| g.fill(&template, &[('T', ty)]));
            }
            let round = g.declare_fresh(Kind::Value(USIZE), Access::Read);
            // A `continue` in the last value would skip the only sure `break`.
            let last = g.in_closure(None, |g| g.leaf(ty));
            let body = g.enclosed(exit, |g| g.on_one_line(Self::statement));
            let count =
                format!("{round} += 1; if {round} > {} {{ break {last}; }}", g.between(1, 3));
            format!("({{ let mut {round} = 0usize; {label}: loop {{ {count} {body} }} }})")
        })
    }

    fn call_closure(&mut self, ty: &Type) -> Option<String> {
        let mark = self.mark();
        let closure = [Access::Write, Access::Read].into_iter().find_map(|access| {
            self.variable(access, |kind| {
                matches!(kind, Kind::Closure { result, needs, .. } if result == ty && *needs == access)
            })
        })?;
        let Kind::Closure { parameter, .. } = closure.kind else { return None };
        Some(format!("{}({})", closure.name, self.holding(mark, |g| g.in_context(&parameter))))
    }

    fn question_mark(&mut self, ty: &Type) -> Option<String> {
        let fallible = match &self.flow.returns {
            Some(Returns::Value(Type::Option(_))) => ty.optional(),
            Some(Returns::Value(Type::Result(_, error))) => {
                Type::Result(ty.clone().into(), error.clone())
            }
            _ => return None,
        };
        Some(format!("{}?", self.expression(&fallible)))
    }
}
