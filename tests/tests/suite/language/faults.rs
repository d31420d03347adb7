//! What panics in Rust is a fault on the same line.

use twinkernel_tests::prelude::*;

#[gpu]
fn look_up(table: &[i32], index: i32) -> i32 {
    table[index as usize]
}

#[gpu_kernel]
fn fallible(case: u32, x: i32, table: &[i32]) -> i32 {
    match case {
        0 => look_up(table, x),
        1 => 100 / x,
        2 => i32::MIN % x,
        3 => [1, 2, 3, 4, 5][x as usize],
        4 => table[1..x as usize].len() as i32,
        5 => x.checked_neg().unwrap(),
        6 => u8::try_from(x).expect("not a byte").into(),
        7 => {
            assert!(x > 0);
            assert_eq!(x % 2, 0, "odd {x}");
            assert_ne!(x, 4);
            debug_assert!(x != 6, "six");
            x
        }
        8 if x == 0 => panic!("no \"zero\" */ {{here}}"),
        8 => x,
        9 => table[(x as usize) << 32] as i32,
        10 => table.chunks(x as usize).count() as i32,
        _ => unreachable!(),
    }
}

#[test]
fn each_kind_of_panic_names_its_line_and_the_first_item() {
    let mut cases = vec![
        ((0, 3), "index out of bounds", "table[index as usize]"),
        ((1, 0), "divide by zero", "100 / x"),
        ((2, 0), "divisor of zero", "i32::MIN % x"),
        ((2, -1), "remainder with overflow", "i32::MIN % x"),
        ((3, 5), "index out of bounds", "[1, 2, 3, 4, 5]"),
        ((4, 4), "range out of bounds", "table[1..x as usize]"),
        ((4, 0), "range out of bounds", "table[1..x as usize]"),
        ((5, i32::MIN), "`None` value", "checked_neg"),
        ((6, 256), "not a byte", "try_from"),
        ((7, 0), "assertion failed: x > 0", "assert!(x > 0)"),
        ((7, 1), "odd", "assert_eq!"),
        ((7, 4), "left != right", "assert_ne!"),
        ((8, 0), "no \"zero\" */ {here}", "panic!"),
        ((9, 1), "index out of bounds", "<< 32"),
        ((10, 0), "chunk size", "chunks"),
        ((11, 0), "unreachable", "unreachable!"),
    ];
    cases.extend(cfg!(debug_assertions).then_some(((7, 6), "six", "debug_assert!")));
    for (input, message, code) in cases {
        let inputs = [(0, 1), (7, 2), input, (1, 5), (11, 0)];
        check_fault(|c| Fallible::new(c, &[7, 8, 9]), &inputs, fault(message, code, 2));
    }
    let fine = [
        (0, 2),
        (1, -7),
        (2, 3),
        (3, 4),
        (4, 3),
        (5, 1),
        (6, 255),
        (7, 8),
        (8, 1),
        (9, 0),
        (10, 2),
    ];
    check(|c| Fallible::new(c, &[7, 8, 9]), |case, x| fallible(case, x, &[7, 8, 9]), &fine);
}
