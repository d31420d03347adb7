//! Writes the impls that `#[derive]` makes, and those that `core` has for tuples, as library text.

use super::{Definition, Definitions, MemberSource, Origin, name_of};
use crate::library::{LangItem, index};
use crate::link::derives;
use crate::typeck::ty::{DefId, Head, Kind, Primitive, Ty};
use twinkernel_ir::format::Style;

/// A struct, a tuple or a variant.
struct Shape {
    /// `None` for a tuple.
    path: Option<String>,
    /// As `Debug` shows it.
    name: String,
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

    /// The statements that show the fields `a0`, `a1`….
    fn debug_steps(&self) -> String {
        let name = &self.name;
        let has_names = match self.fields.first() {
            Some(first) => first.starts_with(|it: char| !it.is_ascii_digit()),
            None if self.path.is_some() => return format!("intrinsic::write_str({name:?});"),
            None => return "f.pad(\"()\");".to_owned(),
        };
        let entries = self.fields.iter().enumerate().map(|(i, field)| {
            let label = if has_names { field.trim_start_matches("r#") } else { "" };
            format!("debug_entry({label:?}, a{i}, f);")
        });
        let open = if has_names { "open_struct" } else { "open_tuple" };
        format!("intrinsic::{open}({name:?}, f); {} intrinsic::close();", join(entries))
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
        name: if definition.is_enum() { name_of(&variant.ident) } else { definition.name.clone() },
        fields: variant.fields.members().map(|member| quote::quote!(#member).to_string()).collect(),
        is_default: !definition.is_enum()
            || variant.attrs.iter().any(|attribute| attribute.path().is_ident("default")),
    };
    definition.variants().iter().map(shape).collect()
}

/// The name and the text of the one method of a derived impl.
fn method(
    of: LangItem,
    shapes: &[Shape],
    is_copy: bool,
    discriminant: Primitive,
) -> Option<(&'static str, String)> {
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
        LangItem::PartialEq => {
            compare("eq", "bool", &|i| format!("*a{i} == *b{i} &&"), "true", "A == B")
        }
        LangItem::PartialOrd => {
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
        LangItem::Ord => {
            let step = |i| {
                format!("match Ord::cmp(a{i}, b{i}) {{ Equal => {{}} unequal => return unequal }}")
            };
            compare("cmp", "Ordering", &step, "Equal", "Ord::cmp(&A, &B)")
        }
        LangItem::Clone if is_copy => {
            Some(("clone", "fn clone(&self) -> Self { *self }".to_owned()))
        }
        LangItem::Clone => {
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
        LangItem::Hash => {
            let arm = |shape: &Shape| {
                let steps = (0..shape.fields.len()).map(|i| format!("Hash::hash(a{i}, state);"));
                format!("{} => {{ {} }}", shape.spell(|i| format!("a{i}")), join(steps))
            };
            let mut body = format!("match self {{ {} }}", join(shapes.iter().map(arm)));
            if shapes.len() > 1 {
                let value =
                    format!("intrinsic::discriminant::<Self, {}>(self)", discriminant.name());
                body = format!("Hash::hash(&{value}, state); {body}");
            }
            Some(("hash", format!("fn hash<H: Hasher>(&self, state: &mut H) {{ {body} }}")))
        }
        LangItem::Format(Style::Debug) => {
            let arms = join(shapes.iter().map(|shape| {
                format!("{} => {{ {} }}", shape.spell(|i| format!("a{i}")), shape.debug_steps())
            }));
            // An enum with no variants has no value to match.
            let body = if shapes.is_empty() { arms } else { format!("match self {{ {arms} }}") };
            Some((
                "fmt",
                format!("fn fmt(&self, f: &mut Formatter) -> FmtResult {{ {body} Ok(()) }}"),
            ))
        }
        LangItem::Default => {
            let value = shapes
                .iter()
                .find(|shape| shape.is_default)?
                .spell(|_| "Default::default()".to_owned());
            Some(("default", format!("fn default() -> Self {{ {value} }}")))
        }
        _ => None,
    }
}

impl Definition {
    /// The integer that an enum's `#[repr]` names, or else `isize`.
    pub(crate) fn discriminant_type(&self) -> Primitive {
        let lists = self.attributes.iter().filter(|attribute| attribute.path().is_ident("repr"));
        let lists = lists.filter_map(|attribute| attribute.meta.require_list().ok());
        let mut words = lists.flat_map(|list| list.tokens.clone());
        words.find_map(|word| Primitive::from_name(&word.to_string())).unwrap_or(Primitive::Isize)
    }
}

impl Definitions {
    pub(super) fn derived_impl(&self, of: LangItem, head: Head) -> Option<DefId> {
        let Head::Known(kind, len) = head else { return None };
        // Of each generic parameter, whether it is a constant.
        let (parameters, shapes, is_copy): (Vec<bool>, _, _) = match kind {
            Kind::Tuple => {
                let shape = Shape {
                    path: None,
                    name: String::new(),
                    fields: vec![String::new(); len],
                    is_default: true,
                };
                (vec![false; len], vec![shape], false)
            }
            Kind::Adt(id) if derives(&self.get(id).attributes, of.name()) => {
                let (definition, generics) = (self.get(id), self.generics(id));
                let is_copy = generics.parameters.is_empty()
                    && derives(&definition.attributes, LangItem::Copy.name());
                let constants =
                    generics.parameters.iter().map(|parameter| parameter.constant_type.is_some());
                (constants.collect(), shapes_of(&definition), is_copy)
            }
            _ => return None,
        };
        let discriminant = match kind {
            Kind::Adt(id) => self.get(id).discriminant_type(),
            _ => Primitive::Isize,
        };
        let (member, text) = method(of, &shapes, is_copy, discriminant)?;
        // The library's iterators and `PhantomData` have parameters that no field holds.
        let is_library = matches!(kind, Kind::Adt(id) if self.get(id).is_library());
        let has_fields = shapes.iter().any(|shape| !shape.fields.is_empty());
        let is_bound = !is_library || (of != LangItem::Clone && has_fields);
        let bound = if is_bound { of.name() } else { "" };
        let declare = |(i, is_constant): (usize, &bool)| {
            if *is_constant { format!("const T{i}: usize,") } else { format!("T{i}: {bound},") }
        };
        let generics = join(parameters.iter().enumerate().map(declare));
        // The library has no name for a user's type, so `Self` is given and not read.
        let header = index::parse(&format!("impl<{generics}> {} for _ {{}}", of.name()));
        let block = self.define(
            header,
            Origin::Library,
            vec![(member.into(), MemberSource::LibraryText(text.into()))],
        )?;
        self.get(block).resolved.ty.get_or_init(|| Ty::new(kind, self.generics(block).identity()));
        Some(block)
    }
}
