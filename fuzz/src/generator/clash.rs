//! Traits whose methods have the names of other methods, so that only Rust's order of lookup says
//! which one a call means.

use super::Generator;

/// Turns whatever the chosen method gives into a `u32`.
const DIGEST: &[&str] = &[
    "trait Digest { fn digest(&self) -> u32; }",
    "impl Digest for u32 { fn digest(&self) -> u32 { *self } }",
    "impl Digest for usize { fn digest(&self) -> u32 { *self as u32 } }",
    "impl Digest for bool { fn digest(&self) -> u32 { *self as u32 } }",
    "impl Digest for () { fn digest(&self) -> u32 { 0 } }",
    "impl Digest for [u32; 2] { fn digest(&self) -> u32 { self[0] ^ self[1] << 4 } }",
    "impl Digest for Option<u32> { fn digest(&self) -> u32 { self.unwrap_or(77) } }",
];

/// The type that a method's `self` has, for a subject `T`. Two traits that gave one name the same
/// receiver would make a call ambiguous.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    Value,
    Shared,
    Unique,
    SharedTwice,
}

/// The ways to declare a method: what goes before `T` in the impl, `self`, and the receiver.
const DECLARATIONS: &[(&str, &str, Receiver)] = &[
    ("", "self", Receiver::Value),
    ("", "&self", Receiver::Shared),
    ("", "&mut self", Receiver::Unique),
    ("&", "self", Receiver::Shared),
    ("&mut ", "self", Receiver::Unique),
    ("&", "&self", Receiver::SharedTwice),
];

/// A method of one of the program's traits: the subject, the name and the receiver.
pub type TraitMethod = (String, &'static str, Receiver);

struct Subject {
    ty: String,
    value: String,
    /// What a method with a unique `self` does.
    change: &'static str,
    name: &'static str,
}

impl Generator {
    pub fn clash_block(&mut self) {
        DIGEST.iter().for_each(|item| self.require_item(item));
        let subject = self.subject();
        let Subject { ty, value, name, .. } = &subject;
        self.line(format!("let mut subject: {ty} = {value};"));
        // The first is one that a call on the value itself can find.
        for declarations in [&DECLARATIONS[..5], DECLARATIONS, DECLARATIONS] {
            let declaration = self.pick(declarations);
            self.clashing_trait(&subject, declaration);
        }
        let is_shared = |receiver| self.has_method(&subject, receiver);
        let forms = match is_shared(Receiver::Value) || is_shared(Receiver::Shared) {
            true => &["subject", "(&mut subject)", "(&subject)", "(&&subject)"][..],
            false => &["subject", "(&mut subject)"],
        };
        for _ in 0..self.between(3, 6) {
            let form = self.pick(forms);
            self.mix_in(&format!("{form}.{name}().digest()"));
        }
        self.mix_in("subject.digest()");
    }

    fn subject(&mut self) -> Subject {
        let (ty, value, change, names): (_, _, _, &[&str]) = match self.below(5) {
            0 => (
                "u32",
                "p + 9",
                "*self ^= 3;",
                &["count_ones", "isqrt", "is_power_of_two", "clone"],
            ),
            1 => (
                "[u32; 2]",
                "[p, q + 5]",
                "self[0] ^= 3;",
                &["len", "reverse", "is_empty", "clone"],
            ),
            2 => (
                "Option<u32>",
                "p.checked_sub(1)",
                "*self = Some(3);",
                &["is_some", "take", "clone"],
            ),
            _ => return self.own_subject(),
        };
        Subject { ty: ty.to_owned(), value: value.to_owned(), change, name: self.pick(names) }
    }

    /// A struct, which may have an inherent method of the name too.
    fn own_subject(&mut self) -> Subject {
        let (ty, name) = (self.fresh("Subject"), self.pick(&["get", "len", "clone"]));
        let subject = Subject { value: format!("{ty}(p)"), ty, change: "self.0 ^= 3;", name };
        let ty = &subject.ty;
        if self.chance(50) {
            self.items.push(format!("#[derive(Clone, Copy)] struct {ty}(u32);"));
        } else {
            let clone = "fn clone(&self) -> Self { Self(self.0 ^ 64) }";
            self.items.push(format!(
                "#[derive(Copy)] struct {ty}(u32); impl Clone for {ty} {{ {clone} }}"
            ));
        }
        self.items.push(format!("impl Digest for {ty} {{ fn digest(&self) -> u32 {{ self.0 }} }}"));
        if self.chance(60) {
            let (_, parameter, receiver) = self.pick(&DECLARATIONS[..3]);
            let method = self.clashing_method(&subject, parameter, receiver);
            self.items.push(format!("impl {ty} {{ {method} }}"));
        }
        subject
    }

    fn clashing_trait(&mut self, subject: &Subject, declaration: (&str, &str, Receiver)) {
        let ((reference, parameter, receiver), Subject { ty, name, .. }) = (declaration, subject);
        if self.has_method(subject, receiver) {
            return;
        }
        self.trait_methods.push((ty.clone(), name, receiver));
        let (own, method) =
            (self.fresh("Clash"), self.clashing_method(subject, parameter, receiver));
        self.items.push(format!("trait {own} {{ fn {name}({parameter}) -> u32; }}"));
        self.items.push(format!("impl {own} for {reference}{ty} {{ {method} }}"));
        // Through a bound, the trait's method is the only one.
        if reference.is_empty() && self.chance(30) {
            let generic = self.fresh("through");
            self.items.push(format!("fn {generic}(mut it: impl {own}) -> u32 {{ it.{name}() }}"));
            self.mix_in(&format!("{generic}(subject)"));
        }
    }

    /// Each gives a number of its own.
    fn clashing_method(
        &mut self,
        subject: &Subject,
        parameter: &str,
        receiver: Receiver,
    ) -> String {
        let change = if receiver == Receiver::Unique { subject.change } else { "" };
        let (name, number) = (subject.name, self.fresh(""));
        format!("fn {name}({parameter}) -> u32 {{ {change} self.digest() ^ {number}000 }}")
    }

    fn has_method(&self, Subject { ty, name, .. }: &Subject, receiver: Receiver) -> bool {
        let is_clone =
            *name == "clone" && matches!(receiver, Receiver::Shared | Receiver::SharedTwice);
        is_clone || self.trait_methods.contains(&(ty.clone(), name, receiver))
    }
}
