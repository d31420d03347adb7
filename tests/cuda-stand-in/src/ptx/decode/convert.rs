//! `cvt`.

use super::float::{Format, ROUNDINGS};
use super::*;
use crate::ptx::rounding::Rounding;

type ToWhole = fn(f64) -> f64;

const TO_WHOLE: &[(&str, ToWhole)] =
    &[("rni", f64::round_ties_even), ("rzi", f64::trunc), ("rmi", f64::floor), ("rpi", f64::ceil)];

impl Decoder<'_, '_> {
    pub(super) fn convert(&mut self) -> Parsed {
        let pair = self.choose(&[("f16x2", Type::F16), ("bf16x2", Type::BF16)]);
        let to = pair.map_or_else(|| self.take_type(), Ok)?;
        let from = self.take_type()?;
        let (flush, saturate) = (self.flag("ftz"), self.flag("sat"));
        let [input, output] =
            [from, to].map(|ty| Format { ty, flush: flush && ty == Type::F32, saturate });
        match (from.is_float(), to.is_float()) {
            (false, false) if saturate => self.map(move |[a]| to.saturate(from.integer(a))),
            (false, false) => self.map(move |[a]| to.extend(from.extend(a))),
            (false, true) => {
                let rounding = self.demand(ROUNDINGS)?;
                self.map(move |[a]| output.finish(to.encode_integer(from.integer(a), rounding)))
            }
            (true, false) => {
                let to_whole = self.demand(TO_WHOLE)?;
                let of_nan =
                    if from.bits == 64 || to.bits == 64 { to.extend(to.top_bit()) } else { 0 };
                self.map(move |[a]| match to_whole(input.read(a)) {
                    whole if whole.is_nan() => of_nan,
                    whole if whole < 0.0 => to.saturate((whole as i64).into()),
                    whole => to.saturate((whole as u64).into()),
                })
            }
            (true, true) => {
                let (to_whole, relu) = (self.choose(TO_WHOLE), self.flag("relu"));
                let rounding = self.choose(ROUNDINGS).unwrap_or(Rounding::Nearest);
                let convert = move |bits| {
                    let value = input.read(bits);
                    let value = to_whole.map_or(value, |to_whole| to_whole(value));
                    let value = if relu && value <= 0.0 { 0.0 } else { value };
                    output.finish(to.encode(value, rounding))
                };
                match pair {
                    Some(_) => self.map(move |[high, low]| convert(high) << 16 | convert(low)),
                    None => self.map(move |[a]| convert(a)),
                }
            }
        }
    }
}
