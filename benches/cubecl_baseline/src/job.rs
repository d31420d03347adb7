//! An exported job on the device.

use cubecl::{future::block_on, prelude::*, server::Handle};
use serde_json::Value;
use std::{fs, path::Path, time::Instant};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SAMPLES: usize = 7;
const SAMPLE_SECONDS: f64 = 0.01;

pub struct Job {
    pub size: [u32; 4],
    workgroups: [u32; 2],
    workgroup_size: [u32; 2],
    description: Value,
    /// Each with its length in words. The output is last.
    buffers: Vec<(Handle, usize)>,
    expected: Vec<u32>,
}

impl Job {
    pub fn read(client: &Client, folder: &Path) -> Result<Self> {
        let description: Value = serde_json::from_slice(&fs::read(folder.join("job.json"))?)?;
        let field = |name: &str| description[name].clone();
        let expected = fs::read(folder.join("expected"))?;
        let names: Vec<String> = serde_json::from_value(field("inputs"))?;
        let inputs = names.iter().map(|name| fs::read(folder.join(name)));
        let contents = inputs.chain([Ok(vec![0; expected.len()])]);
        let upload = |bytes: Vec<u8>| (client.create_from_slice(&bytes), bytes.len() / 4);
        Ok(Self {
            size: serde_json::from_value(field("size"))?,
            workgroups: serde_json::from_value(field("workgroups"))?,
            workgroup_size: serde_json::from_value(field("workgroup_size"))?,
            buffers: contents.map(|bytes| bytes.map(upload)).collect::<std::io::Result<_>>()?,
            expected: bytemuck::pod_collect_to_vec(&expected),
            description,
        })
    }

    pub fn count(&self) -> CubeCount {
        CubeCount::Static(self.workgroups[0], self.workgroups[1], 1)
    }

    pub fn dim(&self) -> CubeDim {
        CubeDim::new_2d(self.workgroup_size[0], self.workgroup_size[1])
    }

    pub fn input(&self, index: usize) -> BufferArg {
        let (handle, words) = self.buffers[index].clone();
        // SAFETY: the buffer has that many words, and every kernel takes 32-bit elements.
        unsafe { BufferArg::from_raw_parts(handle, words) }
    }

    pub fn output(&self) -> BufferArg {
        self.input(self.buffers.len() - 1)
    }

    pub fn check(&self, client: &Client) -> Result<()> {
        let bytes = client.read_one(self.buffers[self.buffers.len() - 1].0.clone())?;
        let actual: Vec<u32> = bytemuck::pod_collect_to_vec(&bytes[..]);
        let [tolerance, strays] =
            ["tolerance", "strays"].map(|name| self.description[name].as_f64().unwrap_or(0.0));
        let is_float = self.description["number"] == "float32";
        let number =
            |bits: u32| if is_float { f64::from(f32::from_bits(bits)) } else { bits.into() };
        let agrees = |&(&actual, &expected): &(&u32, &u32)| {
            (number(actual) - number(expected)).abs() <= tolerance * number(expected).abs().max(1.0)
        };
        let len = self.expected.len();
        match len - actual.iter().zip(&self.expected).filter(agrees).count() {
            wrong if wrong as f64 <= strays * len as f64 => Ok(()),
            wrong => Err(format!("CubeCL got {wrong} of {len} wrong").into()),
        }
    }
}

/// The time of one launch among many that are queued, as the main benchmarks take it.
pub fn median_seconds<T>(client: &Client, launch: impl Fn() -> T) -> Result<f64> {
    let sample = |repeats: u32| -> Result<f64> {
        let started = Instant::now();
        (0..repeats).for_each(|_| drop(launch()));
        block_on(client.sync())?;
        Ok(started.elapsed().as_secs_f64())
    };
    let mut repeats = 1;
    while sample(repeats)? < SAMPLE_SECONDS {
        repeats *= 2;
    }
    let mut samples = (0..SAMPLES).map(|_| sample(repeats)).collect::<Result<Vec<_>>>()?;
    samples.sort_by(f64::total_cmp);
    Ok(samples[SAMPLES / 2] / f64::from(repeats))
}
