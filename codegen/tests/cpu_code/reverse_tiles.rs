#[gpu_kernel(workgroup_size(64))]
fn reverse_tiles(t: Thread, values: &mut [f32], #[shared] tile: &mut [f32; 64]) {
    let index = t.global_id().x;
    tile[t.local_index()] = values[index];
    t.barrier();
    values[index] = tile[63 - t.local_index()];
}
