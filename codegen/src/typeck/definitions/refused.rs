//! The types that kernels lack. Naming one does no harm, so its reason waits until a value is made.

use super::Definitions;
use crate::typeck::ty::{Kind, Ty};
use std::cell::RefCell;

#[derive(Default)]
pub(super) struct Reasons(RefCell<Vec<String>>);

impl Definitions {
    pub(super) fn refused_type(&self, reason: &str) -> Ty {
        let mut reasons = self.reasons.0.borrow_mut();
        let number = reasons.iter().position(|known| known == reason).unwrap_or_else(|| {
            reasons.push(reason.to_owned());
            reasons.len() - 1
        });
        Ty::leaf(Kind::Refused(number as u32))
    }

    /// Why kernels lack this type, or the one that it refers to.
    pub(crate) fn reason_to_refuse(&self, ty: &Ty) -> Option<String> {
        let Kind::Refused(number) = ty.peeled().kind() else { return None };
        Some(self.reasons.0.borrow()[number as usize].clone())
    }

    /// The same for the first such type among its parts, at any depth.
    pub(crate) fn reason_inside(&self, ty: &Ty) -> Option<String> {
        let inside = || ty.parts().iter().find_map(|part| self.reason_inside(part));
        self.reason_to_refuse(ty).or_else(inside)
    }
}
