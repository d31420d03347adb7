//! Iterator chains.

use super::scope::{Access, Kind};
use super::types::{Type, USIZE};
use super::{Generator, Style};

/// An iterator that gives values, never references.
pub struct Chain {
    pub text: String,
    pub item: Type,
    /// It knows its length and can run backwards.
    is_reversible: bool,
}

impl Generator {
    pub fn iterator(&mut self) -> Chain {
        let mark = self.mark();
        let mut chain = self.source();
        for _ in 0..self.between(0, 2) {
            self.holding(mark, |g| g.without_effects(|g| g.adapt(&mut chain)));
        }
        // How often a closure runs before `zip` or `skip` is up to `core`, so effects come last.
        if self.chance(40) {
            self.holding(mark, |g| g.adapt_with_closure(&mut chain));
        }
        chain
    }

    fn without_effects<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> R {
        let style = std::mem::replace(&mut self.style, Style { faults: false, overflows: false });
        let result = self.frozen(write);
        self.style = style;
        result
    }

    fn source(&mut self) -> Chain {
        let chain = |text, item| Chain { text, item, is_reversible: true };
        let sequence = self.chance(65).then(|| self.slice(Access::Read, &|_| true)).flatten();
        match (sequence, self.below(5)) {
            (Some((slice, item)), 0) => {
                let pairs = self.pick(&["windows", "chunks_exact"]);
                let text = format!("{slice}.{pairs}(2).map(|two| (two[0], two[1]))");
                chain(text, Type::Tuple(vec![item.clone(), item]))
            }
            (Some((slice, item)), 1) => chain(format!("{slice}.iter().map(|&item| item)"), item),
            (Some((slice, item)), _) => chain(format!("{slice}.iter().copied()"), item),
            (None, 0 | 1) => {
                let item = self.new_type(1);
                let array = Type::Array(item.clone().into(), self.between(1, 4));
                chain(format!("{}.into_iter()", self.expression(&array)), item)
            }
            (None, _) => {
                let (range, item) = self.range();
                // Not every range is an `ExactSizeIterator`.
                let is_reversible = item == USIZE && !range.contains("..=");
                let backwards = if self.chance(30) { ".rev()" } else { "" };
                Chain { text: format!("({range}){backwards}"), item, is_reversible }
            }
        }
    }

    fn adapt(&mut self, chain: &mut Chain) {
        let template = match self.below(9) {
            0 | 1 if chain.is_reversible => ".rev()",
            2 => ".skip($Z % 3)",
            3 => ".take($Z % 4)",
            4 => ".step_by($Z % 3 + 1)",
            5 => {
                chain.item = Type::Tuple(vec![USIZE, chain.item.clone()]);
                ".enumerate()"
            }
            6 => {
                let other = self.source();
                chain.text += &format!(".zip({})", other.text);
                chain.item = Type::Tuple(vec![chain.item.clone(), other.item]);
                chain.is_reversible &= other.is_reversible;
                return;
            }
            _ => return self.adapt_with_closure(chain),
        };
        chain.text += &self.fill(template, &[]);
    }

    fn adapt_with_closure(&mut self, chain: &mut Chain) {
        let template = match self.below(4) {
            0 => ".filter(|&@A| $B)",
            1 => ".take_while(|&@A| $B)",
            _ => {
                let item = self.new_type(1);
                return self.map_to(chain, &item);
            }
        };
        chain.text += &self.fill(template, &[('A', &chain.item)]);
        chain.is_reversible = false;
    }

    fn map_to(&mut self, chain: &mut Chain, item: &Type) {
        chain.text += &self.fill(".map(|@A| $T)", &[('A', &chain.item), ('T', item)]);
        chain.item = item.clone();
    }

    /// A chain that ends in a value of this type.
    pub fn consume_iterator(&mut self, ty: &Type) -> Option<String> {
        let mark = self.mark();
        let mut chain = self.nested(Self::iterator);
        let (item, endings): (Option<&Type>, &[&str]) = match ty {
            Type::Bool => (None, &[".any(|@A| $B)", ".all(|@A| $B)"]),
            Type::Size { signed: false } => {
                (None, &[".count()", ".position(|@A| $B).unwrap_or(9)"])
            }
            Type::Option(some) if some.is_integer() => {
                (Some(some), &[".min()", ".max()", ".find(|&@A| $B)"])
            }
            Type::Option(some) => (Some(some), &[".find(|&@A| $B)", ".last()"]),
            Type::Integer { .. } if self.style.overflows => {
                (Some(ty), &[".sum::<#T>()", ".product::<#T>()"])
            }
            Type::Integer { .. } if self.chance(50) => (
                Some(ty),
                &[
                    ".map(|term| term >> 4).sum::<#T>()",
                    ".max().unwrap_or($t)",
                    ".min().unwrap_or($t)",
                ],
            ),
            Type::Float { .. } if self.chance(50) => {
                (Some(ty), &[".sum::<#T>()", ".product::<#T>()"])
            }
            _ if self.chance(25) => return Some(self.holding(mark, |g| g.for_each(&chain, ty))),
            _ => (None, &[".fold($T, |@T, @A| $T)"]),
        };
        if let Some(item) = item.filter(|item| **item != chain.item) {
            self.holding(mark, |g| g.map_to(&mut chain, item));
        }
        let ending = self.pick(endings);
        let ending = self.holding(mark, |g| g.fill(ending, &[('T', ty), ('A', &chain.item)]));
        Some(chain.text + &ending)
    }

    fn for_each(&mut self, chain: &Chain, ty: &Type) -> String {
        self.scoped(|g| {
            let first = g.expression(ty);
            let state = g.declare_fresh(Kind::Value(ty.clone()), Access::Read);
            let each = g.fill(&format!("|@A| {state} = $T"), &[('T', ty), ('A', &chain.item)]);
            format!("({{ let mut {state} = {first}; {}.for_each({each}); {state} }})", chain.text)
        })
    }
}
