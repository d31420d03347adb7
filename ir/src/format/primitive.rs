//! Formats one number, `bool`, `char` or string.
//!
//! `std` makes the digits. The padding is here, since stable Rust cannot choose its flags at run time.

use super::{Align, Options, Primitive, Style};
use crate::{Literal, Scalar};
use std::fmt::{Debug, Display, LowerExp};

pub(super) fn value(
    primitive: Primitive,
    parts: &[Literal],
    style: Style,
    options: Options,
) -> Option<String> {
    Some(match (primitive, parts) {
        (Primitive::Int128 { is_signed }, [low, high]) => {
            let bits = u128::from(high.bits()) << 64 | u128::from(low.bits());
            let is_negative = is_signed && (bits as i128) < 0;
            let magnitude = if is_negative { bits.wrapping_neg() } else { bits };
            integer(Integer { bits, is_negative, magnitude }, style, options)
        }
        (Primitive::Char, [code]) => {
            let character = char::from_u32(code.bits() as u32)?;
            match style {
                Style::Debug => format!("{character:?}"),
                _ => text(&character.to_string(), style, options),
            }
        }
        (Primitive::Scalar, &[value]) => match value.scalar() {
            Scalar::Bool => text(&(value.bits() != 0).to_string(), Style::Display, options),
            Scalar::F32 => float(f32::from_bits(value.bits() as u32), style, options),
            Scalar::F64 => float(value.float(), style, options),
            _ => {
                let (bits, number) = (value.bits().into(), value.integer());
                let (is_negative, magnitude) = (number < 0, number.unsigned_abs());
                integer(Integer { bits, is_negative, magnitude }, style, options)
            }
        },
        _ => return None,
    })
}

pub(super) fn text(text: &str, style: Style, options: Options) -> String {
    if style == Style::Debug {
        return format!("{text:?}");
    }
    let shown = text.chars().take(options.precision.map_or(usize::MAX, usize::from));
    pad(shown.collect(), Align::Left, options)
}

struct Integer {
    /// Two's complement in the type's own width, which is what the other radixes show.
    bits: u128,
    is_negative: bool,
    magnitude: u128,
}

fn integer(value: Integer, style: Style, options: Options) -> String {
    let Integer { bits, is_negative, magnitude } = value;
    let style = if style == Style::Debug { options.debug_integers } else { style };
    let (prefix, digits) = match style {
        Style::Display | Style::Debug => ("", magnitude.to_string()),
        Style::LowerExp | Style::UpperExp => ("", exponential(magnitude, style, options)),
        Style::LowerHex => ("0x", format!("{bits:x}")),
        Style::UpperHex => ("0x", format!("{bits:X}")),
        Style::Binary => ("0b", format!("{bits:b}")),
        Style::Octal => ("0o", format!("{bits:o}")),
    };
    let sign = sign(is_negative && prefix.is_empty(), options);
    pad_number(&[sign, if options.is_alternate { prefix } else { "" }].concat(), &digits, options)
}

fn float(value: impl Debug + Display + LowerExp, style: Style, options: Options) -> String {
    let text = match (style, options.precision.map(usize::from)) {
        (Style::LowerExp | Style::UpperExp, _) => exponential(value, style, options),
        (_, Some(precision)) => format!("{value:.precision$}"),
        (Style::Debug, None) => format!("{value:?}"),
        (_, None) => value.to_string(),
    };
    let sign = if text == "NaN" { "" } else { sign(text.starts_with('-'), options) };
    pad_number(sign, text.trim_start_matches('-'), options)
}

fn exponential(value: impl LowerExp, style: Style, options: Options) -> String {
    // `std` panics at the very highest precision.
    let text = match options.precision.map(|precision| usize::from(precision.min(u16::MAX - 1))) {
        Some(precision) => format!("{value:.precision$e}"),
        None => format!("{value:e}"),
    };
    if style == Style::UpperExp { text.replace('e', "E") } else { text }
}

fn sign(is_negative: bool, options: Options) -> &'static str {
    match (is_negative, options.has_plus) {
        (true, _) => "-",
        (false, true) => "+",
        (false, false) => "",
    }
}

/// Zeros go between the `lead` and the digits.
fn pad_number(lead: &str, digits: &str, options: Options) -> String {
    if options.is_zero_padded {
        let width = usize::from(options.width.unwrap_or(0)).saturating_sub(lead.len());
        return format!("{lead}{digits:0>width$}");
    }
    pad([lead, digits].concat(), Align::Right, options)
}

fn pad(text: String, usual: Align, options: Options) -> String {
    let missing = usize::from(options.width.unwrap_or(0)).saturating_sub(text.chars().count());
    let before = match options.align.unwrap_or(usual) {
        Align::Left => 0,
        Align::Center => missing / 2,
        Align::Right => missing,
    };
    let fill = options.fill.to_string();
    fill.repeat(before) + &text + &fill.repeat(missing - before)
}
