//! Verifies a map kernel.

use crate::backend::Cancellation;
use crate::element::{Element, Encoder, check_fits};
use crate::kernel::{CancelOnDrop, Items, Kernel, TypedMap};
use crate::verify::{Report, Tolerance, map::Case, plain::PlainFunction, values::Values};
use crate::{Result, Task, task::WaitMode};
use std::sync::Arc;

#[doc(hidden)]
impl<I: Items, Out: Element> TypedMap<'_, I, Out> {
    pub fn verify<'a>(
        &'a self,
        inputs: &'a [I::In],
        tolerance: Tolerance,
        plain: PlainFunction,
    ) -> Task<'a, Report> {
        self.kernel.verify_map(I::columns(inputs), Out::LAYOUT.size, tolerance, plain)
    }
}

impl Kernel<'_> {
    fn verify_map<'a>(
        &'a self,
        columns: Vec<Box<dyn Encoder + 'a>>,
        output_size: usize,
        tolerance: Tolerance,
        plain: PlainFunction,
    ) -> Task<'a, Report> {
        Task::driven(move |mode| async move {
            let stop = CancelOnDrop::new();
            let case = Arc::new(self.map_case(&columns, output_size, stop.0.clone(), mode).await?);
            let checked = Arc::clone(&case);
            let expected = mode.offload(move || checked.expect(plain)).await?;

            let mut actual = Values::zeroed(expected.passed.len(), output_size)?;
            let passed = expected.columns.iter().map(|column| Box::new(column) as Box<dyn Encoder>);
            let errors =
                self.each(&passed.collect::<Vec<_>>(), &mut actual.decoder()).run(mode).await?;

            let report = Report::new(format!("{self:?}"), case.columns[0].len);
            mode.offload(move || case.compare(expected, actual, errors, tolerance, report)).await
        })
    }

    async fn map_case(
        &self,
        columns: &[Box<dyn Encoder + '_>],
        output_size: usize,
        cancellation: Cancellation,
        mode: WaitMode,
    ) -> Result<Case> {
        let bound = self.bind_to_target(mode).await?;
        bound
            .check_sizes(columns.iter().map(|column| column.element_size()).chain([output_size]))?;
        let mut tables = Vec::new();
        for (parameter, table) in bound.code.interface().slices.iter().zip(&self.tables) {
            let region =
                table.region_on(self.target(), &self.context, &parameter.name, mode).await?;
            let mut values = Values::zeroed(table.len(), parameter.size)?;
            region.read_into(&mut values.decoder(), table.len(), mode).await?;
            tables.push(values);
        }
        columns.iter().try_for_each(|column| check_fits(&**column, "the inputs"))?;
        let columns = columns.iter().map(|column| Values::of(&**column)).collect::<Result<_>>()?;
        Ok(Case {
            code: bound.code.clone(),
            uniforms: bound.uniforms.to_vec(),
            tables,
            columns,
            cancellation,
        })
    }
}
