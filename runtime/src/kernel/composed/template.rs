//! Launches this crate's own grid kernels, completed with an element type, an operator and an input.

use super::{Part, Recipe, code_for};
use crate::backend::code::{CodeId, CodeKind, KernelCode};
use crate::buffer::Region;
use crate::kernel::{Argument, KernelInstance, RawSource, Uniforms, grid::queue_launch};
use crate::{ComputeContext, Error, KernelLaunchParameters, Result};
use std::ops::Range;
use twinkernel_ir::Type;
use twinkernel_middle::compose::{Feed, Filling, Group, Supply, instantiate};

/// What a template's `input` gives.
#[derive(Clone)]
pub(crate) struct Input<'a> {
    /// Without it, there is one source, which is the input.
    pub map: Option<&'a Part<'a>>,
    pub sources: Vec<RawSource<'a>>,
    pub len: usize,
    /// Where it starts in the user's call, for the index of a fault.
    pub first_item: usize,
}

impl<'a> Input<'a> {
    pub fn of(values: Region<'a>) -> Self {
        Self {
            map: None,
            sources: vec![RawSource::Buffer(values)],
            len: values.len(),
            first_item: 0,
        }
    }

    /// Each `u32` is its own position.
    #[cfg(feature = "algorithms")]
    pub fn positions(len: usize) -> Self {
        Self { map: None, sources: vec![RawSource::positions(len)], len, first_item: 0 }
    }

    pub fn slice(&self, items: Range<usize>) -> Self {
        let sources = self.sources.iter().map(|source| source.slice(items.clone())).collect();
        Self { map: self.map, sources, len: items.len(), first_item: self.first_item + items.start }
    }

    pub fn buffers(&self) -> impl Iterator<Item = Region<'a>> {
        self.sources.iter().filter_map(|source| match source {
            RawSource::Buffer(region) => Some(*region),
            _ => None,
        })
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Key {
    template: CodeId,
    element: Type,
    operator: Option<CodeId>,
    map: Option<CodeId>,
    supplies: Vec<Supply>,
    run: u32,
    group: Option<Group>,
}

pub(crate) struct Template<'a> {
    code: Option<&'static KernelCode>,
    element: Type,
    operator: Option<&'a Part<'a>>,
    input: Option<&'a Input<'a>>,
    run: u32,
    group: Option<Group>,
}

impl<'a> Template<'a> {
    /// `element` takes the place of its `Value`s.
    pub fn new<K: KernelInstance>(element: &Type) -> Self {
        let element = element.clone();
        Self { code: K::code(), element, operator: None, input: None, run: 1, group: None }
    }

    /// For a kernel with no `Value`s.
    #[cfg(feature = "algorithms")]
    pub fn plain<K: KernelInstance>() -> Self {
        Self::new::<K>(&Type::Struct([].into()))
    }

    pub fn with_operator(self, operator: &'a Part<'a>) -> Self {
        Self { operator: Some(operator), ..self }
    }

    /// Each thread takes `run` items of it in a row.
    pub fn with_input(self, input: &'a Input<'a>, run: usize) -> Self {
        Self { input: Some(input), run: run as u32, ..self }
    }

    pub fn with_group(self, threads: usize, shared_len: usize) -> Self {
        Self {
            group: Some(Group { threads: threads as u32, shared_len: shared_len as u32 }),
            ..self
        }
    }

    pub fn code(&self) -> Result<&'static KernelCode> {
        let template = self.code.ok_or_else(|| Error::internal("a template was not compiled"))?;
        let Self { ref element, run, group, .. } = *self;
        let [operator, map] = [self.operator, self.map()].map(|part| Some(part?.code));
        let supply = |source: &RawSource| match source {
            RawSource::Range { .. } => Supply::Range,
            _ => Supply::Buffer,
        };
        let supplies = &Vec::from_iter(self.input.iter().flat_map(|it| &it.sources).map(supply));
        let key = Key {
            template: template.id(),
            element: element.clone(),
            operator: operator.map(KernelCode::id),
            map: map.map(KernelCode::id),
            supplies: supplies.clone(),
            run,
            group,
        };
        let feed = self.input.map(|_| Feed { map: map.map(KernelCode::program), supplies, run });
        let filling = Filling { element, operator: operator.map(KernelCode::program), feed, group };
        // In a profile, a user's map keeps its name.
        let name = &map.unwrap_or(template).program().name;
        let compose = || instantiate(name, template.program(), &filling);
        code_for(Recipe::Template(key), CodeKind::Derived, compose)
    }

    /// `uniforms` and `buffers` are the template's own, in the order of its parameters.
    pub fn launch<const N: usize>(
        &self,
        context: &ComputeContext,
        grid: impl Into<KernelLaunchParameters>,
        uniforms: &Uniforms,
        mut buffers: [Argument<'_>; N],
    ) -> Result<()> {
        let (mut all_uniforms, mut all_buffers) = (Uniforms::default(), Vec::new());
        for part in self.operator.into_iter().chain(self.map()) {
            all_uniforms.append_bytes(part.uniforms);
            all_buffers.extend(part.tables.iter().copied().map(Argument::Read));
        }
        for source in self.input.iter().flat_map(|input| &input.sources) {
            match *source {
                RawSource::Buffer(region) => all_buffers.push(Argument::Read(region)),
                // A narrower integer is the first of these bytes, and the rest are its padding.
                RawSource::Range { start, .. } => all_uniforms.append_bytes(&start.to_le_bytes()),
                RawSource::InPlace => return Err(Error::internal("an input has no output")),
            }
        }
        all_uniforms.append(uniforms);
        all_buffers.extend(buffers.iter_mut().map(Argument::reborrow));
        let first_item = self.input.map_or(0, |input| input.first_item);
        let (code, uniforms) = (self.code()?, all_uniforms.bytes()?);
        queue_launch(context, code, grid.into(), uniforms, &mut all_buffers, first_item)
    }

    fn map(&self) -> Option<&'a Part<'a>> {
        self.input?.map
    }
}
