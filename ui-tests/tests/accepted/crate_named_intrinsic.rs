// The kernel library calls the compiler's unchecked operations as `intrinsic::name`. In a user's
// code, that is a path like any other.
extern crate self as intrinsic;

use twinkernel::prelude::*;

#[gpu]
fn element(table: &[u32], index: usize) -> &u32 {
    &table[index % table.len()]
}

#[gpu_kernel]
fn wrapped(index: usize, table: &[u32]) -> u32 {
    *::intrinsic::element(table, index) + *intrinsic::element(table, index + 1)
}

fn main() {
    let kernel = Wrapped::new(&ComputeContext::cpu(), &[10, 20, 30]);
    assert_eq!(kernel.execute(1000).wait().unwrap(), 50);
}
