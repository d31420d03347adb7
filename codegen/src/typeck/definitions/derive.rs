//! Writes the impls that `#[derive]` makes, and those that `core` has for tuples, as library text.

use super::{Definition, Definitions, Head, Origin, library};
use crate::link::derives;
use crate::typeck::ty::{DefId, Kind};

/// In derived text, the name of a definition is this and its index.
pub(super) const BY_INDEX: &str = "__definition_";

/// A struct, a tuple or a variant.
struct Shape {
    /// `None` for a tuple.
    path: Option<String>,
    fields: Vec<String>,
    is_default: bool,
}

impl Shape {
    /// A pattern or an expression, with `part(position)` for each field.
    fn spell(&self, part: impl Fn(usize) -> String) -> String {
        let fields = self.fields.iter().enumerate();
        match &self.path {
            Some(path) => format!(
                "{path} {{ {} }}",
                join(fields.map(|(i, name)| format!("{name}: {},", part(i))))
            ),
            None => format!("({})", join(fields.map(|(i, _)| part(i) + ","))),
        }
    }

    /// An arm for two values of this shape, whose fields are `a0`, `a1`… and `b0`, `b1`….
    fn pair_arm(&self, each_field: impl Fn(usize) -> String, last: &str) -> Option<String> {
        let [a, b] = ["a", "b"].map(|side| self.spell(|i| format!("{side}{i}")));
        let steps = join((0..self.fields.len()).map(each_field));
        (!self.fields.is_empty()).then(|| format!("({a}, {b}) => {{ {steps} {last} }}"))
    }
}

fn join(pieces: impl Iterator<Item = String>) -> String {
    pieces.collect::<Vec<_>>().join(" ")
}

fn shapes_of(definition: &Definition) -> Vec<Shape> {
    let shape = |variant: &syn::Variant| Shape {
        path: Some(if definition.is_enum() {
            format!("Self::{}", variant.ident)
        } else {
            "Self".to_owned()
        }),
        fields: variant.fields.members().map(|member| quote::quote!(#member).to_string()).collect(),
        is_default: !definition.is_enum()
            || variant.attrs.iter().any(|attribute| attribute.path().is_ident("default")),
    };
    definition.variants().iter().map(shape).collect()
}

/// The name and the text of the one method of a derived impl.
fn method(of: &str, shapes: &[Shape], is_copy: bool) -> Option<(&'static str, String)> {
    let compare = |name, result, each_field: &dyn Fn(usize) -> String, equal, ranks: &str| {
        let arms = join(shapes.iter().filter_map(|shape| shape.pair_arm(each_field, equal)));
        let ranks =
            ranks.replace('A', "intrinsic::rank(self)").replace('B', "intrinsic::rank(other)");
        Some((
            name,
            format!(
                "fn {name}(&self, other: &Self) -> {result} {{ match (self, other) {{ {arms} _ => {ranks} }} }}"
            ),
        ))
    };
    match of {
        "PartialEq" => compare("eq", "bool", &|i| format!("*a{i} == *b{i} &&"), "true", "A == B"),
        "PartialOrd" => {
            let step = |i| {
                format!(
                    "match PartialOrd::partial_cmp(a{i}, b{i}) {{ Some(Equal) => {{}} unequal => return unequal }}"
                )
            };
            compare(
                "partial_cmp",
                "Option<Ordering>",
                &step,
                "Some(Equal)",
                "Some(Ord::cmp(&A, &B))",
            )
        }
        "Ord" => {
            let step = |i| {
                format!("match Ord::cmp(a{i}, b{i}) {{ Equal => {{}} unequal => return unequal }}")
            };
            compare("cmp", "Ordering", &step, "Equal", "Ord::cmp(&A, &B)")
        }
        "Clone" if is_copy => Some(("clone", "fn clone(&self) -> Self { *self }".to_owned())),
        "Clone" => {
            let arm = |shape: &Shape| {
                format!(
                    "{} => {},",
                    shape.spell(|i| format!("a{i}")),
                    shape.spell(|i| format!("Clone::clone(a{i})"))
                )
            };
            Some((
                "clone",
                format!(
                    "fn clone(&self) -> Self {{ match self {{ {} }} }}",
                    join(shapes.iter().map(arm))
                ),
            ))
        }
        "Default" => {
            let value = shapes
                .iter()
                .find(|shape| shape.is_default)?
                .spell(|_| "Default::default()".to_owned());
            Some(("default", format!("fn default() -> Self {{ {value} }}")))
        }
        _ => None,
    }
}

impl Definitions {
    pub(super) fn derived_impl(&self, of: &str, head: Head) -> Option<DefId> {
        let (parameters, shapes, is_copy, name): (Vec<bool>, _, _, _) = match head {
            Head::Known(Kind::Tuple, len) => {
                let shape =
                    Shape { path: None, fields: vec![String::new(); len], is_default: true };
                (vec![false; len], vec![shape], false, None)
            }
            Head::Known(Kind::Adt(id), _) if derives(&self.get(id).attributes, of) => {
                let (definition, generics) = (self.get(id), self.generics(id));
                let is_copy =
                    generics.parameters.is_empty() && derives(&definition.attributes, "Copy");
                let constants =
                    generics.parameters.iter().map(|parameter| parameter.constant_type.is_some());
                (
                    constants.collect(),
                    shapes_of(&definition),
                    is_copy,
                    Some(format!("{BY_INDEX}{}", id.0)),
                )
            }
            _ => return None,
        };
        let (member, text) = method(of, &shapes, is_copy)?;
        // The library's iterators have parameters that no field holds.
        let is_bound = of != "Clone"
            || !matches!(head, Head::Known(Kind::Adt(id), _) if self.get(id).is_library());
        let bound = if is_bound { of } else { "" };
        let declare = |(i, is_constant): (usize, &bool)| {
            if *is_constant { format!("const T{i}: usize,") } else { format!("T{i}: {bound},") }
        };
        let generics = join(parameters.iter().enumerate().map(declare));
        let arguments = join((0..parameters.len()).map(|i| format!("T{i},")));
        let ty =
            name.map_or_else(|| format!("({arguments})"), |name| format!("{name}<{arguments}>"));
        let header = library::parse(&format!("impl<{generics}> {of} for {ty} {{}}"));
        self.define(header, Origin::Library, &[(member.into(), text.into())])
    }
}
