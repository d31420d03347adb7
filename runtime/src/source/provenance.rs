//! Remembers the Rust kernel behind some WGSL, since C is written from its IR.

use crate::backend::code::KernelCode;

/// It plays no part in comparisons, since the code follows from it.
#[derive(Clone, Copy)]
pub(super) struct Provenance(
    #[cfg_attr(not(feature = "translate"), expect(dead_code))] pub Option<&'static KernelCode>,
);

impl PartialEq for Provenance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Provenance {}

// A source reads only the kernel's IR, which never changes.
impl std::panic::UnwindSafe for Provenance {}
impl std::panic::RefUnwindSafe for Provenance {}

impl std::hash::Hash for Provenance {
    fn hash<H>(&self, _: &mut H) {}
}

impl std::fmt::Debug for Provenance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}
