use twinkernel::prelude::*;

#[gpu_kernel]
fn large_array(i: usize) -> u32 {
    let mut counts = [0; 1 << 30];
    counts[i] += 1;
    counts[0]
}

#[gpu_kernel]
fn large_tile(t: Thread, #[shared] tile: &mut [f32; 100_000]) {
    tile[t.index()] = 0.0;
}

#[gpu]
const SLOW: u32 = {
    let mut count = 0;
    while count < 1_900_000 {
        count += 1;
    }
    count
};

macro_rules! nest {
    ($inner:tt) => {
        #[gpu_kernel]
        fn deep(_x: u32) -> u32 {
            $inner
        }
    };
    ($inner:tt $first:tt $($more:tt)*) => {
        nest!(((((((((($inner))))))))) $($more)*);
    };
}

nest!(1 a b c d e f g h);

#[gpu]
mod growth {
    pub trait Grow: Copy {
        fn grow(self) -> ((Self, Self), (Self, Self)) {
            ((self, self), (self, self))
        }
    }

    impl<T: Copy> Grow for T {}
}

#[gpu_kernel]
fn large_type(x: u8) -> u8 {
    use growth::Grow;
    let _ = x.grow().grow().grow().grow().grow().grow();
    x
}

fn main() {}
