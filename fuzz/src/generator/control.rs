//! Loops, which always end, and the ways out of them.

use super::pattern::Matching;
use super::scope::{Access, Kind};
use super::types::{Type, USIZE};
use super::{Exit, Generator, OUTPUTS, Returns};

impl Generator {
    pub fn loop_statement(&mut self) {
        let label = self.fresh("'l");
        let exit = Exit { label: label.clone(), is_loop: true, value: None };
        let mark = self.mark();
        self.scoped(|g| match g.below(10) {
            0..=2 => {
                let (range, ty) = g.range();
                let counter = g.declare_fresh(Kind::Value(ty), Access::Read);
                g.enclosed(exit, |g| {
                    g.braces(&format!("{label}: for {counter} in {range}"), |_| ())
                });
            }
            3..=5 => {
                let chain = g.iterator();
                g.holding(mark, |g| {
                    let pattern = g.pattern(&chain.item, Matching::ALWAYS);
                    let heading = format!("{label}: for {pattern} in {}", chain.text);
                    g.enclosed(exit, |g| g.braces(&heading, |_| ()));
                });
            }
            6 => g.enclosed(Exit { is_loop: false, ..exit }, |g| {
                g.braces(&format!("{label}:"), Self::jump)
            }),
            _ => g.loop_with_fuel(exit),
        });
    }

    /// A `while` or a `loop` that first counts down a variable which its body cannot change.
    fn loop_with_fuel(&mut self, exit: Exit) {
        let rounds = self.expression(&USIZE);
        let fuel = self.declare_fresh(Kind::Value(USIZE), Access::Read);
        self.line(format!("let mut {fuel} = {rounds} % 5;"));
        let (heading, first) = match self.below(4) {
            0 => ("loop".to_owned(), format!("if {fuel} == 0 {{ break; }} {fuel} -= 1;")),
            1 => {
                (format!("while let Some(left) = {fuel}.checked_sub(1)"), format!("{fuel} = left;"))
            }
            2 => (format!("while {fuel} > 0"), format!("{fuel} /= 2;")),
            _ => {
                let condition = self.in_closure(None, |g| g.expression(&Type::Bool));
                (format!("while {condition} && {fuel} != 0"), format!("{fuel} -= 1;"))
            }
        };
        let heading = format!("{}: {heading}", exit.label);
        self.enclosed(exit, |g| g.braces(&heading, |g| g.line(first)));
    }

    /// A short range and its type.
    pub fn range(&mut self) -> (String, Type) {
        let ty = if self.chance(40) { USIZE } else { self.integer_type() };
        let anywhere = ["0#T..3", "0..$T % 5", "$T & 3..5", "1..=$T % 4", "$T & 3..=$T & 7"];
        let at_the_ends = ["#T::MAX - ($T & 3)..=#T::MAX", "#T::MIN..#T::MIN + ($T & 3)"];
        let is_small = ty == USIZE && !self.has_all_integers;
        (self.one_of(&[&anywhere, if is_small { &[] } else { &at_the_ends }], &ty), ty)
    }

    /// Leaves under a condition, or else assigns.
    pub fn jump(&mut self) {
        match self.leave() {
            Some(leave) => {
                let condition = self.expression(&Type::Bool);
                self.line(format!("if {condition} {{ {leave} }}"));
            }
            None => self.assignment(),
        }
    }

    /// A `break`, a `continue` or a `return`, if one is possible here.
    pub fn leave(&mut self) -> Option<String> {
        let exits = self.flow.exits.clone();
        if exits.is_empty() || self.chance(15) {
            return match self.flow.returns.clone()? {
                Returns::Value(ty) => Some(format!("return {};", self.in_context(&ty))),
                // It hides the rest of the program, so it is rare.
                Returns::Trace if self.chance(75) => None,
                Returns::Trace => Some(format!("return [{}; {OUTPUTS}];", self.trace()?)),
            };
        }
        let position = self.below(exits.len());
        let Exit { label, is_loop, value } = &exits[position];
        let is_implied = *is_loop && position + 1 == exits.len() && self.chance(60);
        let label = if is_implied { String::new() } else { format!(" {label}") };
        Some(match value {
            _ if *is_loop && self.chance(45) => format!("continue{label};"),
            Some(ty) => format!("break{label} {};", self.expression(ty)),
            None => format!("break{label};"),
        })
    }
}
