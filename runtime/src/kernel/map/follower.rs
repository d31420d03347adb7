//! A map kernel that takes its items from the one before it, on the device.

use super::bound::Bound;
use crate::backend::{Cancellation, FaultSlot, Outcome, Source, View};
use crate::element::Layout;
use crate::kernel::MapForm;
use crate::{Result, context::Lease};

pub(super) struct Follower<'a> {
    pub bound: Bound<'a>,
    pub form: &'a MapForm<'a>,
}

impl<'a> Follower<'a> {
    /// Queues the map of `input`, whose first item is number `first`, and gives where it goes.
    pub fn dispatch(
        &self,
        input: &View,
        first: usize,
        cancellation: &Cancellation,
    ) -> Result<(Lease<'a>, Outcome)> {
        let (context, interface) = (self.bound.context, self.bound.code.interface());
        let (mut sources, mut columns) = (Vec::new(), Vec::new());
        if interface.items.len() == 1 {
            sources.push(Source::Buffer(input.clone()));
        } else {
            // The input holds tuples, and the kernel wants a column for each parameter.
            for (index, item) in interface.items.iter().enumerate() {
                let column = context.scratch(input.len, item.size)?;
                if item.size > 0 {
                    let offset = Layout::offset(self.form.fields, index);
                    context.backend().copy_field(input, offset, &column.view)?;
                }
                sources.push(Source::Buffer(column.view.clone()));
                columns.push(column);
            }
        }
        let output = context.scratch(input.len, interface.output_size)?;
        let (slot, outcome) = FaultSlot::new(Vec::new(), first);
        self.bound.dispatch(&sources, &output.view, slot, cancellation)?;
        Ok((output, outcome))
    }

    /// The size of each parameter, as rustc sees it.
    pub fn column_sizes(&self) -> Vec<usize> {
        match self.bound.code.interface().items.len() {
            1 => vec![self.form.input.size],
            _ => self.form.fields.iter().map(|field| field.size).collect(),
        }
    }
}
