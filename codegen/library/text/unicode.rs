//! The methods of `char` that need Unicode's tables, which `src/library/unicode.rs` describes.

impl char {
    pub fn is_alphabetic(self) -> bool {
        if self.is_ascii() { self.is_ascii_alphabetic() } else { look_up_alphabetic(self) }
    }

    pub fn is_numeric(self) -> bool {
        if self.is_ascii() { self.is_ascii_digit() } else { look_up_numeric(self) }
    }

    pub fn is_lowercase(self) -> bool {
        if self.is_ascii() { self.is_ascii_lowercase() } else { look_up_lowercase(self) }
    }

    pub fn is_uppercase(self) -> bool {
        if self.is_ascii() { self.is_ascii_uppercase() } else { look_up_uppercase(self) }
    }

    pub fn is_alphanumeric(self) -> bool {
        self.is_alphabetic() || self.is_numeric()
    }

    pub fn to_lowercase(self) -> ArrayItems<char, 3> {
        let ascii = [self.to_ascii_lowercase(), '\0', '\0'];
        up_to_three(if self.is_ascii() { ascii } else { look_up_to_lowercase(self) })
    }

    pub fn to_uppercase(self) -> ArrayItems<char, 3> {
        let ascii = [self.to_ascii_uppercase(), '\0', '\0'];
        up_to_three(if self.is_ascii() { ascii } else { look_up_to_uppercase(self) })
    }
}

fn up_to_three(items: [char; 3]) -> ArrayItems<char, 3> {
    ArrayItems { items, left: 0..1 + (items[1] != '\0') as usize + (items[2] != '\0') as usize }
}

fn has_property(edges: &[u32], character: char) -> bool {
    edges.partition_point(|edge| *edge <= character as u32) & 1 == 1
}

fn in_other_case(runs: &[[u32; 6]], character: char) -> [char; 3] {
    let code = character as u32;
    match runs.get(runs.partition_point(|[_, last, ..]| *last < code)) {
        Some(&[first, _, step, distance, second, third])
            if code >= first && (code - first) & (step - 1) == 0 =>
        {
            [code.wrapping_add(distance) as char, second as char, third as char]
        }
        _ => [character, '\0', '\0'],
    }
}

#[inline(never)]
#[cold]
fn look_up_alphabetic(character: char) -> bool {
    has_property(intrinsic::alphabetic_edges(), character)
}

#[inline(never)]
#[cold]
fn look_up_numeric(character: char) -> bool {
    has_property(intrinsic::numeric_edges(), character)
}

#[inline(never)]
#[cold]
fn look_up_lowercase(character: char) -> bool {
    has_property(intrinsic::lowercase_edges(), character)
}

#[inline(never)]
#[cold]
fn look_up_uppercase(character: char) -> bool {
    has_property(intrinsic::uppercase_edges(), character)
}

#[inline(never)]
#[cold]
fn look_up_to_lowercase(character: char) -> [char; 3] {
    in_other_case(intrinsic::lowercase_runs(), character)
}

#[inline(never)]
#[cold]
fn look_up_to_uppercase(character: char) -> [char; 3] {
    in_other_case(intrinsic::uppercase_runs(), character)
}
