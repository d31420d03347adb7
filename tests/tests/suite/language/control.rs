use super::{small, small_pairs};
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn loops(n: u32) -> (u32, u32, u32, u32) {
    let mut k = n;
    let found = loop {
        k += 1;
        if k % 7 == 0 {
            break k * 2;
        }
    };
    let mut pairs = 0;
    'rows: for i in 0..n {
        let mut j = 0;
        while j < n {
            j += 1;
            if i * j > 50 {
                break 'rows;
            } else if j > i {
                continue 'rows;
            } else if (i + j) % 3 == 0 {
                continue;
            }
            pairs += i ^ j;
        }
        pairs += 1000;
    }
    let class = 'class: {
        if n < 5 {
            break 'class 0;
        }
        for limit in [10, 20] {
            if n < limit {
                break 'class limit;
            }
        }
        99
    };
    let late;
    if n % 2 == 0 {
        late = 1;
    } else {
        late = n;
    }
    (found, pairs, class, late)
}

#[test]
fn loops_and_labels() {
    check(Loops::new, loops, &small());
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Trouble {
    Odd(u32),
    Underflow,
}

#[gpu]
fn half_of(n: u32) -> Result<u32, Trouble> {
    if n % 2 == 1 { Err(Trouble::Odd(n)) } else { Ok(n / 2) }
}

#[gpu]
fn mean_gap(a: u32, b: u32) -> Option<u32> {
    a.checked_sub(b)?.checked_div(b)
}

#[gpu_kernel]
fn early_exits(a: u32, b: u32) -> Result<u32, Trouble> {
    let Some(gap) = mean_gap(a, b) else { return Err(Trouble::Underflow) };
    let mut rest = half_of(a)? + gap;
    while let Ok(half) = half_of(rest)
        && half > 1
    {
        rest = half;
    }
    if let Some(x) = rest.checked_sub(2)
        && x > 0
        && let Ok(y) = half_of(x + 1)
    {
        return Ok(y + 100);
    }
    Ok(u32::from(matches!(rest, 1 | 3..=5 if b > 1)))
}

#[test]
fn question_marks_and_let_forms() {
    check(EarlyExits::new, early_exits, &small_pairs());
}

#[gpu_kernel]
fn long_choices(n: u32) -> (u32, u32) {
    let by_match = match n {
        0 => 11,
        1 => 7,
        2 | 3 => n * 5,
        4 => return (0, 0),
        5..8 => 1,
        8 => 2,
        9 => 3,
        10..=20 if n % 2 == 0 => 4,
        30.. => 5,
        _ => 6,
    };
    let by_if = if n < 1 {
        1
    } else if n < 2 {
        4
    } else if n < 3 {
        9
    } else if n < 5 {
        16
    } else if n < 8 {
        25
    } else if n < 13 {
        36
    } else if n < 21 {
        49
    } else if n < 34 {
        64
    } else {
        81
    };
    (by_match, by_if)
}

#[test]
fn long_matches_and_else_chains() {
    check(LongChoices::new, long_choices, &small());
}

#[gpu_kernel]
fn range_ends(from: u8, wide: i64) -> (u32, i64, u32, i32) {
    let (mut up, mut down, mut stepped, mut signed) = (0, 0, 0, 0);
    for i in from..=u8::MAX {
        up += u32::from(i);
    }
    for i in (wide - 3..=wide).rev() {
        down = down * 3 + (wide - i);
    }
    for i in (from..=255).step_by(100) {
        stepped = stepped * 7 + u32::from(i);
    }
    for i in (-128..from as i8).step_by(77).rev() {
        signed = signed * 3 + i32::from(i);
    }
    (up, down, stepped, signed)
}

#[test]
fn ranges_reach_the_ends_of_their_types() {
    check(
        RangeEnds::new,
        range_ends,
        &pairs(&[0, 55, 127, 128, 255], &[i64::MAX, 0, i64::MIN + 3]),
    );
}
