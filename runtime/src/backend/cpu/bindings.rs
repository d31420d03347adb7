//! What a routine is given to read and write.

use super::memory::{Access, Memory, Region};
use super::messages::Printer;
use super::watch::Watch;

/// The uniforms and the memories of one run.
pub struct Bindings<'a> {
    pub(super) uniforms: Region<'a>,
    pub(super) memories: &'a [Region<'a>],
    pub(super) watch: &'a Watch<'a>,
    pub(super) printer: &'a Printer<'a>,
}

impl<'a> Bindings<'a> {
    #[inline]
    pub fn uniforms<A: Access, const SIZE: usize>(&self) -> Memory<'a, A, SIZE> {
        self.uniforms.view().first(1)
    }

    #[inline]
    pub fn watch(&self) -> &'a Watch<'a> {
        self.watch
    }

    #[inline]
    pub fn printer(&self) -> &'a Printer<'a> {
        self.printer
    }

    /// The program's memories come first. A map's columns and output follow, or the words through
    /// which a grid's subgroups exchange values.
    #[inline]
    pub fn memory<A: Access, const SIZE: usize>(&self, index: usize) -> Memory<'a, A, SIZE> {
        self.memories[index].view()
    }
}
