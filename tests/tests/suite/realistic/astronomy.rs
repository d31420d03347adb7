//! Orbits, the Sun and Moon, and star positions.

use twinkernel_tests::prelude::*;

#[gpu]
mod angles {
    pub trait Degrees: Sized {
        fn sin_deg(self) -> Self;
        fn cos_deg(self) -> Self;
        fn wrapped(self) -> Self;
    }

    impl Degrees for f64 {
        fn sin_deg(self) -> f64 {
            self.to_radians().sin()
        }

        fn cos_deg(self) -> f64 {
            self.to_radians().cos()
        }

        fn wrapped(self) -> f64 {
            self.rem_euclid(360.0)
        }
    }
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Orbit {
    semi_major_au: f64,
    eccentricity: f64,
    inclination: f64,
}

/// Heliocentric position in astronomical units, `years` after perihelion.
#[gpu_kernel]
fn orbital_position(orbit: Orbit, years: f64) -> [f64; 3] {
    use std::f64::consts::{PI, TAU};

    let Orbit { semi_major_au: a, eccentricity: e, inclination } = orbit;
    let mean_anomaly = TAU * (years / a.powf(1.5)).fract();
    let mut anomaly = if e < 0.8 { mean_anomaly } else { PI };
    let mut correction = f64::MAX;
    let mut attempts = 0;
    while correction.abs() > 1e-12 && attempts < 30 {
        correction = (anomaly - e * anomaly.sin() - mean_anomaly) / (1.0 - e * anomaly.cos());
        anomaly -= correction;
        attempts += 1;
    }
    let across = a * (1.0 - e * e).sqrt() * anomaly.sin();
    [a * (anomaly.cos() - e), across * inclination.cos(), across * inclination.sin()]
}

#[test]
fn orbital_position_matches() {
    let inputs = random(100, |rng| {
        let orbit = Orbit {
            semi_major_au: rng.random_range(0.4..20.0),
            eccentricity: rng.random_range(0.0..0.9),
            inclination: rng.random_range(0.0..0.6),
        };
        (orbit, rng.random_range(0.0..30.0))
    });
    Check::ulps(256).or_within(1e-9).run(OrbitalPosition::new, orbital_position, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Daylight {
    PolarNight,
    MidnightSun,
    Between { sunrise: f64, sunset: f64 },
}

/// Times are in hours of local mean time.
#[gpu_kernel]
fn sunrise_and_sunset(day_of_year: u16, latitude: f64) -> Daylight {
    use angles::Degrees;
    let season = 360.0 / 365.0 * (f64::from(day_of_year) - 81.0);
    let declination = (23.44_f64.sin_deg() * season.sin_deg()).asin().to_degrees();
    let minutes_fast =
        9.87 * (2.0 * season).sin_deg() - 7.53 * season.cos_deg() - 1.5 * season.sin_deg();
    let noon = 12.0 - minutes_fast / 60.0;
    let cos_hour_angle = ((-0.833_f64).sin_deg() - latitude.sin_deg() * declination.sin_deg())
        / (latitude.cos_deg() * declination.cos_deg());
    match cos_hour_angle {
        c if c >= 1.0 => Daylight::PolarNight,
        c if c <= -1.0 => Daylight::MidnightSun,
        c => {
            let half_day = c.acos().to_degrees() / 15.0;
            Daylight::Between { sunrise: noon - half_day, sunset: noon + half_day }
        }
    }
}

#[test]
fn sunrise_and_sunset_matches() {
    let inputs = random(150, |rng| (rng.random_range(1..=365), rng.random_range(-85.0..85.0)));
    Check::ulps(256).or_within(1e-9).run(SunriseAndSunset::new, sunrise_and_sunset, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    New,
    Waxing,
    Full,
    Waning,
}

/// Amplitudes in degrees, with multiples of the elongation and the solar and lunar anomalies.
#[gpu]
const LUNAR_TERMS: &[(f64, [i8; 3])] = &[
    (6.289, [0, 0, 1]),
    (-2.1, [0, 1, 0]),
    (1.274, [2, 0, -1]),
    (0.658, [2, 0, 0]),
    (0.214, [0, 0, 2]),
    (0.11, [1, 0, 0]),
];

#[gpu_kernel]
fn moon_phase(julian_day: f64) -> (Phase, f64) {
    use angles::Degrees;
    let days = julian_day - 2_451_545.0;
    let arguments = [(297.85, 12.190_749), (357.529, 0.985_6), (134.963, 13.064_993)]
        .map(|(epoch, rate)| (epoch + rate * days).wrapped());
    let mut elongation = arguments[0];
    for (amplitude, multiples) in LUNAR_TERMS {
        let angle: f64 = multiples.iter().zip(arguments).map(|(&k, x)| f64::from(k) * x).sum();
        elongation += amplitude * angle.sin_deg();
    }
    let phase = match elongation.wrapped() {
        12.0..168.0 => Phase::Waxing,
        168.0..192.0 => Phase::Full,
        192.0..348.0 => Phase::Waning,
        _ => Phase::New,
    };
    (phase, (1.0 - elongation.cos_deg()) / 2.0)
}

#[test]
fn moon_phase_matches() {
    let inputs = random(100, |rng| rng.random_range(2_450_000.0..2_463_000.0));
    Check::ulps(256).or_within(1e-9).run(MoonPhase::new, moon_phase, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Star {
    right_ascension: f64,
    declination: f64,
    magnitude: f32,
}

#[gpu]
fn altitude(star: &Star, latitude: f64, sidereal_hours: f64) -> f64 {
    use angles::Degrees;
    let hour_angle = 15.0 * (sidereal_hours - star.right_ascension);
    let sine = latitude.sin_deg() * star.declination.sin_deg()
        + latitude.cos_deg() * star.declination.cos_deg() * hour_angle.cos_deg();
    sine.clamp(-1.0, 1.0).asin().to_degrees()
}

/// How many stars are well above the horizon, and their combined magnitude after extinction.
#[gpu_kernel]
fn visible_starlight(latitude: f64, sidereal_hours: f64, catalogue: &[Star]) -> (u32, Option<f64>) {
    use angles::Degrees;
    let (count, flux) = catalogue
        .iter()
        .filter_map(|star| {
            let height = altitude(star, latitude, sidereal_hours);
            (height > 20.0).then(|| star.magnitude as f64 + 0.2 / height.sin_deg())
        })
        .fold((0, 0.0), |(count, flux), magnitude| {
            (count + 1, flux + 10f64.powf(-0.4 * magnitude))
        });
    (count, if count == 0 { None } else { Some(-2.5 * flux.log10()) })
}

#[test]
fn visible_starlight_matches() {
    let catalogue = random(10, |rng| Star {
        right_ascension: rng.random_range(0.0..24.0),
        declination: rng.random_range(-80.0..80.0),
        magnitude: rng.random_range(-1.5..4.0),
    });
    let inputs =
        random(100, |rng| (rng.random_range(-70.0f64..70.0), rng.random_range(0.0f64..24.0)));
    Check::ulps(256).or_within(1e-9).run(
        |context| VisibleStarlight::new(context, &catalogue),
        |latitude, hours| visible_starlight(latitude, hours, &catalogue),
        &inputs,
    );
}

#[gpu]
fn simpson(f: impl Fn(f64) -> f64, range: std::ops::Range<f64>, panels: u32) -> f64 {
    let h = (range.end - range.start) / f64::from(2 * panels);
    let inner: f64 = (1..2 * panels)
        .map(|i| f(range.start + h * f64::from(i)) * if i % 2 == 1 { 4.0 } else { 2.0 })
        .sum();
    (f(range.start) + inner + f(range.end)) * h / 3.0
}

#[gpu_kernel]
fn distance_modulus(redshift: f64, matter: f64, dark_energy: f64) -> f64 {
    const HUBBLE_DISTANCE_MPC: f64 = 299_792.458 / 70.0;
    let curvature = 1.0 - matter - dark_energy;
    let expansion =
        |z: f64| (matter * (1.0 + z).powi(3) + curvature * (1.0 + z).powi(2) + dark_energy).sqrt();
    let radial = simpson(|z| 1.0 / expansion(z), 0.0..redshift, 20);
    let k = curvature.abs().sqrt();
    let transverse = if k < 1e-6 {
        radial
    } else if curvature > 0.0 {
        (k * radial).sinh() / k
    } else {
        (k * radial).sin() / k
    };
    5.0 * ((1.0 + redshift) * transverse * HUBBLE_DISTANCE_MPC).log10() + 25.0
}

#[test]
fn distance_modulus_matches() {
    let mut inputs = random(80, |rng| {
        (rng.random_range(0.01..3.0), rng.random_range(0.2..0.5), rng.random_range(0.5..0.8))
    });
    inputs.push((1.0, 0.25, 0.75));
    Check::ulps(256).or_within(1e-9).run(DistanceModulus::new, distance_modulus, &inputs);
}
