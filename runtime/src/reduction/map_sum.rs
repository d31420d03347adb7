//! A map kernel's own `map_sum`.

use super::{Operator, map_reduce};
use crate::kernel::{Items, MapSources, NoOutput, TypedMap};
use crate::{AsBufferMut, Element, Error, Result, Summable, backend::Algorithm};

#[doc(hidden)]
impl<I: Items, Out: Element> TypedMap<'_, I, Out> {
    pub fn map_sum(
        &self,
        sources: impl MapSources<I, NoOutput>,
        total: &mut impl AsBufferMut<Out>,
    ) -> Result<()>
    where
        Out: Summable,
    {
        let code = self.kernel.unchecked_code()?;
        let _algorithm = Algorithm::enter(&code.program().name);
        let output = code.program().entry().result.as_ref();
        let output = output.ok_or_else(|| Error::internal("a map kernel has no result"))?;
        let (zero, add) = (vec![0; Out::LAYOUT.size], Operator::sum::<Out>(output)?);
        map_reduce(&self.kernel, &sources.erase(), &zero, &add, total.region_mut())
    }
}
