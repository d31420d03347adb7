//! Random format strings over random values, against `std`.

use super::assert_prints_alike;
use twinkernel_tests::prelude::*;

#[derive(Debug)]
#[expect(dead_code, reason = "only `Debug` reads the fields")]
enum Shape {
    Empty,
    Circle(f32),
    Rectangle { size: (u16, f32), label: Option<&'static str> },
}

#[derive(Debug)]
struct Unit;

#[derive(Debug)]
#[expect(dead_code, reason = "only `Debug` reads the fields")]
struct Scene<T> {
    r#type: T,
    shapes: [Shape; 2],
    unit: Unit,
}

fn shape(choice: u32, x: f32) -> Shape {
    match choice % 3 {
        0 => Shape::Empty,
        1 => Shape::Circle(x),
        _ => {
            Shape::Rectangle { size: (choice as u16, x), label: (choice & 4 > 0).then_some("door") }
        }
    }
}

include!(concat!(env!("OUT_DIR"), "/format_strings.rs"));

fn inputs() -> Vec<(u64, f32)> {
    let bits = [
        0,
        1,
        5,
        255,
        u64::MAX,
        1 << 63,
        f64::INFINITY.to_bits(),
        0.1f64.to_bits(),
        f64::NAN.to_bits(),
    ];
    let floats = [0.0, -0.0, 1.0, 2.5, -1e-7, 1e21, f32::NAN, f32::NEG_INFINITY, f32::MAX];
    let any =
        random(40, |it| (it.random::<u64>() >> it.random_range(0..64), it.random_range(-1e4..1e4)));
    bits.into_iter().zip(floats).chain(any).collect()
}

macro_rules! same_text {
    ($($test:ident: $plain:ident, $kernel:ident;)*) => {$(
        #[test]
        fn $test() {
            assert_prints_alike(
                || inputs().into_iter().for_each(|(bits, x)| _ = $plain(bits, x)),
                |context| _ = $kernel::new(context).execute_batch(&inputs()).wait().unwrap(),
            );
        }
    )*};
}

same_text! {
    of_integers: integers, Integers;
    of_floats_and_text: floats_and_text, FloatsAndText;
    of_compounds: compounds, Compounds;
}
