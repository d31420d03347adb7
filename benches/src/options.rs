//! The command line.

use crate::error::Result;
use std::path::PathBuf;
use std::str::FromStr;

pub struct Options {
    names: Vec<String>,
    pub only: Option<Side>,
    pub scale: f64,
    pub samples: usize,
    pub avx2: bool,
    pub json: bool,
    pub list: bool,
    pub devices_only: bool,
    pub export: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Cpu,
    Gpu,
    Cuda,
    OpenCl,
}

pub fn usage(names: &[&str]) -> String {
    format!(
        "Usage: twinkernel-benches [OPTIONS] [NAME]...

Checks the results of each named benchmark, or of all, and then times it.

Options:
  --cpu, --gpu   Use this device alone
  --cuda         Use the best CUDA device alone
  --opencl       Use the best OpenCL device alone
  --scale X      Multiply the work by X, from 0.0001 to 1000 (default 1)
  --samples N    Report the median of N samples (default 7)
  --avx2         Keep kernels, ISPC and the plain loops from using AVX-512
  --json         Print JSON instead of a table
  --list         Print the names, and run nothing
  --devices      Print the devices, and run nothing
  --export DIR   Also write each kernel's inputs, results and CUDA to DIR/NAME

Names: {}",
        names.join(", ")
    )
}

impl Options {
    /// There are none if the user asks for help.
    pub fn parse(mut words: impl Iterator<Item = String>, known: &[&str]) -> Result<Option<Self>> {
        let mut options = Self {
            names: Vec::new(),
            only: None,
            scale: 1.0,
            samples: 7,
            avx2: false,
            json: false,
            list: false,
            devices_only: false,
            export: None,
        };
        while let Some(word) = words.next() {
            match word.as_str() {
                "--help" | "-h" => return Ok(None),
                "--cpu" => options.only = Some(Side::Cpu),
                "--gpu" => options.only = Some(Side::Gpu),
                "--cuda" => options.only = Some(Side::Cuda),
                "--opencl" => options.only = Some(Side::OpenCl),
                "--avx2" => options.avx2 = true,
                "--json" => options.json = true,
                "--list" => options.list = true,
                "--devices" => options.devices_only = true,
                "--export" => {
                    options.export = Some(words.next().ok_or("`--export` takes a folder")?.into())
                }
                "--scale" => options.scale = number(&word, words.next())?,
                "--samples" => options.samples = number(&word, words.next())?,
                name if known.iter().any(|known| known.eq_ignore_ascii_case(name)) => {
                    options.names.push(name.to_ascii_lowercase());
                }
                _ => return Err(format!("`{word}` is unknown\n\n{}", usage(known)).into()),
            }
        }
        if !(1e-4..=1e3).contains(&options.scale) {
            return Err("`--scale` must be from 0.0001 to 1000".into());
        }
        if options.samples == 0 {
            return Err("`--samples` must be at least 1".into());
        }
        Ok(Some(options))
    }

    pub fn selects(&self, name: &str) -> bool {
        let is_named = self.names.is_empty() || self.names.iter().any(|selected| selected == name);
        is_named && !self.devices_only
    }
}

fn number<T: FromStr>(option: &str, word: Option<String>) -> Result<T> {
    let number = word.and_then(|word| word.parse().ok());
    number.ok_or_else(|| format!("`{option}` takes a number").into())
}
