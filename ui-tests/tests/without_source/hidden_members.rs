use twinkernel::prelude::*;

#[gpu]
mod marked {
    pub trait Sides {
        const COUNT: u32;

        fn length(&self) -> u32;

        fn around(&self) -> u32 {
            self.length() * Self::COUNT
        }
    }

    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    pub struct Square;

    impl Sides for Square {
        const COUNT: u32 = 4;

        fn length(&self) -> u32 {
            1
        }
    }

    pub struct Guard<'a>(pub &'a mut u32);
}

impl marked::Square {
    const COUNT: u32 = 5;

    fn length(&self) -> u32 {
        2
    }

    fn around(&self) -> u32 {
        3
    }

    fn max(self, _: Self) -> Self {
        self
    }
}

#[gpu]
const CORNERS: u32 = marked::Square::COUNT;

impl Drop for marked::Guard<'_> {
    fn drop(&mut self) {
        *self.0 = 0;
    }
}

fn main() {}

#[twinkernel::gpu]
mod generic_and_derived {
    #[derive(Clone, Copy, PartialEq)]
    pub struct Tag;

    pub trait Weigh: Sized {
        fn weigh<T: Into<u32>>(self, _item: T) -> u32 {
            1
        }
    }

    impl Weigh for Tag {}
}

impl generic_and_derived::Tag {
    pub fn weigh<T: Into<u32>>(self, _item: T) -> u32 {
        2
    }

    pub fn eq(&self, _other: &Self) -> bool {
        false
    }
}
