fn matmul(t: Thread, rows: u32, inner: u32, columns: u32, a: &[f32], b: &[f32], product: &mut [f32]) {
    let (id, inner, columns) = (t.global_id(), inner as usize, columns as usize);
    assert!(id.y < rows as usize);
    let row = &a[id.y * inner..][..inner];
    product[t.index()] = row.iter().enumerate().map(|(k, x)| x * b[k * columns + id.x]).sum();
}
