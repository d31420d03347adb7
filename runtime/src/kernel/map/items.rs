//! Splits a batch of inputs into one column for each parameter.

use crate::element::{Element, Encoders, Projection};

/// The tuple of a map kernel's per-item parameters.
pub trait Items: 'static {
    /// The one parameter, or the tuple itself.
    type In: Element;

    fn columns(inputs: &[Self::In]) -> Encoders<'_>;
}

impl<A: Element> Items for (A,) {
    type In = A;

    fn columns(inputs: &[A]) -> Encoders<'_> {
        vec![Box::new(inputs)]
    }
}

macro_rules! items {
    ($($part:ident $index:tt),+) => {
        impl<$($part: Element),+> Items for ($($part,)+) {
            type In = Self;

            fn columns(inputs: &[Self]) -> Encoders<'_> {
                vec![$(Box::new(Projection(inputs, |row: &Self| row.$index))),+]
            }
        }
    };
}

for_each_tuple!(items);
