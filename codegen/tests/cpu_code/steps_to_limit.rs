fn steps_to_limit(start: f32, kind: usize, #[uniform] limit: f32, rates: &[f32]) -> u32 {
    let rate = rates[kind];
    let mut value = start;
    for step in 0..100 {
        if value > limit {
            return step;
        }
        value = value * rate + 0.5;
    }
    100
}
