//! What a pipeline can learn about a kernel, through any pointer to it.

use super::Kernel;
use crate::Result;
use crate::element::{Decoder, Encoders};

#[doc(hidden)]
pub enum KernelForm<'a, In, Out> {
    Map(MapForm<'a>, MapTypes<In, Out>),
    Grid,
    HandWritten,
}

pub struct MapForm<'a> {
    pub(crate) kernel: &'a Kernel<'a>,
    /// Of an input and an output together.
    pub(crate) item_bytes: usize,
}

/// What only code that knows the types to be `Element`s can do.
pub struct MapTypes<In, Out> {
    pub(crate) columns: fn(&[In]) -> Encoders<'_>,
    pub(crate) blank_outputs: fn(usize) -> Result<Vec<Out>>,
    pub(crate) decoder: fn(&mut [Out]) -> Box<dyn Decoder + '_>,
}
