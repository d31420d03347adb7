//! Quantities derived from weather observations.

use twinkernel_tests::prelude::*;

#[gpu]
mod units {
    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    pub struct Celsius(pub f64);

    #[derive(Clone, Copy, Debug)]
    pub struct Fahrenheit(pub f64);

    impl From<Celsius> for Fahrenheit {
        fn from(Celsius(degrees): Celsius) -> Self {
            Self(degrees * 1.8 + 32.0)
        }
    }

    impl From<Fahrenheit> for Celsius {
        fn from(Fahrenheit(degrees): Fahrenheit) -> Self {
            Self((degrees - 32.0) / 1.8)
        }
    }
}
use units::{Celsius, Fahrenheit};

#[gpu]
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, &c| sum.mul_add(x, c))
}

/// Wind chill in the cold and the heat index in the heat.
#[gpu_kernel]
fn feels_like(air: Celsius, humidity: f64, wind_mph: f64) -> Celsius {
    const HEAT_INDEX: [[f64; 3]; 3] = [
        [-42.379, 10.143_331, -5.481_717e-2],
        [2.049_015, -0.224_755_4, 8.5282e-4],
        [-6.837_83e-3, 1.228_74e-3, -1.99e-6],
    ];
    let Fahrenheit(t) = air.into();
    let apparent = if air <= Celsius(10.0) && wind_mph >= 3.0 {
        let wind = wind_mph.powf(0.16);
        35.74 + 0.6215 * t - 35.75 * wind + 0.4275 * t * wind
    } else if t >= 80.0 {
        polynomial(&HEAT_INDEX.map(|row| polynomial(&row, humidity)), t)
    } else {
        return air;
    };
    Fahrenheit(apparent).into()
}

#[test]
fn feels_like_matches() {
    let inputs = random(150, |rng| {
        let air = Celsius(rng.random_range(-25.0..42.0));
        (air, rng.random_range(20.0..95.0), rng.random_range(0.0..40.0))
    });
    Check::ulps(256).or_within(1e-9).run(FeelsLike::new, feels_like, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Level {
    height: f64,
    pressure: f64,
    kelvin: f64,
}

#[gpu]
const GRAVITY: f64 = 9.806_65;

#[gpu]
fn moist_lapse_rate(kelvin: f64, pressure: f64) -> f64 {
    const LATENT_HEAT: f64 = 2.501e6;
    let celsius = kelvin - 273.15;
    let vapour = 6.112 * (17.67 * celsius / (celsius + 243.5)).exp();
    let mixing = 0.622 * vapour / (pressure - vapour);
    GRAVITY * (1.0 + LATENT_HEAT * mixing / (287.0 * kelvin))
        / (1004.0 + LATENT_HEAT.powi(2) * mixing / (461.5 * kelvin * kelvin))
}

/// The available energy of a parcel lifted from the surface, and where it first becomes buoyant.
#[gpu_kernel]
fn convective_energy(kelvin: f64, dew_point: f64, sounding: &[Level]) -> (f64, Option<f64>) {
    let cloud_base = 125.0 * (kelvin - dew_point);
    let mut parcel = kelvin;
    let mut energy = 0.0;
    let mut free_convection = None;
    for pair in sounding.windows(2) {
        let (below, above) = (&pair[0], &pair[1]);
        let depth = above.height - below.height;
        let dry = (cloud_base - below.height).clamp(0.0, depth);
        parcel -= 0.0098 * dry + moist_lapse_rate(parcel, below.pressure) * (depth - dry);
        let buoyancy = GRAVITY * (parcel - above.kelvin) / above.kelvin;
        if buoyancy > 0.0 && above.height > cloud_base {
            free_convection.get_or_insert(above.height);
            energy += buoyancy * depth;
        }
    }
    (energy, free_convection)
}

#[test]
fn convective_energy_matches() {
    let sounding: Vec<_> = (0..24)
        .map(|i| 500.0 * f64::from(i))
        .map(|height| Level {
            height,
            pressure: 1010.0 * (-height / 8000.0).exp(),
            kelvin: 299.0 - 0.0066 * height,
        })
        .collect();
    Check::ulps(256).or_within(1e-7).run(
        |context| ConvectiveEnergy::new(context, &sounding),
        |kelvin, dew_point| convective_energy(kelvin, dew_point, &sounding),
        &random(80, |rng| (rng.random_range(296.0..305.0), rng.random_range(283.0..295.0))),
    );
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct WindSummary {
    direction: f32,
    sector: u8,
    beaufort: u8,
    gust: Option<f32>,
}

/// Summarises samples of speed in m/s and direction in degrees.
#[gpu_kernel]
fn summarise_wind(samples: [(f32, f32); 12]) -> WindSummary {
    const BEAUFORT: [f32; 12] = [0.3, 1.6, 3.4, 5.5, 8.0, 10.8, 13.9, 17.2, 20.8, 24.5, 28.5, 32.7];
    let (east, north) = samples.iter().fold((0.0, 0.0), |(east, north), (speed, degrees)| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        (east + speed * sin, north + speed * cos)
    });
    let direction = f32::atan2(east, north).to_degrees().rem_euclid(360.0);
    let speeds = samples.map(|(speed, _)| speed);
    let mean = speeds.iter().sum::<f32>() / speeds.len() as f32;
    WindSummary {
        direction,
        sector: (direction / 22.5).round() as u8 % 16,
        beaufort: BEAUFORT.iter().take_while(|&&limit| mean >= limit).count() as u8,
        gust: speeds.into_iter().reduce(f32::max).filter(|peak| peak - mean > 5.0),
    }
}

#[test]
fn summarise_wind_matches() {
    let inputs = random(100, |rng| {
        let (speed, direction) = (rng.random_range(1.0..22.0), rng.random_range(40.0..320.0));
        std::array::from_fn(|_| {
            (speed * rng.random_range(0.5..1.5), direction + rng.random_range(-30.0..30.0))
        })
    });
    Check::ulps(256).or_within(1e-4).run(SummariseWind::new, summarise_wind, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, Default)]
struct RainReport {
    total: u32,
    missing: u8,
    longest_dry_spell: u8,
    wettest_three_days: Option<u32>,
}

/// Summarises a month of rainfall in tenths of a millimetre. A negative value is a missing one.
#[gpu_kernel]
fn monthly_rain(gauge: [i16; 30]) -> RainReport {
    let days = gauge.map(|tenths| u32::try_from(tenths).ok());
    let mut report = RainReport {
        total: days.iter().flatten().sum(),
        wettest_three_days: days.windows(3).filter_map(|run| run.iter().copied().sum()).max(),
        ..RainReport::default()
    };
    let mut spell = 0;
    for day in days {
        spell = match day {
            Some(0..10) => spell + 1,
            Some(_) => 0,
            None => {
                report.missing += 1;
                0
            }
        };
        report.longest_dry_spell = report.longest_dry_spell.max(spell);
    }
    report
}

#[test]
fn monthly_rain_matches() {
    let inputs = random(100, |rng| {
        std::array::from_fn(|_| match rng.random_range(0..10) {
            0 => -999,
            1..6 => 0,
            _ => rng.random_range(1..400),
        })
    });
    check(MonthlyRain::new, monthly_rain, &inputs);
}

/// Hargreaves' reference evapotranspiration, in millimetres a day.
#[gpu_kernel]
fn evapotranspiration(latitude: f64, day: u16, low: Celsius, high: Celsius) -> f64 {
    use core::f64::consts::{FRAC_1_PI, TAU};
    const SOLAR_CONSTANT: f64 = 0.0820 * 24.0 * 60.0;

    let phi = latitude.to_radians();
    let season = TAU * f64::from(day) / 365.0;
    let nearness = 1.0 + 0.033 * season.cos();
    let declination = 0.409 * (season - 1.39).sin();
    let sunset = (-phi.tan() * declination.tan()).clamp(-1.0, 1.0).acos();
    let exposure =
        sunset * phi.sin() * declination.sin() + phi.cos() * declination.cos() * sunset.sin();
    let radiation = SOLAR_CONSTANT * FRAC_1_PI * nearness * exposure;
    let mean = (low.0 + high.0) / 2.0;
    (0.0023 * 0.408 * radiation * (mean + 17.8) * (high.0 - low.0).sqrt()).max(0.0)
}

#[test]
fn evapotranspiration_matches() {
    let inputs = random(120, |rng| {
        let low = rng.random_range(-10.0..25.0);
        let high = low + rng.random_range(2.0..18.0);
        (rng.random_range(-75.0..75.0), rng.random_range(1..=365), Celsius(low), Celsius(high))
    });
    Check::ulps(256).or_within(1e-9).run(Evapotranspiration::new, evapotranspiration, &inputs);
}
