//! Where users' impls of the traits of `core` change what syntax or the library does.

use super::session::Key;
use super::value::{Location, Value};
use super::{Flow, Lowering};
use crate::library::{LangItem, Marker};
use crate::typeck::definitions::Syntax;
use crate::typeck::ty::{DefId, Head, Kind, Mutability, Ty};
use crate::typeck::typed::{Expr, ExprKind};

/// The provided methods of `Iterator` that `core`'s adapters call on the iterator inside them.
const DELEGATED: [&str; 6] = ["nth", "fold", "count", "last", "find", "find_map"];

/// Whether the way to this place leads through a `Deref` impl.
pub(super) fn is_overloaded(place: &Expr) -> bool {
    match &place.kind {
        ExprKind::OverloadedDeref(_) => true,
        ExprKind::Field(base, _)
        | ExprKind::Index(base, _)
        | ExprKind::AsSlice(base)
        | ExprKind::Deref(base) => is_overloaded(base),
        _ => false,
    }
}

impl Lowering<'_> {
    pub(super) fn overloaded_deref(
        &mut self,
        base: &Expr,
        access: Mutability,
        target: &Ty,
    ) -> Flow<Location> {
        let method = match access {
            Mutability::Shared => LangItem::DerefMethod,
            Mutability::Mutable => LangItem::DerefMutMethod,
        };
        let (ty, base) = (self.concrete(&base.ty), self.location(base, access)?);
        let result = Ty::reference(access, target.clone());
        self.call_lang_item(method, vec![ty], vec![base.borrow()], &result)?.referent()
    }

    pub(super) fn is_users(&self, ty: &Ty) -> bool {
        matches!(ty.kind(), Kind::Adt(id) if !self.definitions.get(id).is_library())
    }

    /// The members of this name in the user's impls of a trait for their own type.
    fn users_member(&self, of: DefId, ty: &Ty, name: &str) -> Option<DefId> {
        self.is_users(ty).then_some(())?;
        let blocks = self.definitions.impls_of(of, Head::of(ty));
        let mut blocks = blocks.iter().filter(|block| !self.definitions.get(**block).is_library());
        blocks.find_map(|block| self.definitions.member(*block, name))
    }

    /// Whether an iterator in this type has its own version of a method that adapters call.
    pub(super) fn has_overrides(&self, ty: &Ty) -> bool {
        let overrides = |name: &&str| {
            self.users_member(self.definitions.lang_item(LangItem::Iterator), ty, name).is_some()
        };
        (self.is_users(ty) && DELEGATED.iter().any(overrides))
            || ty.parts().iter().any(|part| self.has_overrides(part))
    }

    /// Whether this type borrows an iterator with a `Take`, whose count can then be seen afterwards.
    pub(super) fn lends_take(&self, ty: &Ty) -> bool {
        fn holds(ty: &Ty, wanted: Kind, is_lent: bool) -> bool {
            let is_lent = is_lent || matches!(ty.kind(), Kind::Reference(_));
            (is_lent && ty.kind() == wanted)
                || ty.parts().iter().any(|part| holds(part, wanted, is_lent))
        }
        holds(ty, Kind::Adt(self.definitions.lang_item(LangItem::Take)), false)
    }

    /// The library's `find` and its kin take `self`, which may be a `&mut`. A user's takes
    /// `&mut self`.
    pub(super) fn with_users_receiver(
        &mut self,
        (id, mut types): Key,
        mut arguments: Vec<Value>,
    ) -> Flow<(Key, Vec<Value>)> {
        let method = self.definitions.get(id);
        if let (true, Some(of), Some(subject), Some(receiver)) =
            (method.has(Marker::Resumable), method.parent, types.first_mut(), arguments.first_mut())
        {
            let own = if subject.is_reference() { subject.referent() } else { subject.clone() };
            if self.users_member(of, &own, &method.name).is_some() {
                if !subject.is_reference() {
                    *receiver = self.variable_with(receiver, &own)?.borrow();
                }
                *subject = own;
            }
        }
        Ok(((id, types), arguments))
    }

    /// No value of a type that kernels lack exists, so a call on one is never reached. Any other
    /// function of it might make one.
    pub(super) fn check_not_of_refused_type(&mut self, (id, types): &Key) -> Flow<()> {
        let Some(subject) = types.first().filter(|ty| matches!(ty.kind(), Kind::Refused(_))) else {
            return Ok(());
        };
        let member = self.definitions.get(*id);
        let owner = member.parent.map(|owner| self.definitions.get(owner));
        let is_of_trait = owner.is_some_and(|owner| matches!(owner.syntax, Syntax::Trait { .. }));
        match (&member.syntax, self.definitions.reason_to_refuse(subject)) {
            _ if !is_of_trait => Ok(()),
            (Syntax::Function { signature, .. }, _) if signature.receiver().is_some() => {
                self.unreachable()
            }
            (_, Some(reason)) if member.is_library() => self.refuse(reason),
            _ => Ok(()),
        }
    }

    /// Kernels run no destructor, so they make no value whose destructor does anything.
    pub(super) fn check_has_no_drop(&self, ty: &Ty) -> Flow<()> {
        if !self.is_users(ty) {
            return Ok(());
        }
        let drop = self.users_member(self.definitions.lang_item(LangItem::Drop), ty, "drop");
        let is_empty = |id| matches!(&self.definitions.get(id).syntax, Syntax::Function { body: Some(body), .. } if body.stmts.is_empty());
        if drop.is_none_or(is_empty) {
            return Ok(());
        }
        self.refuse(format!(
            "`{}` has a `Drop`, and kernels run none; call a method at the end instead",
            self.definitions.describe(ty)
        ))
    }
}
