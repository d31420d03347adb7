//! Positions and distances on the Earth.

use std::f64::consts::{PI, TAU};
use twinkernel_tests::prelude::*;

#[gpu]
const MEAN_RADIUS: f64 = 6_371_008.8;
#[gpu]
const SEMI_MAJOR: f64 = 6_378_137.0;
#[gpu]
const FLATTENING: f64 = 1.0 / 298.257_223_563;
#[gpu]
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct LatLon {
    lat: f64,
    lon: f64,
}

fn places(count: usize) -> Vec<LatLon> {
    random(count, |rng| LatLon {
        lat: rng.random_range(-75.0..75.0),
        lon: rng.random_range(-180.0..180.0),
    })
}

#[gpu]
fn great_circle_km(from: &LatLon, to: &LatLon) -> f64 {
    let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let spread = from.lat.to_radians().cos() * to.lat.to_radians().cos();
    let h = haversine(to.lat - from.lat) + spread * haversine(to.lon - from.lon);
    2.0 * h.sqrt().min(1.0).asin() * MEAN_RADIUS / 1e3
}

#[gpu_kernel]
fn nearest_airport(position: LatLon, range_km: f64, airports: &[LatLon]) -> Option<(usize, f64)> {
    let mut best: Option<(usize, f64)> = None;
    for (index, airport) in airports.iter().enumerate() {
        let distance = great_circle_km(&position, airport);
        if distance <= range_km && best.is_none_or(|(_, shortest)| distance < shortest) {
            best = Some((index, distance));
        }
    }
    best
}

#[test]
fn nearest_airport_matches() {
    let airports = places(25);
    Check::ulps(256).or_within(1e-9).run(
        |context| NearestAirport::new(context, &airports),
        |position, range| nearest_airport(position, range, &airports),
        &pairs(&places(50), &[1200.0, 4000.0]),
    );
}

#[gpu_kernel]
fn destination_point(start: LatLon, bearing_degrees: f64, metres: f64) -> LatLon {
    let (sin_lat, cos_lat) = start.lat.to_radians().sin_cos();
    let (sin_arc, cos_arc) = (metres / MEAN_RADIUS).sin_cos();
    let bearing = bearing_degrees.to_radians();

    let sin_end = sin_lat * cos_arc + cos_lat * sin_arc * bearing.cos();
    let eastward = f64::atan2(bearing.sin() * sin_arc * cos_lat, cos_arc - sin_lat * sin_end);
    let lon = (start.lon.to_radians() + eastward + PI).rem_euclid(TAU) - PI;
    LatLon { lat: sin_end.asin().to_degrees(), lon: lon.to_degrees() }
}

#[test]
fn destination_point_matches() {
    let legs = random(100, |rng| (rng.random_range(0.0..360.0), rng.random_range(1e3..1e6)));
    let inputs: Vec<_> = places(100).into_iter().zip(legs).map(|(p, (b, m))| (p, b, m)).collect();
    Check::ulps(256).or_within(1e-9).run(DestinationPoint::new, destination_point, &inputs);
}

/// Earth-centred metres to a position and a height in kilometres.
#[gpu_kernel]
fn ecef_to_geodetic(ecef: [f64; 3]) -> (LatLon, f64) {
    let [x, y, z] = ecef;
    let axial = x.hypot(y);
    let normal_radius =
        |lat: f64| SEMI_MAJOR / (1.0 - ECCENTRICITY_SQUARED * lat.sin().powi(2)).sqrt();
    let mut lat = z.atan2(axial * (1.0 - ECCENTRICITY_SQUARED));
    for _ in 0..12 {
        let next = (z + ECCENTRICITY_SQUARED * normal_radius(lat) * lat.sin()).atan2(axial);
        let previous = std::mem::replace(&mut lat, next);
        if (next - previous).abs() < 1e-14 {
            break;
        }
    }
    let height = axial / lat.cos() - normal_radius(lat);
    (LatLon { lat: lat.to_degrees(), lon: y.atan2(x).to_degrees() }, height / 1000.0)
}

#[test]
fn ecef_to_geodetic_matches() {
    let inputs = random(100, |rng| {
        let (lat, lon) = (rng.random_range(-1.1f64..1.1), rng.random_range(-PI..PI));
        let radius = rng.random_range(6.4e6f64..7.0e6);
        [lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin()].map(|c| c * radius)
    });
    Check::ulps(256).or_within(1e-9).run(EcefToGeodetic::new, ecef_to_geodetic, &inputs);
}

#[gpu]
const GEOHASH_ALPHABET: &[u8; 32] = b"0123456789bcdefghjkmnpqrstuvwxyz";

#[gpu_kernel]
fn geohash(place: LatLon) -> [u8; 9] {
    let mut lat_range = (-90.0, 90.0);
    let mut lon_range = (-180.0, 180.0);
    let mut on_longitude = true;
    let mut code = [0; 9];
    for symbol in &mut code {
        let mut index = 0;
        for _ in 0..5 {
            let (range, value) = if on_longitude {
                (&mut lon_range, place.lon)
            } else {
                (&mut lat_range, place.lat)
            };
            let middle = (range.0 + range.1) / 2.0;
            index <<= 1;
            if value >= middle {
                index |= 1;
                range.0 = middle;
            } else {
                range.1 = middle;
            }
            on_longitude = !on_longitude;
        }
        *symbol = GEOHASH_ALPHABET[index];
    }
    code
}

#[test]
fn geohash_matches() {
    check(Geohash::new, geohash, &places(120));
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Tile {
    x: u32,
    y: u32,
    quadkey: u64,
}

#[gpu_kernel]
fn web_mercator_tile(place: LatLon, zoom: u8) -> Option<Tile> {
    if zoom > 22 || place.lat.abs() > 85.051_128 {
        return None;
    }
    let side = 1u32 << zoom;
    let cell = |fraction: f64| ((fraction * f64::from(side)).floor() as u32).min(side - 1);
    let x = cell((place.lon + 180.0) / 360.0);
    let y = cell(0.5 - place.lat.to_radians().tan().asinh() / TAU);
    let mut quadkey = 0;
    for level in (0..zoom).rev() {
        quadkey = quadkey * 4 + u64::from(((x >> level) & 1) + 2 * ((y >> level) & 1));
    }
    Some(Tile { x, y, quadkey })
}

#[test]
fn web_mercator_tile_matches() {
    check(WebMercatorTile::new, web_mercator_tile, &pairs(&places(30), &[0, 5, 12, 19, 23]));
}
