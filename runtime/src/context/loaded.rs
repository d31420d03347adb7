//! The kernels that a context has compiled from source text.

use crate::{Result, lock, signature::Signature};
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};

/// A program that writes kernels as it goes must not collect them without end.
const MOST_KERNELS: usize = 256;

/// It holds no context, since the context holds it.
pub(crate) struct Loaded {
    pub signature: Signature,
    pub code: LoadedCode,
}

pub(crate) enum LoadedCode {
    #[cfg(feature = "rust-source")]
    Rust { code: crate::backend::code::KernelCode, compiled: super::compiled::Compiled },
    #[cfg(feature = "gpu")]
    Shader { interface: crate::interface::Interface, pipeline: crate::backend::Pipeline },
    #[cfg(feature = "__native")]
    Native { interface: crate::interface::Interface, compiled: crate::backend::foreign::Compiled },
}

#[derive(Default)]
pub(crate) struct LoadedCache(Mutex<HashMap<Key, Arc<Loaded>>>);

impl LoadedCache {
    /// `text` is all that the result of `load` depends on.
    pub fn get(
        &self,
        text: &impl Hash,
        load: impl FnOnce() -> Result<Loaded>,
    ) -> Result<Arc<Loaded>> {
        let mut key = Key::default();
        text.hash(&mut key);
        if let Some(known) = lock(&self.0).get(&key) {
            return Ok(known.clone());
        }
        let kernel = Arc::new(load()?);
        let mut kernels = lock(&self.0);
        if kernels.len() == MOST_KERNELS {
            kernels.clear();
        }
        Ok(kernels.entry(key).or_insert(kernel).clone())
    }
}

/// Every byte that a value gives a hasher, so two values that differ never share one.
#[derive(Default, PartialEq, Eq, Hash)]
struct Key(Vec<u8>);

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}
