use twinkernel::prelude::*;

#[gpu]
fn vec(x: u32) -> u32 {
    x
}

mod library {
    #[twinkernel::gpu]
    pub fn scale(x: u32) -> u32 {
        x * 2
    }
}

mod shadowing {
    use super::library::*;

    #[twinkernel::gpu]
    fn scale(x: u32) -> u32 {
        x * 3
    }

    #[twinkernel::gpu_kernel]
    fn scaled(x: u32) -> u32 {
        scale(x)
    }
}

#[gpu_kernel]
fn glob_in_body(x: u32) -> u32 {
    use std::convert::*;
    use self::library::*;
    x
}

fn main() {}
