//! Modules, their functions, and the limits of a launch.

use super::context::{Context, Handle};
use super::lock;
use super::pose::Pose;
use crate::Status;
use crate::ptx::{Kernel, Program};
use crate::status::{Result, log, require};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, Mutex};

pub const MAX_THREADS: u32 = 1024;
pub const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
pub const MAX_SHARED: usize = 48 << 10;
pub const MAX_CONSTANT: usize = 64 << 10;
const MAX_PARAMETERS: usize = 4 << 10;
const MAX_LOCAL: usize = 512 << 10;

pub enum Image<'a> {
    Cubin,
    Ptx(&'a [u8]),
}

pub struct Module {
    /// A cubin has none.
    program: Option<Arc<Program>>,
    functions: Mutex<HashMap<String, Handle>>,
}

/// A program, and the index of one of its kernels. A cubin's function has neither.
pub struct Function(pub Option<(Arc<Program>, usize)>);

impl Module {
    /// An error comes with its log.
    pub fn load(image: Image, pose: &Pose) -> std::result::Result<Self, (Status, String)> {
        let program = match (image, pose.sm_80) {
            (Image::Cubin, true) => None,
            (Image::Cubin, false) => return Err((Status::NoBinaryForGpu, "it takes PTX".into())),
            (Image::Ptx(_), true) => return Err((Status::InvalidImage, "it takes cubins".into())),
            (Image::Ptx(text), false) => {
                if let Some(Err(error)) = pose.ptx_folder.as_ref().map(|path| save(text, path)) {
                    log(format!("cuda stand-in: cannot save a module: {error}"));
                }
                let program = crate::ptx::parse(&String::from_utf8_lossy(text));
                Some(Arc::new(program.map_err(|log| (Status::InvalidPtx, log))?))
            }
        };
        Ok(Self { program, functions: Mutex::default() })
    }

    pub fn function(&self, name: &str, context: &Arc<Context>) -> Result<Handle> {
        let kernel = self.program.as_ref().map(|program| {
            let index = program.kernels.iter().position(|kernel| kernel.name == name);
            index.map(|index| (program.clone(), index)).ok_or(Status::NotFound)
        });
        let function = Arc::new(Function(kernel.transpose()?));
        Ok(*lock(&self.functions).entry(name.into()).or_insert_with(|| context.register(function)))
    }

    pub fn unload(&self, context: &Arc<Context>) -> Result {
        let functions = lock(&self.functions);
        functions.values().try_for_each(|&handle| context.remove::<Function>(handle).map(drop))
    }
}

fn save(text: &[u8], folder: &Path) -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join(format!("{:016x}.ptx", hasher.finish())), text)
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared: usize,
}

pub fn max_threads(kernel: &Kernel) -> u32 {
    let bounds = kernel.required_block.or(kernel.largest_block);
    bounds.map_or(MAX_THREADS, |sizes| {
        sizes.into_iter().fold(1, u32::saturating_mul).min(MAX_THREADS)
    })
}

impl Shape {
    pub fn check_limits(&self) -> Result {
        let Self { grid, block, .. } = *self;
        for (sizes, limits) in [(grid, MAX_GRID), (block, MAX_BLOCK)] {
            let fits = sizes.iter().zip(limits).all(|(size, limit)| (1..=limit).contains(size));
            require!(fits, InvalidValue, "the sizes {sizes:?} are not from 1 to {limits:?}");
        }
        require!(self.threads() <= MAX_THREADS, InvalidValue, "the block {block:?} is too large");
        Ok(())
    }

    pub fn check_kernel(&self, kernel: &Kernel) -> Result {
        let (block, name) = (self.block, &kernel.name);
        let allowed = self.threads() <= max_threads(kernel)
            && kernel.required_block.is_none_or(|required| required == block);
        require!(allowed, InvalidValue, "the block {block:?} is outside the bounds of {name}");
        for (what, size, limit) in [
            ("shared memory", kernel.shared_size + self.dynamic_shared, MAX_SHARED),
            ("parameters", kernel.parameter_size(), MAX_PARAMETERS),
        ] {
            require!(size <= limit, InvalidValue, "{name} has {size} bytes of {what}");
        }
        // The caller cannot know this size before the compiler has run, so it is not misuse.
        if kernel.local_size > MAX_LOCAL { Err(Status::InvalidValue.into()) } else { Ok(()) }
    }

    pub fn threads(&self) -> u32 {
        self.block.iter().product()
    }
}
