//! A sparse matrix in compressed rows, times a vector.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn sparse(row: usize, starts: &[u32], columns: &[u32], values: &[f32], vector: &[f32]) -> f32 {
    let entries = starts[row] as usize..starts[row + 1] as usize;
    entries.map(|at| values[at] * vector[columns[at] as usize]).sum()
}

pub struct Data {
    starts: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f32>,
    vector: Vec<f32>,
}

impl Job for Data {
    type Output = f32;

    const ISPC: &str = include_str!("sparse.ispc");
    const TOLERANCE: f32 = 1e-4;

    fn new(scale: Scale) -> Self {
        let (rows, mut entries) = (scale.items(1 << 16), 0);
        let starts = random(1, rows + 1, |r| {
            let start = entries;
            entries += r.random_range(4..28);
            start
        });
        let columns = random(2, entries as usize, |r| r.random_range(0..rows as u32));
        let values = random(3, entries as usize, |r| r.random());
        Self { starts, columns, values, vector: random(4, rows, |r| r.random()) }
    }

    fn items(&self) -> usize {
        self.vector.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![
            cast_slice(&self.starts),
            cast_slice(&self.columns),
            cast_slice(&self.values),
            cast_slice(&self.vector),
        ]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f32]) {
        for (slot, i) in output.iter_mut().zip(first..) {
            *slot = sparse(i, &self.starts, &self.columns, &self.values, &self.vector);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (kernel, items) = (
            Sparse::new(context, &self.starts, &self.columns, &self.values, &self.vector),
            self.items(),
        );
        Ok(move |output: &mut Buffer<f32>| kernel.map(0..items, output))
    }
}
