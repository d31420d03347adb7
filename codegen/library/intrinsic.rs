//! The operations that the compiler itself provides, as `intrinsic::name`. Only the types count.

#[intrinsic]
fn abs<T>(value: T) -> T {}
#[intrinsic]
fn floor<T>(value: T) -> T {}
#[intrinsic]
fn ceil<T>(value: T) -> T {}
#[intrinsic]
fn trunc<T>(value: T) -> T {}
#[intrinsic]
fn round_ties_even<T>(value: T) -> T {}
#[intrinsic]
fn sqrt<T>(value: T) -> T {}
#[intrinsic]
fn opaque<T>(value: T) -> T {}
#[intrinsic]
fn reverse_bits<T>(value: T) -> T {}
#[intrinsic]
fn min<T>(left: T, right: T) -> T {}
#[intrinsic]
fn max<T>(left: T, right: T) -> T {}
#[intrinsic]
fn wrapping_add<T>(left: T, right: T) -> T {}
#[intrinsic]
fn wrapping_sub<T>(left: T, right: T) -> T {}
#[intrinsic]
fn wrapping_mul<T>(left: T, right: T) -> T {}
#[intrinsic]
fn unchecked_div<T>(left: T, right: T) -> T {}
#[intrinsic]
fn unchecked_rem<T>(left: T, right: T) -> T {}
#[intrinsic]
fn wrapping_shl<T>(value: T, amount: u32) -> T {}
#[intrinsic]
fn wrapping_shr<T>(value: T, amount: u32) -> T {}
#[intrinsic]
fn count_ones<T>(value: T) -> u32 {}
#[intrinsic]
fn leading_zeros<T>(value: T) -> u32 {}
#[intrinsic]
fn trailing_zeros<T>(value: T) -> u32 {}
#[intrinsic]
fn mul_add<T>(left: T, right: T, addend: T) -> T {}
#[intrinsic]
fn bitcast<T, U>(value: T) -> U {}
#[intrinsic]
fn truncate<T, U>(value: T) -> U {}
#[intrinsic]
fn select<T>(condition: bool, then: T, otherwise: T) -> T {}
#[intrinsic]
fn is_constant<T>(value: T) -> bool {}
#[intrinsic]
fn zero<T>() -> T {}

#[intrinsic]
fn counted<T, F: FnMut(T)>(start: T, end: T, is_inclusive: bool, each: F) {}

#[intrinsic]
fn undefined<T>() -> T {}
#[intrinsic]
fn reborrow<T, U>(reference: T) -> U {}
#[intrinsic]
fn transmute<T, U>(value: T) -> U {}
#[intrinsic]
fn transmute_start<T, U>(items: &[T]) -> U {}
#[intrinsic]
fn type_number<T>() -> u32 {}
#[intrinsic]
fn zeroed<T>() -> T {}
#[intrinsic]
fn len<T>(items: &[T]) -> usize {}
#[intrinsic]
fn element<T>(items: &[T], index: usize) -> &T {}
#[intrinsic]
fn subslice<T>(items: &[T], start: usize, len: usize) -> &[T] {}
#[intrinsic]
fn flatten<T, const N: usize>(rows: &[[T; N]], width: usize) -> &[T] {}
#[intrinsic]
fn as_rows<T, const N: usize>(items: &[T], count: u32) -> &[[T; N]] {}
#[intrinsic]
fn as_only_element<T>(item: &T) -> &[T] {}
#[intrinsic]
fn rank<T>(value: &T) -> u32 {}
#[intrinsic]
fn discriminant<T, D>(value: &T) -> D {}
#[intrinsic]
fn native_bytes<T>(numbers: &[T], len: u32) -> &[u8] {}
#[intrinsic]
fn is_users<T>() -> bool {}
#[intrinsic]
fn is_integer<T>() -> bool {}
#[intrinsic]
fn has_overrides<T>() -> bool {}
#[intrinsic]
fn lends_take<T>() -> bool {}
#[intrinsic]
fn size_of<T>() -> usize {}

#[intrinsic]
fn alphabetic_edges() -> &[u32] {}
#[intrinsic]
fn numeric_edges() -> &[u32] {}
#[intrinsic]
fn lowercase_edges() -> &[u32] {}
#[intrinsic]
fn uppercase_edges() -> &[u32] {}
#[intrinsic]
fn lowercase_runs() -> &[[u32; 6]] {}
#[intrinsic]
fn uppercase_runs() -> &[[u32; 6]] {}

#[intrinsic]
fn global_id(axis: u32) -> usize {}
#[intrinsic]
fn local_id(axis: u32) -> usize {}
#[intrinsic]
fn group_id(axis: u32) -> usize {}
#[intrinsic]
fn global_size(axis: u32) -> usize {}
#[intrinsic]
fn group_size(axis: u32) -> usize {}
#[intrinsic]
fn group_count(axis: u32) -> usize {}
#[intrinsic]
fn index() -> usize {}
#[intrinsic]
fn local_index() -> usize {}
#[intrinsic]
fn group_index() -> usize {}
#[intrinsic]
fn subgroup_size() -> usize {}
#[intrinsic]
fn subgroup_lane() -> usize {}
#[intrinsic]
fn in_grid() -> bool {}
#[intrinsic]
fn barrier() {}
#[intrinsic]
fn uniform_load<T>(shared: &T) -> T {}
#[intrinsic]
fn subgroup_sum<T>(value: T) -> T {}
#[intrinsic]
fn subgroup_min<T>(value: T) -> T {}
#[intrinsic]
fn subgroup_max<T>(value: T) -> T {}
#[intrinsic]
fn subgroup_inclusive_sum<T>(value: T) -> T {}
#[intrinsic]
fn subgroup_exclusive_sum<T>(value: T) -> T {}
#[intrinsic]
fn subgroup_any<T>(value: T) -> T {}
#[intrinsic]
fn subgroup_all<T>(value: T) -> T {}
#[intrinsic]
fn subgroup_shuffle<T>(value: T, lane: usize) -> T {}

#[intrinsic]
fn atomic_load<T>(atomic: &Atomic<T>) -> T {}
#[intrinsic]
fn atomic_store<T>(atomic: &Atomic<T>, value: T) {}
#[intrinsic]
fn atomic_compare_exchange<T>(atomic: &Atomic<T>, expected: T, new: T) -> T {}
#[intrinsic]
fn atomic_swap<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_add<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_sub<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_min<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_max<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_and<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_or<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_xor<T>(atomic: &Atomic<T>, value: T) -> T {}

#[intrinsic]
fn show_display<T>(value: &T, f: &Formatter) {}
#[intrinsic]
fn show_debug<T>(value: &T, f: &Formatter) {}
#[intrinsic]
fn show_lower_hex<T>(value: &T, f: &Formatter) {}
#[intrinsic]
fn show_upper_hex<T>(value: &T, f: &Formatter) {}
#[intrinsic]
fn show_binary<T>(value: &T, f: &Formatter) {}
#[intrinsic]
fn show_octal<T>(value: &T, f: &Formatter) {}
#[intrinsic]
fn show_lower_exp<T>(value: &T, f: &Formatter) {}
#[intrinsic]
fn show_upper_exp<T>(value: &T, f: &Formatter) {}
#[intrinsic]
fn show_type_name<T>() {}
#[intrinsic]
fn show_bad_range(start: usize, end: usize, len: usize) {}
#[intrinsic]
fn show_bad_text_range(text: &str, start: usize, end: usize) {}
#[intrinsic]
fn write_str(text: &str) {}
#[intrinsic]
fn open_struct(name: &str, f: &Formatter) {}
#[intrinsic]
fn open_tuple(name: &str, f: &Formatter) {}
#[intrinsic]
fn open_list(name: &str, f: &Formatter) {}
#[intrinsic]
fn open_set(name: &str, f: &Formatter) {}
#[intrinsic]
fn entry(name: &str) {}
#[intrinsic]
fn close() {}
#[intrinsic]
fn close_non_exhaustive() {}
