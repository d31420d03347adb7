//! Runs a file of WGSL, CUDA or OpenCL, and gives its arguments by name.

use std::{env, process::ExitCode};
use twinkernel::{Arguments, ComputeContext, Error, KernelLanguage, KernelSource, Result};

const USAGE: &str = "usage: shader FILE

Runs a shader that takes `radius: u32`, `input: array<f32>` and `output: array<f32>`, such as
examples/data/smooth.wgsl.

A `.cu` or `.cl` file also takes `len: u32`, as smooth.cu and smooth.cl do. It has no bounds checks,
so run only a file that you trust.";

const INPUT: [f32; 8] = [0.0, 0.0, 9.0, 0.0, 0.0, 3.0, 3.0, 3.0];

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run() -> Result<()> {
    let source = match Vec::from_iter(env::args_os().skip(1))[..] {
        [ref option] if option == "-h" || option == "--help" => {
            println!("{USAGE}");
            return Ok(());
        }
        [ref path] => KernelSource::from_file(path)?,
        _ => return Err(Error::other(format!("name one file\n{USAGE}"))),
    };
    let (context, has_checks) = match source.language() {
        KernelLanguage::Cuda => (ComputeContext::cuda()?, false),
        KernelLanguage::OpenCl => (ComputeContext::opencl()?, false),
        _ => (ComputeContext::gpu()?, true),
    };
    let kernel = context.compile(&source).wait()?;

    let (input, mut output) = (context.upload(&INPUT)?, context.zeros::<f32>(INPUT.len())?);
    let arguments = Arguments::new().value("radius", 1u32).buffer("input", &input);
    let arguments = arguments.buffer_mut("output", &mut output);
    if has_checks {
        kernel.launch(INPUT.len(), arguments)?;
    } else {
        let arguments = arguments.value("len", INPUT.len() as u32);
        #[allow(unsafe_code)]
        // SAFETY: whoever names the file vouches that it stays within `len` samples.
        unsafe {
            kernel.launch_unchecked(INPUT.len(), arguments)?
        };
    }

    println!("kernel  {kernel:?}");
    println!("input   {INPUT:.1?}");
    println!("output  {:.1?}", output.read().wait()?);
    Ok(())
}
