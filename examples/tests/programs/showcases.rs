//! Each of these checks itself, and fails if it is wrong.

use crate::{command, devices, folder, run};

/// Gives the picture, if it writes one.
fn on_each_device(program: &str, arguments: &[&str], shown: &str) -> Vec<image::RgbImage> {
    let picture = |device| {
        let folder = folder(&format!("{}-{device}", program.rsplit(['/', '\\']).next().unwrap()));
        let run = run(command(program, device).current_dir(&folder).args(arguments));
        assert!(run.is_ok && run.out.contains(shown) && run.err.is_empty(), "{device}: {run:?}");
        let file = folder.read_dir().unwrap().next()?;
        Some(image::open(file.unwrap().path()).unwrap().into_rgb8())
    };
    devices().into_iter().filter_map(picture).collect()
}

#[test]
fn the_path_tracer_draws_a_red_sphere_under_a_blue_sky() {
    let pictures = on_each_device(env!("CARGO_BIN_EXE_path_tracer"), &["72", "4"], "72 x 36");
    assert_eq!(pictures.len(), 2);
    for picture in pictures {
        let (sky, sphere) = (picture.get_pixel(70, 0), picture.get_pixel(16, 15));
        assert!(sky[2] > sky[0] && sphere[0] > sphere[2], "{sky:?} {sphere:?}");
    }
}

#[test]
fn galaxies_keep_their_angular_momentum() {
    let pictures = on_each_device(env!("CARGO_BIN_EXE_n_body"), &["101", "20"], "20 steps of 101");
    let lit = |picture: &image::RgbImage| picture.pixels().filter(|pixel| pixel[0] > 0).count();
    assert!(pictures.len() == 2 && pictures.iter().all(|it| (400..=505).contains(&lit(it))));
}

#[test]
fn the_island_lies_in_the_sea() {
    let pictures = on_each_device(env!("CARGO_BIN_EXE_island"), &["40"], "of 1600 pixels");
    let is_sea = |pixel: &image::Rgb<u8>| pixel[2] > pixel[1];
    assert_eq!(pictures.len(), 2);
    assert!(pictures.iter().all(|it| is_sea(it.get_pixel(0, 0)) && !is_sea(it.get_pixel(20, 20))));
}

#[test]
fn simulation_finds_the_price() {
    on_each_device(env!("CARGO_BIN_EXE_monte_carlo"), &["400_000"], "simulated  8.0");
}

#[test]
fn conjugate_gradients_find_the_solution() {
    for side in ["1", "33"] {
        on_each_device(env!("CARGO_BIN_EXE_conjugate_gradient"), &[side], "the largest error");
    }
}

#[test]
fn a_wrong_argument_gets_the_usage() {
    for arguments in [&["0"][..], &["ten"], &["1", "2"]] {
        let run = run(command(env!("CARGO_BIN_EXE_monte_carlo"), "cpu").args(arguments));
        assert!(!run.is_ok && run.err.contains("[PATHS, by default"), "{run:?}");
    }
}

#[test]
fn the_group_by_agrees_with_a_hash_map() {
    for arguments in [["20_000", "300"], ["3", "1"]] {
        on_each_device(env!("CARGO_BIN_EXE_group_by"), &arguments, " cents");
    }
}

#[test]
fn the_spatial_hash_finds_every_neighbour() {
    let pictures =
        on_each_device(env!("CARGO_BIN_EXE_particles"), &["3000", "3"], "3 steps of 3000");
    let lit = |picture: &image::RgbImage| picture.pixels().filter(|pixel| pixel[0] > 0).count();
    assert!(pictures.len() == 2 && pictures.iter().all(|it| (2500..=3000).contains(&lit(it))));
}

#[test]
fn the_network_learns() {
    on_each_device(env!("CARGO_BIN_EXE_network"), &["100", "250"], "% of 100 samples");
}
