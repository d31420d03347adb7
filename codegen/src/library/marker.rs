//! The attributes that tell the compiler how to treat an item. The library's README explains them.

use syn::Attribute;
use twinkernel_ir::Approximation;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marker {
    Approximate,
    Assumed,
    Cold,
    Converts,
    Forwards,
    HostWidth,
    Imported,
    InlineNever,
    Internal,
    Intrinsic,
    Resumable,
}

impl Marker {
    /// On a user's item, the linker keeps only `#[cold]` of these.
    pub(crate) fn find(self, attributes: &[Attribute]) -> Option<&Attribute> {
        let name = match self {
            Self::Approximate => "approximate",
            Self::Assumed => "assumed",
            Self::Cold => "cold",
            Self::Converts => "converts",
            Self::Forwards => "forwards",
            Self::HostWidth => "host_width",
            Self::Imported => "imported",
            Self::InlineNever => "inline",
            Self::Internal => "internal",
            Self::Intrinsic => "intrinsic",
            Self::Resumable => "resumable",
        };
        attributes.iter().find(|attribute| attribute.path().is_ident(name))
    }
}

/// What `#[approximate(..)]` names.
pub(crate) fn approximation(attribute: &Attribute) -> Option<Approximation> {
    Some(match attribute.parse_args::<syn::Ident>().ok()?.to_string().as_str() {
        "Exp" => Approximation::Exp,
        "Exp2" => Approximation::Exp2,
        "Ln" => Approximation::Ln,
        "Log2" => Approximation::Log2,
        "Pow" => Approximation::Pow,
        "Sin" => Approximation::Sin,
        "Cos" => Approximation::Cos,
        "Tan" => Approximation::Tan,
        "Asin" => Approximation::Asin,
        "Acos" => Approximation::Acos,
        "Atan" => Approximation::Atan,
        "Atan2" => Approximation::Atan2,
        "Sinh" => Approximation::Sinh,
        "Cosh" => Approximation::Cosh,
        "Tanh" => Approximation::Tanh,
        _ => return None,
    })
}
