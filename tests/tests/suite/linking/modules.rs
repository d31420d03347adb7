use super::INPUTS;
use left::value as renamed;
use right::*;
use std::cmp::max;
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn paths(x: u32) -> [u32; 6] {
    [
        renamed(x),
        value(x),
        crate::linking::modules::left::value(x),
        line(x),
        self::min(x, 3),
        max(x, 3),
    ]
}

mod left {
    #[twinkernel::gpu]
    pub(crate) fn value(x: u32) -> u32 {
        super::shared(x) + 1
    }
}

mod right {
    #[twinkernel::gpu]
    pub(super) fn value(x: u32) -> u32 {
        super::shared(x) + 2
    }
}

#[gpu]
fn shared(x: u32) -> u32 {
    x * 10
}

/// Has the name of a macro in the prelude.
#[gpu]
fn line(x: u32) -> u32 {
    x + 5
}

/// Has the name of a function that kernels know from `core`.
#[gpu]
fn min(a: u32, b: u32) -> u32 {
    a + b
}

#[test]
fn rustc_resolves_each_path_in_any_order_of_definition() {
    check(Paths::new, paths, INPUTS);
}

#[gpu]
mod even {
    pub const BASE: u32 = 2;

    pub fn scale(x: u32) -> u32 {
        x * super::odd::BASE + inner::OFFSET
    }

    pub mod inner {
        pub const OFFSET: u32 = super::BASE + 40;
    }
}

#[gpu]
mod odd {
    use super::even;

    pub const BASE: u32 = 3;

    #[twinkernel::gpu_kernel]
    pub fn inside(x: u32, #[uniform] extra: u32) -> u32 {
        even::scale(x) * even::BASE + BASE + extra
    }
}

#[test]
fn marked_modules_may_use_each_other_and_hold_kernels() {
    check(|c| odd::Inside::new(c, 1), |x| odd::inside(x, 1), INPUTS);
}

#[test]
fn items_may_be_inside_a_function() {
    #[gpu]
    pub fn local(x: u32) -> u32 {
        shared(x) + 1
    }

    #[gpu_kernel(name = Outer)]
    fn uses_local(x: u32) -> u32 {
        local(x)
    }

    check(Outer::new, uses_local, INPUTS);
}
