//! A kernel's options hold paths too, so they are linked as constants beside it.

use super::ItemId;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

pub(crate) struct KernelParts(pub(crate) ItemId);

impl KernelParts {
    /// An array of the sizes as `i64`.
    pub(crate) fn workgroup_size(&self) -> ItemId {
        ItemId::of((self.0, "workgroup size"))
    }

    /// A constant whose body is the kernel's path with the instance's arguments.
    pub(crate) fn instance(&self, index: usize) -> ItemId {
        ItemId::of((self.0, "instance", index))
    }

    /// `instances` has the generic arguments of each, without brackets.
    pub(super) fn constants(
        &self,
        kernel: &dyn ToTokens,
        sizes: &[syn::Expr],
        instances: &[TokenStream],
    ) -> Vec<(ItemId, TokenStream)> {
        let count = Literal::usize_unsuffixed(sizes.len());
        let size = quote!(const workgroup_size: [i64; #count] = [#((#sizes) as i64),*];);
        let instances = instances.iter().enumerate().map(|(index, arguments)| {
            (self.instance(index), quote!(const instance: () = { #kernel::<#arguments>; };))
        });
        (!sizes.is_empty())
            .then(|| (self.workgroup_size(), size))
            .into_iter()
            .chain(instances)
            .collect()
    }
}
