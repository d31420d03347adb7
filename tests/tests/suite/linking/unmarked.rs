//! Code with no marks, wherever Rust allows it.

use super::INPUTS;
use twinkernel_tests::prelude::*;

mod far;
#[path = "unmarked/elsewhere/renamed.rs"]
mod moved;

include!("unmarked/included.rs");

#[gpu_kernel]
fn across_files(x: u32) -> [u32; 5] {
    let metres = far::Metres(x);
    [
        metres.doubled().0,
        far::nested::deepest(x),
        moved::beside::triple(x),
        from_include(x),
        (metres + metres).0,
    ]
}

#[test]
fn items_come_from_any_file() {
    check(AcrossFiles::new, across_files, INPUTS);
}

#[gpu_kernel]
fn looks_up(index: u32) -> u32 {
    far::nested::checked(index)
}

#[test]
fn a_fault_names_its_own_file_and_line() {
    check_fault(LooksUp::new, &[0, 9], fault("out of bounds", "PRIMES[index as usize]", 1));
}

mod own_names {
    use twinkernel_tests::prelude::*;

    const PI: u32 = 3;
    #[allow(non_upper_case_globals)]
    const seven: u32 = 7;
    struct Vec3(u32);
    enum Option {
        Some(u32),
        None,
    }
    use Option::*;

    fn min(a: u32, b: u32) -> u32 {
        a + b
    }

    mod u32 {
        pub const ODD: u32 = 1;
    }

    #[gpu_kernel]
    pub fn kernel(x: u32) -> u32 {
        #[allow(non_upper_case_globals)]
        let chosen = match x {
            seven => None,
            other => Some(other),
        };
        let Some(value) = chosen else { return u32::MAX };
        min(Vec3(value).0, PI) + u32::ODD
    }
}

#[test]
fn a_users_name_wins_over_a_known_one() {
    check(own_names::Kernel::new, own_names::kernel, INPUTS);
}

mod globs {
    pub mod first {
        pub fn shared() -> u32 {
            1
        }
        pub fn hidden() -> u32 {
            2
        }
        pub use super::second::*;
    }
    pub mod third {
        #[allow(dead_code)]
        fn private() -> u32 {
            3
        }
    }
    pub mod second {
        pub use super::first::*;
        pub fn private() -> u32 {
            4
        }
        pub use core::f32::consts::*;
    }
}

#[gpu_kernel]
fn through_globs(x: u32) -> (u32, f32) {
    #[allow(unused_imports)]
    use globs::{first::*, third::*};
    fn hidden() -> u32 {
        50
    }
    let shared = shared() + x;
    {
        use globs::second::{self as other, hidden as renamed};
        (shared + hidden() + 100 * private() + 1000 * renamed() + other::shared(), TAU)
    }
}

#[test]
fn globs_respect_privacy_shadowing_and_cycles() {
    assert_eq!(through_globs(0).0, 2452);
    check(ThroughGlobs::new, through_globs, INPUTS);
}

#[test]
fn a_kernel_in_a_function_sees_that_functions_items() {
    const STEP: u32 = 5;
    struct Counter(u32);
    impl Counter {
        fn next(self) -> u32 {
            self.0 + STEP
        }
    }
    #[gpu_kernel]
    fn inner(x: u32) -> u32 {
        Counter(x).next()
    }
    check(Inner::new, inner, INPUTS);
}

mod sight {
    pub trait Vector {
        fn reverse(&mut self);
    }
    impl Vector for [u32; 2] {
        fn reverse(&mut self) {
            *self = [!self[0], !self[1]];
        }
    }

    trait Length {
        fn len(&self) -> usize;
    }
    impl Length for [u32; 2] {
        fn len(&self) -> usize {
            (self[0] + self[1]) as usize
        }
    }
    pub fn length(pair: [u32; 2]) -> usize {
        pair.len()
    }

    pub struct Fixed(pub u32);
    impl From<u32> for Fixed {
        fn from(raw: u32) -> Self {
            Self(raw)
        }
    }
    impl Fixed {
        #[allow(dead_code)]
        fn size(&self) -> u32 {
            1
        }
    }
    pub trait Size {
        fn size(&self) -> u32 {
            2
        }
    }
    impl Size for Fixed {}

    pub struct Outer {
        #[allow(dead_code)]
        depth: u32,
        inner: Inner,
    }
    pub struct Inner {
        pub depth: u32,
    }
    impl std::ops::Deref for Outer {
        type Target = Inner;
        fn deref(&self) -> &Inner {
            &self.inner
        }
    }
    pub fn outer(depth: u32) -> Outer {
        Outer { depth: 0, inner: Inner { depth } }
    }
}

const _: () = {
    impl From<i32> for sight::Fixed {
        fn from(whole: i32) -> Self {
            Self((whole as u32) << 16)
        }
    }
};

#[gpu_kernel]
fn in_scope_or_not(x: u32) -> ([[u32; 2]; 2], [u32; 5]) {
    let (mut swapped, mut inverted) = ([x, 1], [x, 1]);
    swapped.reverse();
    {
        use sight::Vector as _;
        inverted.reverse();
    }
    use sight::Size;
    let lengths = [swapped.len(), sight::length(swapped)].map(|len| len as u32);
    let fixed = sight::Fixed::from(2);
    ([swapped, inverted], [lengths[0], lengths[1], fixed.0, fixed.size(), sight::outer(x).depth])
}

#[test]
fn methods_and_fields_follow_scope_and_privacy() {
    assert_eq!(in_scope_or_not(7), ([[1, 7], [!7, !1]], [2, 8, 2 << 16, 2, 7]));
    check(InScopeOrNot::new, in_scope_or_not, INPUTS);
}

#[gpu]
#[allow(dead_code)]
mod mostly_host {
    use rand::Rng;

    #[derive(Clone, Copy, Debug)]
    pub struct Particle {
        pub speed: u32,
    }
    impl Particle {
        pub fn random(rng: &mut impl Rng, names: Vec<String>) -> Self {
            Self { speed: rng.random::<u32>() + names.len() as u32 }
        }
    }
    impl std::fmt::LowerExp for Particle {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(f, "{}", self.speed)
        }
    }
    pub async fn later(text: impl AsRef<[u8]>, raw: *const u8) -> bool {
        text.as_ref().as_ptr() == raw
    }
}

#[gpu]
impl mostly_host::Particle {
    #[gpu]
    fn energy(&self) -> u32 {
        Self::square(self.speed) / 2
    }

    #[gpu]
    fn square(x: u32) -> u32 {
        x * x
    }
}

#[gpu_kernel]
fn energy(particle: mostly_host::Particle) -> u32 {
    particle.energy()
}

#[test]
fn what_no_kernel_reaches_may_hold_anything() {
    check(Energy::new, energy, &[mostly_host::Particle { speed: 6 }]);
}

#[gpu_kernel]
fn from_old_crate(x: u32) -> [u32; 6] {
    use old::Describe;
    [
        old::classify(x),
        old::doubled!(x),
        old::deep::scaled(x),
        x.bits(),
        old::GENERATED,
        old::checked(x).unwrap_or(0),
    ]
}

#[test]
fn a_renamed_dependency_of_2015_keeps_its_features_and_macros() {
    check(FromOldCrate::new, from_old_crate, INPUTS);
}

trait Draw<T> {
    fn draw(&self) -> T;
}
impl Draw<u32> for u32 {
    fn draw(&self) -> u32 {
        *self
    }
}
impl<A, B> Draw<(A, B)> for u32
where
    u32: Draw<A> + Draw<B>,
{
    fn draw(&self) -> (A, B) {
        (self.draw(), (self + 1).draw())
    }
}

#[gpu_kernel]
fn as_crates_write(x: u32) -> [u32; 4] {
    macro_rules! flags {
        ($name:ident: $t:ty) => {
            struct $name($t);
            const _: () = {
                impl $name {
                    fn bit(self) -> $t {
                        1 as $t << (self.0 % 32)
                    }
                }
            };
        };
    }
    flags!(Flags: u32);
    fn is_word<T: 'static>(_: T) -> u32 {
        (std::any::TypeId::of::<T>() == std::any::TypeId::of::<u32>()).into()
    }
    let (_, second): (u32, u32) = x.draw();
    [Flags(x).bit(), second, is_word(x), is_word(x as i32)]
}

#[test]
fn the_habits_of_published_crates() {
    check(AsCratesWrite::new, as_crates_write, INPUTS);
}

/// Each makes the same tokens, so the source cannot tell which one an attribute was given.
mod twins {
    macro_rules! with_kernel {
        () => {
            #[twinkernel::gpu_kernel]
            pub fn kernel(x: u32) -> u32 {
                offset(Wrapped(x).get())
            }
        };
    }

    #[twinkernel::gpu]
    mod shared {
        pub struct Wrapped(pub u32);
        impl Wrapped {
            pub fn get(self) -> u32 {
                self.0
            }
        }
    }

    pub mod one {
        use super::shared::Wrapped;
        #[twinkernel::gpu]
        fn offset(x: u32) -> u32 {
            x + 1
        }
        with_kernel!();
    }

    pub mod two {
        use super::shared::Wrapped;
        #[twinkernel::gpu]
        fn offset(x: u32) -> u32 {
            super::one::kernel(x) + 2
        }
        with_kernel!();
    }
}

#[test]
fn marks_serve_a_kernel_that_is_not_found_in_the_source() {
    check(twins::one::Kernel::new, twins::one::kernel, INPUTS);
    check(twins::two::Kernel::new, twins::two::kernel, INPUTS);
}
