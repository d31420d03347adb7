//! The one list of the tuples that the runtime's traits cover.

/// Calls a macro with the type names and field numbers of each tuple of 2 to 12 fields.
macro_rules! for_each_tuple {
    ($each:ident) => {
        for_each_tuple!($each [A 0] B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($each:ident [$($done:tt)+] $part:ident $index:tt $($rest:tt)*) => {
        $each!($($done)+, $part $index);
        for_each_tuple!($each [$($done)+, $part $index] $($rest)*);
    };
    ($each:ident [$($done:tt)+]) => {};
}
