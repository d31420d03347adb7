use twinkernel::prelude::*;

// The derive runs first, so `#[gpu]` does not see it.
#[derive(Clone, Copy)]
#[gpu]
struct Body {
    x: u32,
}

#[gpu]
fn ahead(body: &Body, step: u32) -> u32 {
    let mut next = body.clone();
    next.x += step;
    next.x
}

#[gpu]
struct Rng {
    state: u32,
}

impl Clone for Rng {
    fn clone(&self) -> Rng {
        Rng { state: self.state ^ 64 }
    }
}

#[gpu_kernel]
fn fork(seed: u32) -> u32 {
    let rng = &Rng { state: seed };
    rng.clone().state
}

fn main() {
    ahead(&Body { x: 1 }, 2);
}
