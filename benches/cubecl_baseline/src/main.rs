//! Runs the jobs that `twinkernel-benches --export FOLDER` wrote. It checks each one's results, and
//! prints the seconds of one queued launch as JSON.

mod job;
mod kernels;

use cubecl::prelude::*;
use job::{Job, Result};
use kernels::*;
use std::{collections::BTreeMap, fs};

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).ok_or("usage: cubecl-baseline FOLDER")?;
    let (client, mut seconds) = (cubecl::Device::default().client(), BTreeMap::new());
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, job) =
            (entry.file_name().display().to_string(), Job::read(&client, &entry.path())?);
        if launch(&client, &name, &job) {
            job.check(&client).map_err(|error| format!("{name}: {error}"))?;
            seconds.insert(
                name.clone(),
                job::median_seconds(&client, || launch(&client, &name, &job))?,
            );
        }
    }
    println!("{}", serde_json::to_string(&seconds)?);
    Ok(())
}

/// Gives whether there is such a kernel.
fn launch(client: &Client, name: &str, job: &Job) -> bool {
    let [size, second, third, _] = job.size;
    let [real, other_real] = [second, third].map(f32::from_bits);
    macro_rules! run {
        ($kernel:ident [$($input:literal),*] $(, $value:expr)*) => {
            $kernel::launch(
                client, job.count(), job.dim(), $(job.input($input),)* job.output() $(, $value)*
            )
        };
    }
    match name {
        "saxpy" => run!(saxpy[0, 1], real),
        "launch" => run!(double[0]),
        "black-scholes" => run!(black_scholes[0, 1, 2], real, other_real),
        "gelu" => run!(gelu[0]),
        "mandelbrot" => run!(mandelbrot[], second, third),
        "hash" => run!(hash[0]),
        "everyday" => run!(everyday[0, 1, 2]),
        "n-body" => run!(n_body[0]),
        "naive-matmul" => run!(naive_matmul[0, 1], size),
        "tiled-matmul" => run!(tiled_matmul[0, 1], size),
        "blur" => run!(blur[0], size),
        "histogram" => run!(histogram[0], size),
        _ => return false,
    }
    true
}
