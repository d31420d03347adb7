use super::arrays;
use twinkernel_tests::prelude::*;

#[gpu]
fn digest(items: impl IntoIterator<Item = u32>) -> u32 {
    items.into_iter().fold(1, |digest: u32, item| digest.wrapping_mul(31).wrapping_add(item))
}

#[gpu_kernel]
fn edited(steps: [u32; 24]) -> [u32; 8] {
    use arrayvec::ArrayVec;
    let (mut list, mut seen) = (ArrayVec::<u32, 6>::new(), 0u32);
    for step in steps.chunks(2) {
        let (value, at) = (step[1], step[1] as usize % 4);
        let outcome = match step[0] {
            0..=2 => list.try_push(value).map_err(|error| error.element()).err(),
            3 if at <= list.len() => list.try_insert(at, value).is_err().then_some(77),
            4 => list.pop(),
            5 => list.swap_pop(at),
            6 => list.pop_at(at),
            7 => list.try_extend_from_slice(&steps[..at]).is_err().then_some(88),
            8 if at < list.len() => Some(digest(list.drain(at / 2..=at).rev().take(2))),
            _ => {
                list.retain(|item| {
                    *item += 1;
                    *item % 3 != 0
                });
                list.truncate(at + 3);
                list.last().copied()
            }
        };
        seen = digest([seen, outcome.unwrap_or(99), list.remaining_capacity() as u32]);
    }
    let mut sorted = list.clone();
    sorted.sort();
    for item in &mut sorted {
        *item *= 2;
    }
    let (odd, even): (ArrayVec<_, 6>, ArrayVec<_, 6>) =
        list.iter().copied().partition(|x| x % 2 == 1);
    let (low, high): (ArrayVec<_, 6>, ArrayVec<_, 8>) = list.iter().map(|x| (x % 4, x / 4)).unzip();
    let mut pairs: ArrayVec<(&u32, bool), 3> = list.iter().zip([true, false]).collect();
    pairs.push((&seen, true));
    [
        seen,
        digest(sorted.take()) + sorted.len() as u32,
        digest(odd.into_iter().chain(even)),
        low.cmp(&list) as u32 ^ u32::from(high == list[..]) << 4,
        digest(pairs.iter().filter(|pair| pair.1).map(|pair| *pair.0)),
        list.clone().into_inner().map_or(0, digest),
        ArrayVec::<u32, 3>::try_from(&list[..]).map_or(0, digest),
        if let [first, .., last] = *ArrayVec::from([seen, 5]) { first ^ last } else { 0 },
    ]
}

#[test]
fn an_array_vec_is_edited_and_used_as_a_slice() {
    check(Edited::new, edited, &arrays());
}

#[gpu_kernel]
fn spelled(letters: [u32; 5]) -> u32 {
    let mut text = arrayvec::ArrayString::<9>::from("ß").unwrap();
    for letter in letters {
        match letter {
            0 | 1 => drop(text.pop()),
            2 if !text.is_empty() => drop(text.remove(0)),
            3 => drop(text.try_push_str("ab")),
            _ => drop(text.try_push(['x', 'é', '€', '😀'][letter as usize % 4])),
        }
    }
    let before = text;
    text.make_ascii_uppercase();
    digest(text.bytes().map(u32::from)) ^ u32::from(text == before) ^ u32::from(&text == "ß") << 1
}

#[test]
fn an_array_string_is_edited_and_used_as_text() {
    check(Spelled::new, spelled, &arrays());
}

#[gpu_kernel]
fn overfilled(count: u32, at: usize) -> u32 {
    let mut stack: arrayvec::ArrayVec<u32, 5> = (0..count).collect();
    stack.push(9);
    let removed = stack.remove(at);
    removed + stack[at]
}

#[test]
fn an_array_vec_faults_where_it_would_panic() {
    for (input, message, code) in [
        ((6, 0), "capacity exceeded", "collect"),
        ((5, 0), "insufficient capacity", "push"),
        ((2, 3), "remove: index is out of bounds", "remove"),
        ((2, 2), "index out of bounds", "stack[at]"),
    ] {
        check_fault(Overfilled::new, &[(4, 3), input], fault(message, code, 1));
    }
}
