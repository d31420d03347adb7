use twinkernel::prelude::*;

#[gpu]
fn raw(x: u32) -> u32 {
    let pointer = &x as *const u32;
    unsafe { *pointer }
}

#[gpu]
async fn later(x: u32) -> u32 {
    x
}

#[gpu]
static mut COUNT: u32 = 0;

#[gpu]
fn with_macro(x: u32) -> u32 {
    macro_rules! twice {
        ($value:expr) => {
            $value * 2
        };
    }
    twice!(x)
}

#[gpu]
fn clock() -> u32 {
    std::process::id()
}

#[gpu]
mod own_impls {
    pub struct Checked(pub u32);

    impl Drop for Checked {
        fn drop(&mut self) {
            assert!(self.0 > 0);
        }
    }
}

#[gpu_kernel]
fn with_drop(x: u32) -> u32 {
    own_impls::Checked(x).0
}

fn main() {}
