//! Unicode's tables, read off the `std` that the compiler is built with. That is also the one of
//! the plain function, so both have the same version of Unicode.

use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub(crate) enum Table {
    Alphabetic,
    Numeric,
    Lowercase,
    Uppercase,
    ToLowercase,
    ToUppercase,
}

/// The planes from here on hold no letters or digits, which a test confirms.
const END: char = '\u{40000}';

impl Table {
    /// It takes a pass over all characters, so each is made only when a kernel needs it.
    pub(crate) fn words(self) -> &'static [u32] {
        static TABLES: [OnceLock<Vec<u32>>; 6] = [const { OnceLock::new() }; 6];
        TABLES[self as usize].get_or_init(|| match self {
            Self::Alphabetic => edges(char::is_alphabetic),
            Self::Numeric => edges(char::is_numeric),
            Self::Lowercase => edges(char::is_lowercase),
            Self::Uppercase => edges(char::is_uppercase),
            Self::ToLowercase => runs(char::to_lowercase),
            Self::ToUppercase => runs(char::to_uppercase),
        })
    }
}

/// The characters at which a property starts to hold, and stops to, in turn.
fn edges(has_property: fn(char) -> bool) -> Vec<u32> {
    let mut edges = Vec::new();
    for character in '\0'..=END {
        if has_property(character) != (edges.len() % 2 == 1) {
            edges.push(character.into());
        }
    }
    edges
}

/// Six words for each run of characters that change alike: its first and its last, the step of 1 or
/// 2 between them, the distance to the first character of the result, and the other two or zeros.
fn runs<I: Iterator<Item = char>>(convert: fn(char) -> I) -> Vec<u32> {
    let mut runs: Vec<[u32; 6]> = Vec::new();
    for character in '\0'..=END {
        let (code, mut converted) = (u32::from(character), convert(character));
        let mut next = || converted.next().map_or(0, u32::from);
        let change = [next().wrapping_sub(code), next(), next()];
        match runs.last_mut() {
            _ if change == [0; 3] => {}
            Some([first, last, step, same @ ..])
                if *same == change
                    && (code - *last == *step || first == last && code - *last == 2) =>
            {
                (*step, *last) = (code - *last, code);
            }
            _ => runs.push([code, code, 1, change[0], change[1], change[2]]),
        }
    }
    runs.into_flattened()
}

#[test]
fn no_character_past_the_tables_has_a_property() {
    let has_any = |it: &char| {
        it.is_alphanumeric() || it.to_lowercase().ne([*it]) || it.to_uppercase().ne([*it])
    };
    assert_eq!((END..=char::MAX).find(has_any), None);
}
