use twinkernel::prelude::*;

#[gpu]
fn indirect(action: &dyn Fn(u32) -> u32, pointer: fn(u32) -> u32) -> u32 {
    action(pointer(1))
}

#[gpu]
fn chosen(x: f32) -> f32 {
    let function = if x > 0.0 { f32::sin } else { f32::cos };
    function(x)
}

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
    pub struct Countdown(u32);

    impl Iterator for Countdown {
        type Item = u32;

        fn next(&mut self) -> Option<u32> {
            self.0.checked_sub(1)
        }
    }

    impl Drop for Countdown {
        fn drop(&mut self) {}
    }
}

fn main() {}
