//! Grades a photo's colours on the GPU, or on the CPU where there is none.

mod error;
mod file;
mod grade;
mod profile;
mod scene;

use error::Result;
use grade::{Grade8, Grade16, TEAL_AND_ORANGE, grade_8, grade_16};
use image::{DynamicImage, ImageFormat, RgbImage};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, process::ExitCode};
use twinkernel::{Element, prelude::*};

const USAGE: &str = "usage: photo [INPUT [OUTPUT]]

Grades the PNG or JPEG file INPUT, or else a picture of its own, and writes the PNG file OUTPUT,
by default graded.png. Colours are converted to sRGB from INPUT's ICC profile, if it has one.
Set TWINKERNEL_DEVICE to cpu or gpu to choose where it runs.";

pub fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let is_given = |option: &str| arguments.iter().any(|argument| argument.as_os_str() == option);
    let result = match &arguments[..] {
        _ if is_given("-h") || is_given("--help") => {
            println!("{USAGE}");
            Ok(())
        }
        [] => run(None, Path::new("graded.png")),
        [input] => run(Some(input), Path::new("graded.png")),
        [input, output] => run(Some(input), output),
        _ => Err(format!("too many arguments\n{USAGE}").into()),
    };
    if let Err(error) = result {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(input: Option<&Path>, output: &Path) -> Result<()> {
    if let (Some(Ok(from)), Ok(to)) = (input.map(fs::canonicalize), fs::canonicalize(output))
        && from == to
    {
        return Err(format!("{} is the input: name another output", output.display()).into());
    }
    let context = ComputeContext::new()?;
    let picture = match input {
        Some(path) => read(path).map_err(|error| {
            format!("cannot read {} as a PNG or JPEG picture: {error}", path.display())
        })?,
        None => render(&context, 1200, 800)?,
    };
    let colour = picture.color();
    println!("device   {}", context.device());
    println!("picture  {} x {}, {colour:?}", picture.width(), picture.height());

    let look = TEAL_AND_ORANGE;
    let graded: DynamicImage = if colour.bytes_per_pixel() == colour.channel_count() {
        let mut pixels = picture.into_rgba8();
        apply(&Grade8::new(&context, look), |pixel| grade_8(pixel, look), &mut pixels, 1)?;
        let graded = DynamicImage::from(pixels);
        if colour.has_alpha() { graded } else { graded.into_rgb8().into() }
    } else {
        let mut pixels = picture.into_rgba16();
        apply(&Grade16::new(&context, look), |pixel| grade_16(pixel, look), &mut pixels, 257)?;
        let graded = DynamicImage::from(pixels);
        if colour.has_alpha() { graded } else { graded.into_rgb16().into() }
    };

    let saved = graded.save_with_format(output, ImageFormat::Png);
    saved.map_err(|error| format!("cannot write {}: {error}", output.display()))?;
    println!("wrote    {}", output.display());
    Ok(())
}

fn read(path: &Path) -> Result<DynamicImage> {
    let photo = file::decode(&fs::read(path)?)?;
    if let Some(problem) = photo.profile_problem {
        eprintln!(
            "warning: the ICC profile is unusable, so the colours are taken as sRGB: {problem}"
        );
    }
    Ok(photo.picture)
}

fn render(context: &ComputeContext, width: u32, height: u32) -> Result<DynamicImage> {
    let mut pixels = context.zeros((width * height) as usize)?;
    scene::Sunset::new(context, width, height).map(0..width * height, &mut pixels)?;
    let channels = pixels.read().wait()?.into_flattened();
    Ok(RgbImage::from_raw(width, height, channels).ok_or("too few pixels")?.into())
}

/// Grades RGBA `channels` in place, and checks them against the plain function to within `step`.
fn apply<Channel: Element + Into<u32>>(
    kernel: &impl GpuKernel<[Channel; 4], [Channel; 4]>,
    plain: impl Fn([Channel; 4]) -> [Channel; 4],
    channels: &mut [Channel],
    step: u32,
) -> Result<()> {
    let (pixels, _) = channels.as_chunks_mut::<4>();
    let (compiled, compile_time) = timed(|| kernel.warmup().wait());
    compiled?;
    println!("compile  {compile_time:.1?}");
    let (graded, kernel_time) = timed(|| kernel.execute_batch(pixels).wait());
    let graded = graded?;
    println!("kernel   {kernel_time:.1?}, with transfers");
    let ((), plain_time) = timed(|| pixels.iter_mut().for_each(|pixel| *pixel = plain(*pixel)));
    println!("plain    {plain_time:.1?}, on one core");

    let pairs = graded.as_flattened().iter().zip(pixels.as_flattened());
    let worst = pairs.map(|(&a, &b)| a.into().abs_diff(b.into())).max().unwrap_or(0);
    if worst > step {
        return Err(format!("the kernel differs from the plain function by {worst}").into());
    }
    println!("check    the largest difference is {worst} of {}", 255 * step);
    pixels.copy_from_slice(&graded);
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
