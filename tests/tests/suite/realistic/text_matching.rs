//! Searching and comparing ASCII text. Short texts are padded with zeros.

use twinkernel_tests::prelude::*;

fn padded<const N: usize>(text: &str) -> [u8; N] {
    std::array::from_fn(|i| text.as_bytes().get(i).copied().unwrap_or(0))
}

#[gpu]
fn unpadded(text: &[u8]) -> &[u8] {
    let end = text.iter().position(|&byte| byte == 0).unwrap_or(text.len());
    &text[..end]
}

/// Knuth-Morris-Pratt: the first match and the number of matches.
#[gpu_kernel]
fn find_occurrences(needle: [u8; 6], haystack: &[u8]) -> (Option<usize>, u32) {
    let needle = unpadded(&needle);
    let mut borders = [0; 6];
    let advance = |borders: &[usize], mut matched: usize, byte: u8| {
        while matched > 0 && needle.get(matched) != Some(&byte) {
            matched = borders[matched - 1];
        }
        matched + usize::from(needle[matched] == byte)
    };
    for i in 1..needle.len() {
        borders[i] = advance(&borders, borders[i - 1], needle[i]);
    }
    let (mut first, mut count, mut matched) = (None, 0, 0);
    for (i, &byte) in haystack.iter().enumerate() {
        matched = advance(&borders, matched, byte);
        if matched == needle.len() {
            first = first.or(Some(i + 1 - matched));
            count += 1;
        }
    }
    (first, count)
}

#[test]
fn find_occurrences_matches() {
    let haystack = random(120, |rng| rng.random_range(b'a'..=b'b'));
    let needles = random(100, |rng| {
        let length = rng.random_range(1..=6);
        std::array::from_fn(|i| if i < length { rng.random_range(b'a'..=b'b') } else { 0 })
    });
    check(
        |context| FindOccurrences::new(context, &haystack),
        |needle| find_occurrences(needle, &haystack),
        &needles,
    );
}

/// Matches a pattern with `*`, `?` and ranges such as `[a-f]`.
#[gpu_kernel]
fn glob_match(pattern: [u8; 12], name: [u8; 12]) -> bool {
    let (mut pattern, mut name) = (unpadded(&pattern), unpadded(&name));
    let mut retry = None;
    loop {
        (pattern, name) = match (pattern, name) {
            ([], []) => return true,
            ([b'*', rest @ ..], _) => {
                retry = Some((rest, name));
                (rest, name)
            }
            ([b'[', low, b'-', high, b']', rest @ ..], [byte, tail @ ..])
                if (low..=high).contains(&byte) =>
            {
                (rest, tail)
            }
            ([wanted, rest @ ..], [byte, tail @ ..]) if wanted == byte || *wanted == b'?' => {
                (rest, tail)
            }
            _ => {
                let Some((rest, [_, tail @ ..])) = retry else { return false };
                retry = Some((rest, tail));
                (rest, tail)
            }
        };
    }
}

#[test]
fn glob_match_matches() {
    let patterns = ["*", "*.rs", "m?in.*", "*a*b*", "[a-m]*.rs", "log[0-9].txt", "", "lib.rs"];
    let names = ["main.rs", "lib.rs", "log7.txt", "logs.txt", "cabbage", "", "zip.rs", "a.rs.bak"];
    check(GlobMatch::new, glob_match, &pairs(&patterns.map(padded), &names.map(padded)));
}

#[gpu_kernel]
fn jaro_winkler(a: [u8; 10], b: [u8; 10]) -> f64 {
    let (a, b) = (unpadded(&a), unpadded(&b));
    let reach = (a.len().max(b.len()) / 2).saturating_sub(1);
    let mut taken = [false; 10];
    let mut common = [0; 10];
    let mut count = 0;
    for (i, &byte) in a.iter().enumerate() {
        let mut nearby = i.saturating_sub(reach)..b.len().min(i + reach + 1);
        if let Some(j) = nearby.find(|&j| !taken[j] && b[j] == byte) {
            taken[j] = true;
            common[count] = byte;
            count += 1;
        }
    }
    if count == 0 {
        return 0.0;
    }
    let in_b = b.iter().zip(taken).filter_map(|(&byte, taken)| taken.then_some(byte));
    let swaps = in_b.zip(common).filter(|(x, y)| x != y).count() / 2;
    let m = count as f64;
    let jaro = (m / a.len() as f64 + m / b.len() as f64 + (m - swaps as f64) / m) / 3.0;
    let prefix = a.iter().zip(b).take(4).take_while(|(x, y)| x == y).count();
    jaro + 0.1 * prefix as f64 * (1.0 - jaro)
}

#[test]
fn jaro_winkler_matches() {
    let names = ["martha", "marhta", "dixon", "dicksonx", "dwayne", "duane", "", "jellyfish"];
    let names = names.map(padded);
    Check::ulps(256).or_within(1e-9).run(JaroWinkler::new, jaro_winkler, &pairs(&names, &names));
}

#[gpu]
const fn soundex_digit(letter: char) -> Option<u8> {
    match letter {
        'B' | 'F' | 'P' | 'V' => Some(b'1'),
        'C' | 'G' | 'J' | 'K' | 'Q' | 'S' | 'X' | 'Z' => Some(b'2'),
        'D' | 'T' => Some(b'3'),
        'L' => Some(b'4'),
        'M' | 'N' => Some(b'5'),
        'R' => Some(b'6'),
        _ => None,
    }
}

#[gpu_kernel]
fn soundex(name: [u8; 12]) -> Option<[u8; 4]> {
    let mut letters =
        name.into_iter().filter(u8::is_ascii_alphabetic).map(|b| b.to_ascii_uppercase());
    let first = letters.next()?;
    let mut code = [first, b'0', b'0', b'0'];
    let mut length = 1;
    let mut previous = soundex_digit(first as char);
    for letter in letters.filter(|letter| !matches!(letter, b'H' | b'W')) {
        let digit = soundex_digit(letter as char);
        if let Some(value) = digit
            && digit != previous
            && length < code.len()
        {
            code[length] = value;
            length += 1;
        }
        previous = digit;
    }
    Some(code)
}

#[test]
fn soundex_matches() {
    let mut names = random(80, |rng| std::array::from_fn(|_| rng.random_range(b' '..=b'z')));
    names.extend(["Robert", "Ashcraft", "Tymczak", "O'Hara", "Pfister", "1234"].map(padded));
    check(Soundex::new, soundex, &names);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Route {
    Home,
    User(u32),
    Post { user: u32, post: u32 },
    Stylesheet,
}

#[gpu]
fn parse_id(digits: &[u8]) -> Option<u32> {
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0u32, |id, &digit| {
        id.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?)
    })
}

#[gpu_kernel]
fn match_route(path: [u8; 24]) -> Option<Route> {
    let path = unpadded(&path).strip_prefix(b"/")?;
    if path.starts_with(b"static/") && path.ends_with(b".css") {
        return Some(Route::Stylesheet);
    }
    let mut segments = path.split(|&byte| byte == b'/').filter(|segment| !segment.is_empty());
    let Some(first) = segments.next() else { return Some(Route::Home) };
    if !first.eq_ignore_ascii_case(b"users") {
        return None;
    }
    let user = segments.next().and_then(parse_id)?;
    match segments.next() {
        None => Some(Route::User(user)),
        Some(post) => parse_id(post).map(|post| Route::Post { user, post }),
    }
}

#[test]
fn match_route_matches() {
    let heads = ["", "/", "/users/", "/Users/42/", "/users/7", "/static/", "/posts/", "users/"];
    let tails = ["", "1", "305/", "12/9", "a.css", "x9", "99999999999", "/"];
    let paths: Vec<_> =
        pairs(&heads, &tails).iter().map(|(head, tail)| padded(&format!("{head}{tail}"))).collect();
    check(MatchRoute::new, match_route, &paths);
}
