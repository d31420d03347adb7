//! Patterns. Each declares what it binds.

use super::Generator;
use super::scope::{Access, Kind};
use super::types::{Record, Type, list};

/// How a pattern binds, and whether it may fail.
#[derive(Clone, Copy)]
pub struct Matching {
    pub is_refutable: bool,
    /// The subject is behind a reference with this access, and so are the bindings.
    pub through: Option<Access>,
}

impl Matching {
    pub const ALWAYS: Self = Self { is_refutable: false, through: None };
    pub const MAYBE: Self = Self { is_refutable: true, through: None };
}

impl Generator {
    /// The subject of a `match`, and each arm's pattern with what `arm` gives for it.
    pub fn match_arms<R>(
        &mut self,
        mut arm: impl FnMut(&mut Self) -> R,
    ) -> (String, Vec<(String, R)>) {
        let ty = self.any_type();
        let subject = self.expression(&ty);
        let variants = ty.variants();
        let is_exhaustive = variants.len() > 1 && self.chance(50);
        let mut arms = Vec::new();
        for _ in 0..self.between(0, 1) + usize::from(!is_exhaustive) {
            arms.push(self.scoped(|g| (g.guarded_pattern(&ty), arm(g))));
        }
        if is_exhaustive {
            for variant in &variants {
                arms.push(self.scoped(|g| (g.variant_pattern(variant, Matching::ALWAYS), arm(g))));
            }
        } else {
            arms.push(self.scoped(|g| (g.pattern(&ty, Matching::ALWAYS), arm(g))));
        }
        (subject, arms)
    }

    pub fn guarded_pattern(&mut self, ty: &Type) -> String {
        let pattern = self.pattern(ty, Matching::MAYBE);
        if self.chance(70) {
            return pattern;
        }
        format!("{pattern} if {}", self.frozen(|g| g.expression(&Type::Bool)))
    }

    pub fn pattern(&mut self, ty: &Type, matching: Matching) -> String {
        let variants = ty.variants();
        match ty {
            Type::Integer { .. } | Type::Size { .. } if matching.is_refutable => {
                self.integer_pattern(ty, matching)
            }
            Type::Bool if matching.is_refutable => self.chance(50).to_string(),
            Type::Float { .. } if matching.is_refutable => {
                self.pick(&["1.0", "0.0", "-2.0..=2.0", "(0.5..)"]).to_owned()
            }
            Type::Array(element, len) if self.chance(75) => {
                let named = self.between(1, *len);
                let mut parts: Vec<_> = (0..named).map(|_| self.part(element, matching)).collect();
                if named < *len {
                    parts.insert(self.below(named + 1), "..".to_owned());
                }
                format!("[{}]", list(parts))
            }
            _ if variants.len() > 2 && matching.is_refutable && self.chance(25) => {
                let ignoring = |it: &Record| it.with(it.fields.iter().map(|_| "_".to_owned()));
                format!("({} | {})", ignoring(&variants[0]), ignoring(&variants[2]))
            }
            _ if variants.len() == 1 || !variants.is_empty() && matching.is_refutable => {
                let variant = self.pick(&variants);
                self.variant_pattern(&variant, matching)
            }
            _ => self.binding(ty, matching),
        }
    }

    fn variant_pattern(&mut self, variant: &Record, matching: Matching) -> String {
        if variant.has_names && self.chance(30) {
            let index = self.below(variant.fields.len());
            let part = self.part(&variant.fields[index], matching);
            return format!("{} {{ {}: {part}, .. }}", variant.path, variant.field(index));
        }
        let parts: Vec<_> = variant.fields.iter().map(|ty| self.part(ty, matching)).collect();
        variant.with(parts)
    }

    fn part(&mut self, ty: &Type, matching: Matching) -> String {
        match self.below(10) {
            0 => "_".to_owned(),
            1..=3 => self.pattern(ty, matching),
            _ => self.binding(ty, matching),
        }
    }

    fn integer_pattern(&mut self, ty: &Type, matching: Matching) -> String {
        let low = self.small_integer(ty);
        let high = low + self.pick(&[1, 3, 90]);
        match self.below(6) {
            0 => low.to_string(),
            1 => format!("({low} | {high})"),
            2 => format!("{low}..{high}"),
            3 => format!("(..={high})"),
            4 => format!("({high}..)"),
            _ => format!("{} @ {low}..={high}", self.binding(ty, matching)),
        }
    }

    fn binding(&mut self, ty: &Type, matching: Matching) -> String {
        match matching.through {
            Some(access) => self.declare_fresh(Kind::Reference(ty.clone()), access),
            None if self.chance(25) => {
                format!("mut {}", self.declare_fresh(Kind::Value(ty.clone()), Access::Write))
            }
            None => self.declare_fresh(Kind::Value(ty.clone()), Access::Read),
        }
    }
}
