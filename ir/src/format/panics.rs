//! The panics of `core` whose wording depends on their numbers. Choosing it here keeps those
//! branches out of each kernel that takes a range.

/// How many bytes of a string `core` shows.
const SHOWN_BYTES: usize = 256;

pub(super) fn bad_range(start: u64, end: u64, len: u64) -> String {
    if start > len {
        format!("range start index {start} out of range for slice of length {len}")
    } else if start > end && end <= len {
        format!("slice index starts at {start} but ends at {end}")
    } else {
        format!("range end index {end} out of range for slice of length {len}")
    }
}

pub(super) fn bad_text_range(text: &str, start: u64, end: u64) -> String {
    let shown = text.char_indices().take_while(|(at, it)| at + it.len_utf8() <= SHOWN_BYTES);
    let shown: String = shown.map(|(_, character)| character).collect();
    let quoted = format!("`{shown}`{}", if shown.len() < text.len() { "[...]" } else { "" });
    let outside = |name, index| format!("{name} byte index {index} is out of bounds of {quoted}");
    let inside = |name, index: u64| {
        let mut all = text.char_indices().map(|(at, it)| (at..at + it.len_utf8(), it));
        let (bytes, character) =
            all.find(|(bytes, _)| (bytes.start + 1..bytes.end).contains(&(index as usize)))?;
        Some(format!(
            "{name} byte index {index} is not a char boundary; it is inside {character:?} (bytes \
             {bytes:?}) of {quoted}"
        ))
    };
    if start > text.len() as u64 {
        outside("start", start)
    } else if end > text.len() as u64 {
        outside("end", end)
    } else if start > end {
        format!("begin > end ({start} > {end}) when slicing {quoted}")
    } else {
        inside("start", start).or_else(|| inside("end", end)).unwrap_or_else(|| outside("end", end))
    }
}
