//! What a placeholder such as `{:>+8.2e}` asks for.

use serde::{Deserialize, Serialize};

/// A formatting trait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Style {
    Display,
    Debug,
    LowerHex,
    UpperHex,
    Binary,
    Octal,
    LowerExp,
    UpperExp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left = 1,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub fill: char,
    pub align: Option<Align>,
    pub has_plus: bool,
    pub is_alternate: bool,
    pub is_zero_padded: bool,
    /// How `Debug` shows integers: `Display`, `LowerHex` or `UpperHex`.
    pub debug_integers: Style,
    pub width: Option<u16>,
    pub precision: Option<u16>,
}

impl Default for Options {
    fn default() -> Self {
        Self::from_words([' '.into(), ABSENT, ABSENT])
    }
}

// The fill has the bits below these. The kernel library's `Formatter` tests the first three.
const PLUS: u32 = 1 << 21;
const ALTERNATE: u32 = 1 << 22;
const ZERO_PADDED: u32 = 1 << 23;
const LOWER_HEX: u32 = 1 << 24;
const UPPER_HEX: u32 = 1 << 25;
const ALIGN_SHIFT: u32 = 26;

const ABSENT: u32 = u32::MAX;

impl Options {
    /// The flags, the width and the precision, which is how a kernel holds them.
    pub fn to_words(self) -> [u32; 3] {
        let switches = [
            (self.has_plus, PLUS),
            (self.is_alternate, ALTERNATE),
            (self.is_zero_padded, ZERO_PADDED),
            (self.debug_integers == Style::LowerHex, LOWER_HEX),
            (self.debug_integers == Style::UpperHex, UPPER_HEX),
        ];
        let switches: u32 = switches.iter().filter(|(is_on, _)| *is_on).map(|(_, bit)| bit).sum();
        let align = self.align.map_or(0, |align| align as u32) << ALIGN_SHIFT;
        let [width, precision] =
            [self.width, self.precision].map(|it| it.map_or(ABSENT, u32::from));
        [u32::from(self.fill) | switches | align, width, precision]
    }

    pub fn from_words([flags, width, precision]: [u32; 3]) -> Self {
        let aligns = [None, Some(Align::Left), Some(Align::Center), Some(Align::Right)];
        Self {
            fill: char::from_u32(flags % PLUS).unwrap_or(' '),
            align: aligns[(flags >> ALIGN_SHIFT) as usize % aligns.len()],
            has_plus: flags & PLUS != 0,
            is_alternate: flags & ALTERNATE != 0,
            is_zero_padded: flags & ZERO_PADDED != 0,
            debug_integers: match flags & (LOWER_HEX | UPPER_HEX) {
                0 => Style::Display,
                LOWER_HEX => Style::LowerHex,
                _ => Style::UpperHex,
            },
            width: width.try_into().ok(),
            precision: precision.try_into().ok(),
        }
    }
}
