//! Any kernel as a Timely Dataflow operator.

use timely::dataflow::Stream;
use timely::dataflow::channels::pact::Pipeline;
use timely::dataflow::operators::Operator;
use twinkernel::GpuKernel;

/// Errors are text, so that they can travel between processes.
type Outcome<In, Out> = (In, Result<Out, String>);

/// Pairs each item with its result. All that has reached a worker for one timestamp goes into one
/// dispatch.
pub fn map_kernel<In, Out>(
    items: Stream<'_, u64, Vec<In>>,
    kernel: impl GpuKernel<In, Out> + 'static,
) -> Stream<'_, u64, Vec<Outcome<In, Out>>>
where
    In: Clone + Sync + 'static,
    Out: Clone + Send + 'static,
{
    let name = kernel.display_name().to_owned();
    items.unary(Pipeline, &name, move |_, _| {
        move |input, output| {
            input.for_each_stamp(|time, containers| {
                let items: Vec<In> = containers.flat_map(std::mem::take).collect();
                let results = kernel.execute_each(&items).wait();
                let results = results.unwrap_or_else(|error| vec![Err(error); items.len()]);
                let results = results.into_iter().map(|result| result.map_err(|e| e.to_string()));
                output.session(&time).give_iterator(items.into_iter().zip(results));
            });
        }
    })
}
