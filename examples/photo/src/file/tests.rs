use super::*;
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
use image::{ColorType, ImageEncoder, Luma, Rgb, RgbImage, Rgba};
use moxcms::{ColorProfile, DataColorSpace, LutDataType, LutStore, LutType, LutWarehouse};

// Kinds that `image` cannot write. The last is all cyan.
const PROGRESSIVE: &[u8] = include_bytes!("../../samples/progressive.jpg");
const CMYK: &[u8] = include_bytes!("../../samples/cmyk.jpg");

fn flat<P: image::Pixel>(pixel: P) -> DynamicImage
where
    DynamicImage: From<image::ImageBuffer<P, Vec<P::Subpixel>>>,
{
    image::ImageBuffer::from_pixel(8, 8, pixel).into()
}

fn encode(picture: &DynamicImage, mut encoder: impl ImageEncoder, profile: Option<&[u8]>) {
    if let Some(profile) = profile {
        encoder.set_icc_profile(profile.to_vec()).unwrap();
    }
    picture.write_with_encoder(encoder).unwrap();
}

fn png(picture: &DynamicImage, profile: Option<&[u8]>) -> Vec<u8> {
    let mut file = Vec::new();
    encode(picture, PngEncoder::new(&mut file), profile);
    file
}

fn jpeg(picture: &DynamicImage, profile: Option<&[u8]>) -> Vec<u8> {
    let mut file = Vec::new();
    encode(picture, JpegEncoder::new_with_quality(&mut file, 100), profile);
    file
}

#[track_caller]
fn assert_reads_as(file: &[u8], expected: [u8; 4], kind: ColorType) -> Option<String> {
    let Photo { picture, profile_problem } = decode(file).unwrap();
    let found = picture.to_rgba8()[(3, 3)].0;
    let is_near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2);
    assert!(is_near && picture.color() == kind, "{found:?} as {:?}", picture.color());
    profile_problem
}

#[test]
fn an_rgb_profile_is_applied() {
    // By the primaries that define Display P3, its (200, 100, 50) is sRGB's (215, 93, 31).
    let profile = ColorProfile::new_display_p3().encode().unwrap();
    let (opaque, clear) = (flat(Rgb([200u8, 100, 50])), flat(Rgba([200u8, 100, 50, 77])));
    for (file, alpha, kind) in [
        (png(&opaque, Some(&profile)), 255, ColorType::Rgb8),
        (jpeg(&opaque, Some(&profile)), 255, ColorType::Rgb8),
        (png(&clear, Some(&profile)), 77, ColorType::Rgba8),
        (png(&clear.to_rgba16().into(), Some(&profile)), 77, ColorType::Rgba16),
    ] {
        assert_eq!(assert_reads_as(&file, [215, 93, 31, alpha], kind), None);
    }
}

#[test]
fn a_grey_profile_is_applied() {
    // Half of the light is sRGB's 188.
    let (profile, grey) = (ColorProfile::new_gray_with_gamma(1.0), flat(Luma([128u8])));
    for write in [png, jpeg] {
        let file = write(&grey, Some(&profile.encode().unwrap()));
        assert_eq!(assert_reads_as(&file, [188, 188, 188, 255], ColorType::Rgb8), None);
    }
}

/// A press whose cyan prints a middle grey, and whose other inks do nothing.
fn grey_press() -> Vec<u8> {
    let lab = |corner: u16| [if corner < 8 { 0xff00 } else { 0xff00 / 2 }, 0x8000, 0x8000];
    let table = LutDataType {
        num_input_channels: 4,
        num_output_channels: 3,
        num_clut_grid_points: 2,
        matrix: moxcms::Matrix3d::IDENTITY,
        num_input_table_entries: 2,
        num_output_table_entries: 2,
        input_table: LutStore::Store16([0, u16::MAX].repeat(4)),
        clut_table: LutStore::Store16((0..16).flat_map(lab).collect()),
        output_table: LutStore::Store16([0, u16::MAX].repeat(3)),
        lut_type: LutType::Lut16,
    };
    let mut profile = ColorProfile::default();
    (profile.color_space, profile.pcs) = (DataColorSpace::Cmyk, DataColorSpace::Lab);
    profile.profile_class = moxcms::ProfileClass::OutputDevice;
    profile.lut_a_to_b_perceptual = Some(LutWarehouse::Lut(table));
    profile.encode().unwrap()
}

#[test]
fn a_cmyk_profile_is_applied_to_the_inks() {
    assert_eq!(assert_reads_as(CMYK, [0, 255, 255, 255], ColorType::Rgb8), None);
    let segment = [b"ICC_PROFILE\0\x01\x01", &grey_press()[..]].concat();
    let length = (segment.len() as u16 + 2).to_be_bytes();
    let file = [&CMYK[..2], &[0xff, 0xe2], &length, &segment, &CMYK[2..]].concat();
    // A lightness of 50 is sRGB's 119.
    assert_eq!(assert_reads_as(&file, [119, 119, 119, 255], ColorType::Rgb8), None);
}

#[test]
fn an_unusable_profile_is_reported_and_left_out() {
    let whole = ColorProfile::new_display_p3().encode().unwrap();
    let grey = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    for profile in [&b"not a profile"[..], &whole[..140], &grey, &grey_press()] {
        for write in [png, jpeg] {
            let file = write(&flat(Rgb([200u8, 100, 50])), Some(profile));
            assert!(assert_reads_as(&file, [200, 100, 50, 255], ColorType::Rgb8).is_some());
        }
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_an_error() {
    let pixel = |x: u32, y: u32| Rgb([x * 13, y * 14, x * y].map(|channel| channel as u8));
    let picture = RgbImage::from_fn(19, 17, pixel).into();
    let files = [png(&picture, None), jpeg(&picture, None), PROGRESSIVE.into(), CMYK.into()];
    for (index, file) in files.iter().enumerate() {
        let read = Vec::from_iter((0..=file.len()).filter(|&len| decode(&file[..len]).is_ok()));
        assert_eq!(read, [file.len()], "file {index}");
        assert_eq!(decode(&file[..file.len() - 4]).err().unwrap().to_string(), CUT_SHORT);
        // Phones put a film after the picture's end.
        assert!(decode(&[&file[..], b"a film"].concat()).is_ok(), "file {index}");
    }
}
