//! Types in the words of Rust, for messages.

use super::Definitions;
use crate::typeck::ty::{Kind, Mutability, Ty};

impl Definitions {
    pub(crate) fn describe(&self, ty: &Ty) -> String {
        let parts: Vec<_> = ty.parts().iter().map(|part| self.describe(part)).collect();
        match ty.kind() {
            Kind::Primitive(primitive) => primitive.name().to_owned(),
            Kind::Str => "str".to_owned(),
            Kind::Never => "!".to_owned(),
            Kind::Tuple if parts.len() == 1 => format!("({},)", parts[0]),
            Kind::Tuple => format!("({})", parts.join(", ")),
            Kind::Array | Kind::Slice => format!("[{}]", parts.join("; ")),
            Kind::Reference(Mutability::Shared) => format!("&{}", parts.concat()),
            Kind::Reference(Mutability::Mutable) => format!("&mut {}", parts.concat()),
            Kind::Adt(id) if parts.is_empty() => self.get(id).name.clone(),
            Kind::Adt(id) => format!("{}<{}>", self.get(id).name, parts.join(", ")),
            Kind::Function(id) | Kind::Constructor(id, _) => format!("fn {}", self.get(id).name),
            Kind::Closure => "{closure}".to_owned(),
            Kind::FunctionPointer => format!("fn{}", parts.join(" -> ").replace(",)", ")")),
            Kind::Dynamic(id) => format!("dyn {}", self.get(id).name),
            Kind::Const(value) => value.to_string(),
            _ => "_".to_owned(),
        }
    }
}
