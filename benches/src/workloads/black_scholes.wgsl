@group(0) @binding(1) var<storage> spots: array<f32>;
@group(0) @binding(2) var<storage> strikes: array<f32>;
@group(0) @binding(3) var<storage> terms: array<f32>;
@group(0) @binding(4) var<storage, read_write> output: array<f32>;

fn cumulative_normal(x: f32) -> f32 {
    let k = 1.0 / (1.0 + 0.2316419 * abs(x));
    let series =
        k * (0.31938154 + k * (-0.35656378 + k * (1.7814779 + k * (-1.8212559 + k * 1.3302745))));
    let tail = 0.3989423 * exp(-0.5 * x * x) * series;
    return select(tail, 1.0 - tail, x > 0.0);
}

fn each(i: u32) {
    let rate = bitcast<f32>(size.y);
    let volatility = bitcast<f32>(size.z);
    let spot = spots[i];
    let strike = strikes[i];
    let years = terms[i];
    let spread = volatility * sqrt(years);
    let d1 = (log(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / spread;
    let d2 = d1 - spread;
    output[i] = spot * cumulative_normal(d1) - strike * exp(-rate * years) * cumulative_normal(d2);
}
