//! Checks the arguments of a launch against the signature, and binds them.

use super::arguments::{Arguments, Content, Given};
use crate::backend::{FaultSlot, View};
use crate::buffer::History;
use crate::signature::{Access, Kind, Origin, Parameter, Shape, Signature};
use crate::task::{WaitMode, block};
use crate::{ComputeContext, Error, Result, element::misfit};
use twinkernel_ir::Scalar;

const WIDEST_LOAD: usize = 16;

/// Arguments that have been checked.
pub(super) struct Bound {
    pub blocks: Vec<Vec<u8>>,
    /// For each buffer parameter that is used, in order.
    pub views: Vec<View>,
}

impl Signature {
    /// Has `dispatch` queue the kernel, unless the grid is empty, and passes its faults on to the
    /// buffers that it writes.
    pub(super) fn launch(
        &self,
        context: &ComputeContext,
        mut arguments: Arguments<'_>,
        threads: usize,
        dispatch: impl FnOnce(Bound, FaultSlot) -> Result<()>,
    ) -> Result<()> {
        let assigned = self.assign(&arguments.0)?;
        let blocks = self.blocks.iter().map(|&size| vec![0; size]).collect();
        let (mut bound, mut history) = (Bound { blocks, views: Vec::new() }, History::default());
        let mut written = Vec::new();
        for (parameter, index) in self.parameters.iter().zip(assigned) {
            let Some(index) = index else { continue };
            let given = &arguments.0[index];
            let (region, least_bytes) = match (&parameter.kind, &given.content) {
                (&Kind::Value { block, offset, .. }, Content::Value(bytes)) => {
                    let bytes =
                        bytes.as_ref().ok_or_else(|| misfit(&format!("`{}`", given.name)))?;
                    self.check_value(parameter, given)?;
                    bound.blocks[block][offset..][..bytes.len()].copy_from_slice(bytes);
                    continue;
                }
                (&Kind::Buffer { access, least_bytes }, Content::Read(region))
                    if access != Access::Write =>
                {
                    (*region, least_bytes)
                }
                (&Kind::Buffer { access, least_bytes }, Content::Write(region)) => {
                    written.extend((access != Access::Read).then_some(index));
                    (region.as_region(), least_bytes)
                }
                _ => return Err(self.wrong_method(parameter)),
            };
            let view = region.view_on(context, given.name)?;
            self.check_buffer(parameter, given, &view, if threads > 0 { least_bytes } else { 0 })?;
            if parameter.is_used {
                if !(self.is_map && written.last() == Some(&index)) {
                    history.join(&region.buffer.history);
                }
                bound.views.push(view);
            }
        }
        if threads == 0 {
            return Ok(());
        }
        let (slot, outcome) = FaultSlot::new(history.into_outcomes(), 0);
        dispatch(bound, slot.reporting_to(context.queue().unreported()))?;
        for index in written {
            if let Content::Write(region) = &mut arguments.0[index].content {
                let history = History::of(outcome.clone());
                if self.is_map {
                    region.overwritten(&history)
                } else {
                    region.buffer.history = history
                }
            }
        }
        block(context.queue().pace(0, WaitMode::Blocking))
    }

    /// Which argument each parameter gets.
    fn assign(&self, arguments: &[Given<'_>]) -> Result<Vec<Option<usize>>> {
        let mut assigned = vec![None; self.parameters.len()];
        for (argument, given) in arguments.iter().enumerate() {
            if assigned[self.find(given.name)?].replace(argument).is_some() {
                return Err(self.mistake(format!("is given `{}` twice", given.name)));
            }
        }
        let mut missing = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate() {
            let name = &parameter.names[0];
            let is_within = parameter.whole().is_some_and(|whole| assigned[whole].is_some());
            let has_members = self.parameters.iter().any(|other| other.whole() == Some(index));
            match assigned[index] {
                Some(_) if is_within => {
                    return Err(self.mistake(format!("is given both `{name}` and its struct")));
                }
                None if parameter.is_used && !is_within && !has_members => {
                    missing.push(format!("`{name}` ({})", parameter.declared));
                }
                _ => {}
            }
        }
        match missing.is_empty() {
            true => Ok(assigned),
            false => Err(self.mistake(format!("has no argument for {}", missing.join(", ")))),
        }
    }

    fn find(&self, name: &str) -> Result<usize> {
        let all = || self.parameters.iter().enumerate();
        let mut found: Vec<_> = all().filter(|(_, p)| p.names.iter().any(|n| n == name)).collect();
        if found.iter().any(|(_, parameter)| parameter.is_used) {
            found.retain(|(_, parameter)| parameter.is_used);
        }
        let list = |parameters: &[(usize, &Parameter)],
                    choose: fn(&[String]) -> Option<&String>| {
            let names = parameters.iter().filter_map(|(_, parameter)| choose(&parameter.names));
            names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
        };
        match found[..] {
            [(index, _)] => Ok(index),
            [] => {
                let used: Vec<_> = all().filter(|(_, parameter)| parameter.is_used).collect();
                let known = list(&used, <[_]>::first);
                Err(self.mistake(format!("has no parameter `{name}`; it takes [{known}]")))
            }
            _ => {
                let choices = list(&found, <[_]>::last);
                Err(self.mistake(format!("has several `{name}`: say which of {choices}")))
            }
        }
    }

    fn check_value(&self, parameter: &Parameter, given: &Given<'_>) -> Result<()> {
        let has_size = (parameter.shape.end()..=parameter.size).contains(&(given.ty.size() as _));
        if has_size && parameter.shape.is_in(&given.ty, 0, self.packs()) {
            return Ok(());
        }
        Err(self.wrong_type(parameter, given, "value"))
    }

    fn check_buffer(
        &self,
        parameter: &Parameter,
        given: &Given<'_>,
        view: &View,
        least_bytes: usize,
    ) -> Result<()> {
        let (size, given_size) = (parameter.size, view.element_size);
        let is_dense = parameter.shape.filled_bytes() >= size;
        let regroups =
            given_size.is_multiple_of(size) || is_dense && size.is_multiple_of(given_size);
        let elements = parameter.shape.clone().times(size as u32, u32::MAX);
        let is_typed = (size == given_size || self.origin != Origin::Rust && regroups)
            && elements.is_in(&given.ty, 0, self.packs());
        // No Rust type is a struct that ends in an array of any length, so that takes plain words.
        let is_raw = matches!(&parameter.shape, Shape::Struct(fields) if fields.is_empty());
        if !is_typed || is_raw && given.ty != Scalar::U32.into() {
            return Err(self.wrong_type(parameter, given, "element"));
        }
        let (name, declared, bytes) = (given.name, &parameter.declared, view.byte_len());
        if bytes < least_bytes {
            return Err(self.mistake(format!(
                "needs at least {least_bytes} bytes for `{name}` ({declared}), but is given {bytes}"
            )));
        }
        if !bytes.is_multiple_of(size) {
            return Err(self.mistake(format!(
                "is given {bytes} bytes for `{name}` ({declared}), whose elements have {size} each"
            )));
        }
        // A GPU loads a vector whole, and only from a multiple of its size.
        let alignment = 1 << (size | WIDEST_LOAD).trailing_zeros();
        if !self.packs() && !view.byte_offset().is_multiple_of(alignment) {
            return Err(self.mistake(format!(
                "is given `{name}` ({declared}) from byte {}, which is no multiple of {alignment}",
                view.byte_offset()
            )));
        }
        Ok(())
    }

    fn wrong_type(&self, parameter: &Parameter, given: &Given<'_>, what: &str) -> Error {
        self.mistake(format!(
            "declares `{}` as {} ({} bytes in each {what}), but is given `{}` ({} bytes)",
            given.name,
            parameter.declared,
            parameter.size,
            given.type_name,
            given.ty.size()
        ))
    }

    fn wrong_method(&self, parameter: &Parameter) -> Error {
        let (does, method) = match parameter.kind {
            Kind::Value { .. } => ("takes a value for", "value"),
            Kind::Buffer { access: Access::Write, .. } => ("writes the buffer", "buffer_mut"),
            Kind::Buffer { .. } => ("takes a buffer for", "buffer"),
        };
        self.mistake(format!("{does} `{}`: give it with `{method}`", parameter.names[0]))
    }

    fn mistake(&self, what: String) -> Error {
        Error::InvalidArgument(format!("`{}` {what}", self.kernel))
    }
}
