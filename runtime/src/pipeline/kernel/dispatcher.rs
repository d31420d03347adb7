//! What runs the items that a stage has gathered.

use crate::Result;
use crate::pipeline::part::{Part, Values};
use futures_util::future::BoxFuture;
use std::sync::Arc;

/// Dispatches at a time: one that is uploaded, one that is computed and one that is downloaded.
pub(super) const DEPTH: usize = 3;

/// Runs a kernel on many items at once.
pub(super) trait Dispatcher: Send + Sync {
    /// How many items make a good dispatch.
    fn limit(&self) -> usize;

    /// Parts that stand for the items one to one, or one error for them all. Dropping the future
    /// cancels the work.
    fn dispatch(self: Arc<Self>, items: Gathered) -> BoxFuture<'static, Result<Vec<Part>>>;
}

/// The items of one dispatch, still in the pieces that they were sent in.
pub(super) struct Gathered(pub Values, pub Vec<Values>);

impl Gathered {
    pub fn join(self) -> Values {
        let Self(mut all, rest) = self;
        rest.into_iter().for_each(|values| all.append(values));
        all
    }
}
