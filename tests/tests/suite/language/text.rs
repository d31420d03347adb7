use twinkernel_tests::prelude::*;

/// Bytes, of which the first so many count.
#[gpu]
type Text = ([u8; 24], usize);

fn padded(bytes: &[u8]) -> Text {
    let mut all = [0; 24];
    all[..bytes.len()].copy_from_slice(bytes);
    (all, bytes.len())
}

/// Up to six of the pieces in a row.
fn texts(pieces: &'static [&'static [u8]]) -> Vec<Text> {
    random(300, |generator| {
        let count = generator.random_range(0..=6);
        let chosen = (0..count).flat_map(|_| pieces[generator.random_range(0..pieces.len())]);
        padded(&chosen.copied().collect::<Vec<_>>())
    })
}

fn sentences() -> Vec<Text> {
    const PIECES: [&str; 12] =
        ["a", "a", "ab", ",", ",", " ", "\n", "\r\n", "é", "€", "😀", "\u{2003}"];
    texts(PIECES.map(str::as_bytes).to_vec().leak())
}

#[gpu]
fn of_chars(items: impl Iterator<Item = char>) -> u32 {
    items.fold(1, |digest: u32, item| digest.wrapping_mul(31) ^ item as u32)
}

#[gpu]
fn of_text(text: &str) -> u32 {
    text.bytes().fold(1, |digest: u32, byte| digest.wrapping_mul(31) ^ byte as u32)
}

#[gpu]
fn of_parts<'a>(parts: impl Iterator<Item = &'a str>) -> u32 {
    parts.fold(1, |digest: u32, part| digest.wrapping_mul(37) ^ of_text(part))
}

#[gpu_kernel]
fn characters(bytes: [u8; 24], len: usize) -> ([u32; 13], [Option<usize>; 6]) {
    let text = str::from_utf8(&bytes[..len]).unwrap();
    let (mut rest, mut buffer, mut tested) = (text.char_indices(), [0; 4], 0);
    let ends = [rest.next(), rest.next_back(), rest.nth(1)];
    let trimmed = text.trim_matches(|character| {
        tested += 1;
        character == 'a' || character == '€'
    });
    let digests = [
        of_chars(text.chars()),
        of_chars(text.chars().rev()),
        ends.iter().flatten().map(|(at, character)| *at as u32 * *character as u32).sum(),
        of_text(rest.as_str()) ^ text.chars().count() as u32,
        of_parts((0..6).filter_map(|start| text.get(start..=start + 2))),
        text.encode_utf16().map(u32::from).sum(),
        text.chars().last().map_or(0, |last| of_text(last.encode_utf8(&mut buffer))),
        of_text(text.trim()) ^ of_text(text.trim_ascii_end()) << 1,
        of_text(trimmed) ^ tested,
        of_text(text.trim_start_matches("a").trim_end_matches([',', '\n'])),
        text.strip_prefix("ab").or(text.strip_suffix('😀')).map_or(0, of_text),
        text.split_at_checked(3).map_or(0, |(head, tail)| head.cmp(tail) as u32),
        u32::from(text.starts_with(char::is_whitespace)) * 2 + u32::from(text.contains(",a")),
    ];
    let places = [
        text.find(','),
        text.find('€'),
        text.rfind("aa"),
        text.rfind(&['é', ' '][..]),
        text.find(|character: char| !character.is_ascii()),
        text.match_indices("a,").map(|(at, _)| at).nth(1),
    ];
    (digests, places)
}

#[test]
fn characters_searches_and_trims() {
    check(Characters::new, characters, &sentences());
}

#[gpu_kernel]
fn splits(bytes: [u8; 24], len: usize) -> [u32; 14] {
    let text = std::str::from_utf8(&bytes[..len]).unwrap();
    let (separator, count) = (["", "a", "aa", "é"][len % 4], len % 3);
    let mut both = text.split_terminator(',');
    [
        of_parts(text.split(separator)),
        of_parts(text.rsplit(separator)),
        of_parts(text.split_terminator(separator)),
        of_parts(text.rsplit_terminator(&separator)),
        of_parts(both.next_back().into_iter()) ^ of_parts(both),
        of_parts(text.split_inclusive([',', '€']).rev()),
        of_parts(text.splitn(count, ',')),
        of_parts(text.rsplitn(count + 1, char::is_whitespace)),
        of_parts(text.lines()),
        of_parts(text.lines().rev()),
        of_parts(text.split_whitespace()),
        of_parts(text.split_ascii_whitespace().rev()),
        text.matches(separator).count() as u32,
        text.rsplit_once(separator).map_or(0, |(head, tail)| of_text(head) ^ of_text(tail) << 1),
    ]
}

#[test]
fn splitting_by_each_kind_of_pattern() {
    check(Splits::new, splits, &sentences());
}

#[gpu]
mod units {
    use std::num::{IntErrorKind, ParseIntError};
    use std::str::FromStr;

    const METRE: &str = "m";
    pub static NAMES: &[(&str, u32)] = &[("zero", 0), ("seven", 7), ("", 99)];

    pub struct Length(pub i32);

    impl FromStr for Length {
        type Err = &'static str;

        fn from_str(text: &str) -> Result<Self, Self::Err> {
            let (number, unit) = text.split_at(text.find(char::is_lowercase).ok_or("no unit")?);
            let scale = match unit {
                METRE | "mm" => 1,
                "km" => 1000,
                _ => return Err("unknown unit"),
            };
            Ok(Self(number.parse::<i16>().map_err(describe)? as i32 * scale))
        }
    }

    pub fn describe(error: ParseIntError) -> &'static str {
        match error.kind() {
            IntErrorKind::Empty => "empty",
            IntErrorKind::InvalidDigit => "invalid",
            IntErrorKind::PosOverflow => "too large",
            IntErrorKind::NegOverflow => "too small",
            _ => unreachable!(),
        }
    }
}

#[gpu_kernel]
fn parsed(
    bytes: [u8; 24],
    len: usize,
) -> Result<([Result<i32, u32>; 5], u32), (usize, Option<usize>)> {
    use units::{Length, NAMES, describe};
    let text =
        str::from_utf8(&bytes[..len]).map_err(|error| (error.valid_up_to(), error.error_len()))?;
    let numbers = [
        text.parse::<i8>().map(i32::from).map_err(describe),
        text.parse::<u32>().map(|number| number as i32).map_err(describe),
        i32::from_str_radix(text, 2 + len as u32 * 5 % 35).map_err(describe),
        text.parse().map(|Length(metres)| metres),
        text.parse::<char>().map(|only| only as i32).or(Err(if text < "2" {
            "low"
        } else {
            "high"
        })),
    ];
    let named = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    Ok((numbers.map(|number| number.map_err(of_text)), named.map_or(1, |(_, value)| *value)))
}

#[test]
fn parsing_and_validation() {
    let numbers = texts(&[b"1", b"2", b"7", b"8", b"0", b"999", b"-", b"+", b"m", b"km"]);
    let raw = texts(&[
        b"a",
        b"\x80",
        b"\x8f",
        b"\x90",
        b"\xa0",
        b"\xbf",
        b"\xc1",
        b"\xc2",
        b"\xe0",
        b"\xed",
        b"\xef",
        b"\xf0",
        b"\xf4",
        b"\xf5",
        b"\xf0\x90\x80",
        b"\xed\x9f",
        b"\xf4\x8f\xbf\xbf",
    ]);
    let edges = "127 128 -128 -129 -0 + - 4294967295 4294967296 1280x SEVEN -32768km é".split(' ');
    let edges = edges.map(|text| padded(text.as_bytes())).collect();
    check(Parsed::new, parsed, &[numbers, raw, edges].concat());
}

#[gpu_kernel]
fn properties(character: char) -> ([bool; 5], [u32; 2]) {
    let tests = [
        character.is_alphabetic(),
        character.is_numeric(),
        character.is_alphanumeric(),
        character.is_lowercase(),
        character.is_uppercase(),
    ];
    (tests, [of_chars(character.to_lowercase()), of_chars(character.to_uppercase())])
}

#[test]
fn unicode_properties_at_each_character_where_they_change() {
    let shape = |character: char| {
        let (tests, [lower, upper]) = properties(character);
        (tests, [lower, upper].map(|digest| digest == of_chars([character].into_iter())))
    };
    let all: Vec<_> = ('\0'..='\u{33fff}').chain(['\u{e0100}', char::MAX]).collect();
    let changes =
        all.windows(2).filter(|pair| shape(pair[0]) != shape(pair[1]) || !shape(pair[0]).1[1]);
    check(
        Properties::new,
        properties,
        &changes.flatten().copied().chain([char::MAX]).collect::<Vec<_>>(),
    );
}

#[gpu_kernel]
fn sliced(start: usize, end: usize) -> u32 {
    let part = &"aé€b"[start..end];
    let reason = if start == 0 { "nothing at the start" } else { "nothing later" };
    part.chars().next().expect(reason) as u32
}

#[test]
fn slicing_faults_off_a_boundary_and_a_message_can_be_chosen() {
    check(Sliced::new, sliced, &[(0, 1), (1, 6), (3, 7), (6, 7)]);
    for (range, message, code) in [
        ((2, 3), "not a char boundary", "[start..end]"),
        ((0, 5), "not a char boundary", "[start..end]"),
        ((3, 8), "out of bounds", "[start..end]"),
        ((0, 0), "nothing at the start", "expect"),
        ((3, 3), "nothing later", "expect"),
    ] {
        check_fault(Sliced::new, &[(0, 1), range], fault(message, code, 1));
    }
}

#[gpu_kernel]
fn floats(start: usize, end: usize, bytes: &[u8]) -> (Option<u32>, Option<u64>) {
    let text = str::from_utf8(&bytes[start..end]).unwrap();
    (text.parse().ok().map(f32::to_bits), text.parse().ok().map(f64::to_bits))
}

#[test]
fn floats_are_parsed_to_the_nearest() {
    let edges = "0 -0.0 . 1. .5 +1e3 1e 1e+ e5 1.2.3 - 1_0 inf -Infinity infin -NaN 1e39 1e309 1e-46 1e-324 \
                 1e99999999999 0e999 3.4028235e38 3.4028236e38 7.1e-46 16777217 16777219 2.47e-324 2.48e-324 \
                 1.7976931348623158e308 1.7976931348623159e308 9007199254740993 0.000000000000000000001";
    let mut all: Vec<_> = edges.split(' ').chain([""]).map(str::to_owned).collect();
    // A tie, and the same with a last digit that is far too late to be kept.
    let tie = format!("{:.160}", f64::from(f32::from_bits(5)) / 2.0);
    all.extend([format!("{tie}1"), tie, format!("9007199254740993.{}1", "0".repeat(800))]);
    all.extend(random(150, |generator| {
        let (digits, bits) = (generator.random_range(0..20), generator.random::<u64>());
        let value =
            if bits % 2 == 0 { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() };
        format!("{value:.digits$e}")
    }));
    let ends =
        all.iter().scan(0, |end, text| Some((std::mem::replace(end, *end + text.len()), *end)));
    let bytes = all.concat().into_bytes();
    let plain = |start, end| floats(start, end, &bytes);
    check(|context| Floats::new(context, &bytes), plain, &ends.collect::<Vec<_>>());
}
