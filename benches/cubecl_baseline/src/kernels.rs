//! The algorithms and workgroup sizes are those of the hand-written WGSL.

use cubecl::prelude::*;

/// A long launch has rows of workgroups.
#[cube]
fn item() -> usize {
    ((CUBE_POS_Y * CUBE_COUNT_X + CUBE_POS_X) * 256 + UNIT_POS_X) as usize
}

#[cube(launch)]
pub fn saxpy(x: &[f32], y: &[f32], output: &mut [f32], a: f32) {
    let i = item();
    if i < output.len() {
        output[i] = a * x[i] + y[i];
    }
}

#[cube]
fn cumulative_normal(x: f32) -> f32 {
    let k = 1f32 / (x.abs() * 0.2316419f32 + 1.0f32);
    let series = k
        * (k * (k * (k * (k * 1.3302745f32 - 1.8212559f32) + 1.7814779f32) - 0.35656378f32)
            + 0.31938154f32);
    let tail = (x * x * -0.5f32).exp() * series * 0.3989423f32;
    select::<f32>(x > 0.0f32, 1f32 - tail, tail)
}

#[cube(launch)]
pub fn black_scholes(
    spots: &[f32],
    strikes: &[f32],
    terms: &[f32],
    output: &mut [f32],
    rate: f32,
    volatility: f32,
) {
    let i = item();
    if i < output.len() {
        let (spot, strike, years) = (spots[i], strikes[i], terms[i]);
        let spread = volatility * years.sqrt();
        let d1 = ((spot / strike).ln() + (rate + 0.5 * volatility * volatility) * years) / spread;
        output[i] = spot * cumulative_normal(d1)
            - strike * (-rate * years).exp() * cumulative_normal(d1 - spread);
    }
}

#[cube(launch)]
pub fn gelu(input: &[f32], output: &mut [f32]) {
    let i = item();
    if i < output.len() {
        let x = input[i];
        output[i] = 0.5 * x * (1.0 + (0.7978846 * (x + 0.044715 * x * x * x)).tanh());
    }
}

#[cube(launch)]
pub fn mandelbrot(output: &mut [u32], side: u32, limit: u32) {
    let i = item();
    if i < output.len() {
        let step = 3.0 / side as f32;
        let re = (i as u32 % side) as f32 * step - 2.0;
        let im = (i as u32 / side) as f32 * step - 1.5;
        let mut x = 0f32;
        let mut y = 0f32;
        let mut steps = 0u32;
        while steps < limit && x * x + y * y <= 4.0 {
            let next = x * x - y * y + re;
            y = 2.0 * x * y + im;
            x = next;
            steps += 1;
        }
        output[i] = steps;
    }
}

#[cube(launch)]
pub fn hash(keys: &[u32], output: &mut [u32]) {
    let i = item();
    if i < output.len() {
        let mut mixed = keys[i] + 0x9e37_79b9u32;
        mixed = (mixed ^ (mixed >> 16)) * 0x85eb_ca6bu32;
        mixed = (mixed ^ (mixed >> 13)) * 0xc2b2_ae35u32;
        output[i] = mixed ^ (mixed >> 16);
    }
}

#[cube(launch)]
pub fn everyday(dxs: &[f32], dys: &[f32], scene: &[f32], output: &mut [f32]) {
    let i = item();
    if i < output.len() {
        let (dx, dy) = (dxs[i], dys[i]);
        let mut nearest = 100f32;
        for k in 0..scene.len() / 4 {
            let (x, y, radius) = (scene[4 * k], scene[4 * k + 1], scene[4 * k + 2]);
            let mut distance = 0f32;
            if radius > 0.0 {
                let across = x * dy - y * dx;
                let depth = radius * radius - across * across;
                if depth >= 0.0 {
                    distance = x * dx + y * dy - depth.sqrt();
                }
            } else {
                distance = x / dx;
            }
            if distance > 0.0 && distance < nearest {
                nearest = distance;
            }
        }
        output[i] = nearest;
    }
}

#[cube(launch)]
pub fn n_body(bodies: &[f32], output: &mut [f32]) {
    let mut tile = Shared::<[f32]>::new_slice(1024usize);
    let (own, local) = (4 * item(), 4 * UNIT_POS_X as usize);
    let (x, y, z) = (bodies[own], bodies[own + 1], bodies[own + 2]);
    let mut sum_x = 0f32;
    let mut sum_y = 0f32;
    let mut sum_z = 0f32;
    for block in 0..bodies.len() / 1024 {
        #[unroll]
        for part in 0..4usize {
            tile[local + part] = bodies[block * 1024 + local + part];
        }
        sync_cube();
        for k in 0..256usize {
            let (dx, dy, dz) = (tile[4 * k] - x, tile[4 * k + 1] - y, tile[4 * k + 2] - z);
            let inverse = (dx * dx + dy * dy + dz * dz + 0.01).inverse_sqrt();
            let pull = tile[4 * k + 3] * inverse * inverse * inverse;
            sum_x += dx * pull;
            sum_y += dy * pull;
            sum_z += dz * pull;
        }
        sync_cube();
    }
    output[own] = sum_x;
    output[own + 1] = sum_y;
    output[own + 2] = sum_z;
}

#[cube(launch)]
pub fn naive_matmul(a: &[f32], b: &[f32], output: &mut [f32], side: u32) {
    let (x, y, side) = (ABSOLUTE_POS_X as usize, ABSOLUTE_POS_Y as usize, side as usize);
    let mut sum = 0f32;
    for k in 0..side {
        sum += a[y * side + k] * b[k * side + x];
    }
    output[y * side + x] = sum;
}

#[cube(launch)]
pub fn tiled_matmul(a: &[f32], b: &[f32], output: &mut [f32], side: u32) {
    let mut a_tile = Shared::<[f32]>::new_slice(256usize);
    let mut b_tile = Shared::<[f32]>::new_slice(256usize);
    let (x, y, side) = (ABSOLUTE_POS_X as usize, ABSOLUTE_POS_Y as usize, side as usize);
    let (column, row) = (UNIT_POS_X as usize, UNIT_POS_Y as usize);
    let mut sum = 0f32;
    for block in 0..side / 16 {
        a_tile[row * 16 + column] = a[y * side + block * 16 + column];
        b_tile[row * 16 + column] = b[(block * 16 + row) * side + x];
        sync_cube();
        for k in 0..16usize {
            sum += a_tile[row * 16 + k] * b_tile[k * 16 + column];
        }
        sync_cube();
    }
    output[y * side + x] = sum;
}

#[cube]
fn clamped(position: u32, side: u32) -> u32 {
    (position.max(2) - 2).min(side - 1)
}

#[cube(launch)]
pub fn blur(image: &[f32], output: &mut [f32], side: u32) {
    let mut tile = Shared::<[f32]>::new_slice(400usize);
    for y in range_stepped(UNIT_POS_Y, 20, 16) {
        for x in range_stepped(UNIT_POS_X, 20, 16) {
            let row = clamped(CUBE_POS_Y * 16 + y, side);
            let column = clamped(CUBE_POS_X * 16 + x, side);
            tile[(y * 20 + x) as usize] = image[(row * side + column) as usize];
        }
    }
    sync_cube();
    let mut sum = 0f32;
    for dy in 0..5u32 {
        for dx in 0..5u32 {
            sum += tile[((UNIT_POS_Y + dy) * 20 + UNIT_POS_X + dx) as usize];
        }
    }
    output[(ABSOLUTE_POS_Y * side + ABSOLUTE_POS_X) as usize] = sum / 25.0;
}

#[cube(launch)]
pub fn histogram(words: &[u32], bins: &mut [Atomic<u32>], len: u32) {
    let counts = Shared::<[Atomic<u32>]>::new_slice(256usize);
    let local = UNIT_POS_X as usize;
    counts[local].store(0);
    sync_cube();
    let first = (item() - local) * 64 + local;
    for round in 0..64usize {
        let i = first + round * 256;
        if i < len as usize {
            let byte = (words[i / 4] >> (i % 4 * 8) as u32) & 255;
            counts[byte as usize].fetch_add(1);
        }
    }
    sync_cube();
    bins[local].fetch_add(counts[local].load());
}

#[cube(launch)]
pub fn double(input: &[f32], output: &mut [f32]) {
    let i = item();
    if i < output.len() {
        output[i] = 2.0 * input[i];
    }
}
