use crate::{command, devices, folder, run};
use image::codecs::png::PngEncoder;
use image::{ColorType, DynamicImage, ImageEncoder, ImageFormat, Rgba, RgbaImage};
use std::{fs, path::Path};

/// Gives standard output, or else standard error.
fn photo(folder: &Path, device: &str, arguments: &[&str]) -> Result<String, String> {
    let run = run(command(env!("CARGO_BIN_EXE_photo"), device).current_dir(folder).args(arguments));
    if run.is_ok { Ok(run.out) } else { Err(run.err) }
}

fn sample() -> DynamicImage {
    let pixel = |x: u32, y: u32| Rgba([x * 6, y * 11, 255 - x * 5, x + y * 9].map(|c| c as u8));
    RgbaImage::from_fn(41, 23, pixel).into()
}

#[test]
fn with_no_file_it_renders_its_own() {
    let folder = folder("own");
    let report = photo(&folder, "CPU", &[]).unwrap();
    assert!(report.contains("(CPU)"), "{report}");
    let picture = image::open(folder.join("graded.png")).unwrap().into_rgb8();
    let (zenith, sun) = (picture.get_pixel(0, 0), picture.get_pixel(760, 304));
    assert!(zenith[2] > zenith[0] && sun[0] > 240, "{zenith:?} {sun:?}");
}

#[test]
fn depth_and_alpha_are_kept_whatever_the_file_is_called() {
    let (folder, sample) = (folder("kinds"), sample());
    let cases: [(&str, ImageFormat, DynamicImage, ColorType); 5] = [
        ("upper.JPG", ImageFormat::Jpeg, sample.to_rgb8().into(), ColorType::Rgb8),
        ("really a png.jpg", ImageFormat::Png, sample.clone(), ColorType::Rgba8),
        ("grey", ImageFormat::Png, sample.to_luma8().into(), ColorType::Rgb8),
        ("deep.png", ImageFormat::Png, sample.to_rgb16().into(), ColorType::Rgb16),
        ("all.png", ImageFormat::Png, sample.to_luma_alpha16().into(), ColorType::Rgba16),
    ];
    for (name, format, input, colour) in cases {
        input.save_with_format(folder.join(name), format).unwrap();
        for device in devices() {
            photo(&folder, device, &[name, "out.png"]).unwrap();
            let output = image::open(folder.join("out.png")).unwrap();
            assert_eq!((output.color(), output.width(), output.height()), (colour, 41, 23));
            let (input, output) = (input.to_rgba16(), output.to_rgba16());
            assert!(input.pixels().zip(output.pixels()).all(|(old, new)| old[3] == new[3]));
            assert_ne!(input, output, "{name} on {device}");
        }
    }
}

#[test]
fn a_broken_profile_gives_a_warning() {
    let folder = folder("profile");
    let mut encoder = PngEncoder::new(fs::File::create(folder.join("in.png")).unwrap());
    encoder.set_icc_profile(b"not a profile".to_vec()).unwrap();
    sample().write_with_encoder(encoder).unwrap();
    let run = run(command(env!("CARGO_BIN_EXE_photo"), "cpu").current_dir(&folder).arg("in.png"));
    assert!(run.is_ok && run.err.starts_with("warning: the ICC profile is unusable"), "{run:?}");
}

#[test]
fn mistakes_are_explained_and_write_nothing() {
    let folder = folder("mistakes");
    sample().save(folder.join("good.png")).unwrap();
    let good = fs::read(folder.join("good.png")).unwrap();
    fs::write(folder.join("text.png"), "not a picture").unwrap();
    fs::write(folder.join("empty"), "").unwrap();
    fs::write(folder.join("cut.png"), &good[..good.len() / 2]).unwrap();
    sample().to_rgb8().save(folder.join("cut.jpg")).unwrap();
    let whole = fs::read(folder.join("cut.jpg")).unwrap();
    fs::write(folder.join("cut.jpg"), &whole[..whole.len() - 50]).unwrap();
    for name in ["text.png", "empty", "cut.png", "cut.jpg", "absent.jpg", "."] {
        let error = photo(&folder, "cpu", &[name]).unwrap_err();
        assert!(error.starts_with(&format!("error: cannot read {name} as a PNG")), "{error}");
    }
    let error = photo(&folder, "cpu", &["good.png", "./good.png"]).unwrap_err();
    assert!(error.contains("is the input"), "{error}");
    let error = photo(&folder, "abacus", &["good.png"]).unwrap_err();
    assert!(error.contains("TWINKERNEL_DEVICE is `abacus`"), "{error}");
    assert_eq!(fs::read(folder.join("good.png")).unwrap(), good);
    assert!(!folder.join("graded.png").exists());
}
