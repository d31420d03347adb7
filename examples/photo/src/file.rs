//! Reads a PNG or JPEG file as an upright sRGB picture.

use crate::{error::Result, profile};
use image::codecs::{jpeg::JpegDecoder, png::PngDecoder};
use image::{DynamicImage, ImageDecoder, ImageFormat, RgbaImage};
use std::io::{Cursor, ErrorKind};
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

const CUT_SHORT: &str = "the file is cut short";

pub struct Photo {
    pub picture: DynamicImage,
    /// Why the file's ICC profile was not applied. As in a viewer, the picture is still shown.
    pub profile_problem: Option<String>,
}

/// Goes by the file's contents, not its name.
pub fn decode(file: &[u8]) -> Result<Photo> {
    match image::guess_format(file)? {
        ImageFormat::Png => {
            read_png_to_its_end(file)?;
            develop(PngDecoder::with_limits(Cursor::new(file), Default::default())?, || Ok(None))
        }
        ImageFormat::Jpeg => {
            let decoder = JpegDecoder::new(Cursor::new(file))?;
            develop(decoder, || read_jpeg_to_its_end(file))
        }
        format => Err(format!("its format is {format:?}").into()),
    }
}

fn develop(
    mut decoder: impl ImageDecoder,
    inks: impl FnOnce() -> Result<Option<RgbaImage>>,
) -> Result<Photo> {
    image::Limits::default().reserve(decoder.total_bytes())?;
    let inks = inks()?;
    let (orientation, profile) = (decoder.orientation()?, decoder.icc_profile()?);
    let stored = DynamicImage::from_decoder(decoder)?;
    let converted = profile.map(|profile| profile::to_srgb(&profile, &stored, inks.as_ref()));
    let (mut picture, profile_problem) = match converted {
        None => (stored, None),
        Some(Ok(converted)) => (converted, None),
        Some(Err(problem)) => (stored, Some(problem.to_string())),
    };
    picture.apply_orientation(orientation);
    Ok(Photo { picture, profile_problem })
}

/// `image` stops after the last row.
fn read_png_to_its_end(file: &[u8]) -> Result<()> {
    let reader = png::Decoder::new(Cursor::new(file)).read_info();
    match reader.and_then(|mut reader| reader.finish()) {
        Err(png::DecodingError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
            Err(CUT_SHORT.into())
        }
        // A flaw that matters to the pixels shows when they are decoded.
        _ => Ok(()),
    }
}

/// `image` paints what is missing grey, and hides a CMYK file's inks, which this gives.
fn read_jpeg_to_its_end(file: &[u8]) -> Result<Option<RgbaImage>> {
    // Strict mode would also refuse the harmless flaws that many cameras' files have.
    let options = DecoderOptions::default().set_strict_mode(false);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.set_incremental_mode(true);
    decoder.decode_headers()?;
    let is_cmyk = matches!(decoder.input_colorspace(), Some(ColorSpace::CMYK | ColorSpace::YCCK));
    if is_cmyk {
        decoder.set_options(options.jpeg_set_out_colorspace(ColorSpace::CMYK));
    }
    let mut samples = match decoder.decode() {
        Err(error) if error.is_recoverable_eof() => return Err(CUT_SHORT.into()),
        samples => samples?,
    };
    let Some((width, height)) = decoder.dimensions().filter(|_| is_cmyk) else { return Ok(None) };
    // JPEG stores 255 for no ink.
    samples.iter_mut().for_each(|sample| *sample = !*sample);
    Ok(RgbaImage::from_raw(width as u32, height as u32, samples))
}

#[cfg(test)]
mod tests;
