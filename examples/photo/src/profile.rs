//! Converts colours from a file's ICC profile to sRGB, which the grade works in.

use crate::error::Result;
use image::{ColorType, DynamicImage, ImageBuffer, Rgba, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

/// Keeps the picture's depth and alpha. `inks` has the four channels of a CMYK file.
pub fn to_srgb(
    profile: &[u8],
    picture: &DynamicImage,
    inks: Option<&RgbaImage>,
) -> Result<DynamicImage> {
    let profile = ColorProfile::new_from_slice(profile)?;
    let colour = picture.color();
    let (layout, samples) = match (profile.color_space, inks) {
        (DataColorSpace::Cmyk, Some(inks)) => {
            (Layout::Rgba, inks.iter().map(|&ink| u16::from(ink) * 257).collect())
        }
        (DataColorSpace::Rgb, None) => (Layout::Rgba, picture.to_rgba16().into_raw()),
        (DataColorSpace::Gray, None) if !colour.has_color() => {
            (Layout::GrayAlpha, picture.to_luma_alpha16().into_raw())
        }
        (space, _) => return Err(format!("it is for {space:?}, and the picture is not").into()),
    };
    let options = TransformOptions { prefer_fixed_point: false, ..Default::default() };
    let srgb = ColorProfile::new_srgb();
    let mut converted = ImageBuffer::<Rgba<u16>, _>::new(picture.width(), picture.height());
    let transform = profile.create_transform_16bit(layout, &srgb, Layout::Rgba, options)?;
    transform.transform(&samples, &mut converted)?;
    let converted = DynamicImage::from(converted);
    Ok(match colour {
        ColorType::L8 | ColorType::Rgb8 => converted.into_rgb8().into(),
        ColorType::La8 | ColorType::Rgba8 => converted.into_rgba8().into(),
        ColorType::L16 | ColorType::Rgb16 => converted.into_rgb16().into(),
        _ => converted,
    })
}
