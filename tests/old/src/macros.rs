#![macro_use]

macro_rules! describe {
    ($($t:ty)*) => {$(
        impl ::Describe for $t {
            fn bits(self) -> u32 {
                8 * ::core::mem::size_of::<$t>() as u32
            }
        }
    )*};
}

#[macro_export(local_inner_macros)]
macro_rules! doubled {
    ($x:expr) => {
        times!($x, 2)
    };
}

#[macro_export]
macro_rules! times {
    ($x:expr, $factor:expr) => {
        $crate::deep::product($x, $factor)
    };
}
