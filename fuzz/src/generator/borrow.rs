//! References and slices.

use super::pattern::Matching;
use super::scope::{Access, Kind};
use super::types::{Type, USIZE};
use super::{Exit, Generator};

impl Access {
    /// The operator that borrows with this access.
    pub fn borrow(self) -> &'static str {
        if self == Self::Write { "&mut " } else { "&" }
    }

    /// The ending of a slice method's name.
    fn suffix(self) -> &'static str {
        if self == Self::Write { "_mut" } else { "" }
    }
}

impl Generator {
    /// An array or a slice as a place, and its element type.
    pub fn sequence(
        &mut self,
        access: Access,
        wanted: &dyn Fn(&Type) -> bool,
    ) -> Option<(String, Type)> {
        let slice = |g: &mut Self| {
            let variable =
                g.variable(access, |kind| matches!(kind, Kind::Slice(it) if wanted(it)))?;
            let Kind::Slice(element) = variable.kind else { return None };
            Some((variable.name, element))
        };
        let array = |g: &mut Self| {
            let (place, ty) =
                g.place(access, &|ty| matches!(ty, Type::Array(it, _) if wanted(it)))?;
            Some((place, ty.parts().remove(0).1))
        };
        if self.chance(50) {
            slice(self).or_else(|| array(self))
        } else {
            array(self).or_else(|| slice(self))
        }
    }

    /// A reference to a slice, often a part of something longer.
    pub fn slice(
        &mut self,
        access: Access,
        wanted: &dyn Fn(&Type) -> bool,
    ) -> Option<(String, Type)> {
        let mark = self.mark();
        let (place, element) = self.sequence(access, wanted)?;
        let (borrow, suffix) = (access.borrow(), access.suffix());
        let at = self.holding(mark, |g| g.expression(&USIZE));
        let whole = format!("let all = {borrow}{place}[..]; let at = {at} % (all.len() + 1);");
        let slice = match self.below(7) {
            0 if self.style.faults => format!("({borrow}{place}[1..{at} % 5])"),
            0 | 1 => format!("({borrow}{place}[..])"),
            2 => format!("({{ {whole} {borrow}all[at..] }})"),
            3 => format!("({{ {whole} {borrow}all[..at] }})"),
            4 => format!("({{ {whole} {borrow}all[at / 2..at] }})"),
            _ => format!("({{ {whole} all.split_at{suffix}(at).{} }})", self.below(2)),
        };
        Some((slice, element))
    }

    /// An expression that looks into an array or a slice.
    pub fn ask_slice(&mut self, ty: &Type) -> Option<String> {
        let mark = self.mark();
        let (element, templates): (Option<&Type>, &[&str]) = match ty {
            Type::Size { signed: false } => (None, &[".len()"]),
            Type::Bool => (None, &[".is_empty()", ".contains(&$T)"]),
            Type::Option(some) => {
                (Some(some), &[".get($z).copied()", ".first().copied()", ".last().copied()"])
            }
            _ => {
                (Some(ty), &[".get($z).copied().unwrap_or($t)", ".last().map_or($T, |last| *last)"])
            }
        };
        let (place, element) =
            self.sequence(Access::Read, &|it| element.is_none_or(|ty| ty == it))?;
        Some(place + &self.holding(mark, |g| g.one_of(&[templates], &element)))
    }

    /// A block in which a new reference is alive.
    pub fn borrowing_statement(&mut self) {
        let access = self.pick(&[Access::Read, Access::Write, Access::Write]);
        let is_slice = self.chance(55);
        // Two new variables of one type give a reference something to choose between.
        if self.chance(45) {
            let mut ty = self.new_type(1);
            if is_slice {
                ty = Type::Array(ty.into(), self.between(2, 4));
            }
            self.bind(&ty);
            self.bind(&ty);
        }
        let written = if is_slice { self.borrow_slice(access) } else { self.borrow_value(access) };
        if written.is_none() {
            self.binding_statement();
        }
    }

    fn borrow_value(&mut self, access: Access) -> Option<()> {
        let (mark, borrow) = (self.mark(), access.borrow());
        let (first, ty) = self.place(access, &|_| true)?;
        let second = self.holding(mark, |g| g.place_of(&ty, access));
        let condition = self.holding(mark, |g| g.expression(&Type::Bool));
        let (name, form) = (self.fresh("v"), self.below(6));
        let (heading, definition) = match (second, form) {
            (Some(second), 0 | 1) => {
                let choice =
                    format!("if {condition} {{ {borrow}{first} }} else {{ {borrow}{second} }}");
                (String::new(), format!("let {name} = {choice};"))
            }
            (Some(second), 2) => {
                let change = format!("if {condition} {{ {name} = {borrow}{second}; }}");
                (String::new(), format!("let mut {name} = {borrow}{first}; {change}"))
            }
            (Some(second), 3) => {
                let choose = self.choosing_function(access);
                (
                    String::new(),
                    format!(
                        "let {name} = {choose}({borrow}{first}, {borrow}{second}, {condition});"
                    ),
                )
            }
            (_, 0 | 4) => (
                format!("if let Some({name}) = {condition}.then_some({borrow}{first})"),
                String::new(),
            ),
            (_, 1 | 5) if !ty.variants().is_empty() => {
                let matching = Matching { is_refutable: true, through: Some(access) };
                self.holding(mark, |g| {
                    g.scoped(|g| {
                        let heading =
                            format!("if let {} = {borrow}{first}", g.pattern(&ty, matching));
                        g.braces(&heading, Self::assignment);
                    });
                });
                return Some(());
            }
            _ => (String::new(), format!("let {name} = {borrow}{first};")),
        };
        self.holding(mark, |g| {
            g.braces(&heading, |g| {
                g.line(definition);
                g.use_reference(&name, &ty, access);
            });
        });
        Some(())
    }

    fn use_reference(&mut self, name: &str, ty: &Type, access: Access) {
        self.declare(name, Kind::Reference(ty.clone()), access);
        self.observe(&format!("(*{name})"), ty);
        if access == Access::Write {
            let value = self.in_context(ty);
            self.line(format!("*{name} = {value};"));
        }
    }

    fn borrow_slice(&mut self, access: Access) -> Option<()> {
        let mark = self.mark();
        let (mut slice, element) = self.slice(access, &|_| true)?;
        if self.chance(50)
            && let Some((other, _)) = self.holding(mark, |g| g.slice(access, &|it| *it == element))
        {
            let condition = self.holding(mark, |g| g.expression(&Type::Bool));
            slice = format!("if {condition} {{ {slice} }} else {{ {other} }}");
        }
        if self.chance(20) {
            let view = self.view_struct(access);
            slice = format!("{view} {{ items: {slice} }}.items");
        }
        self.holding(mark, |g| {
            g.indented("", |g| {
                let name = g.declare_fresh(Kind::Slice(element.clone()), access);
                g.line(format!("let {name} = {slice};"));
                g.use_slice(&name, &element, access);
                g.statement();
            });
        });
        Some(())
    }

    fn use_slice(&mut self, slice: &str, element: &Type, access: Access) {
        let (mark, item, suffix) = (self.mark(), self.fresh("v"), access.suffix());
        self.use_latest(access);
        self.holding(mark, |g| {
            let label = g.fresh("'l");
            let exit = Exit { label: label.clone(), is_loop: true, value: None };
            let body = |g: &mut Self| g.use_reference(&item, element, access);
            let heading = match g.below(8) {
                0 | 1 if access == Access::Write => {
                    let swap = format!("if {slice}.len() > 1 {{ {slice}.swap(0, 1); }}");
                    let whole =
                        [&format!("{slice}.reverse();")[..], &format!("{slice}.fill($t);"), &swap];
                    let line = g.one_of(&[&whole], element);
                    return g.line(line);
                }
                0 | 2 => format!("if let Some({item}) = {slice}.get{suffix}({})", g.index(4)),
                3 => format!(
                    "if let {} = {}{slice}[..]",
                    g.pick(&["[ITEM, ..]", "[_, .., ITEM]"]),
                    access.borrow()
                ),
                form => {
                    let adapter = [".rev()", ".skip(1)", "", ".step_by(2)"][form % 4];
                    let heading = format!("{label}: for {item} in {slice}.iter{suffix}(){adapter}");
                    return g.enclosed(exit, |g| g.braces(&heading, body));
                }
            };
            g.indented(&heading.replace("ITEM", &item), body);
        });
    }
}
