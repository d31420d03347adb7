//! Keeps a wgpu buffer from being two of ours, which a kernel could read and write at once.

use crate::lock;
use std::collections::HashSet;
use std::sync::{LazyLock, Mutex};

static CLAIMED: LazyLock<Mutex<HashSet<wgpu::Buffer>>> = LazyLock::new(Mutex::default);

pub struct Claim(wgpu::Buffer);

impl Claim {
    /// `None` if there is one already.
    pub fn new(buffer: &wgpu::Buffer) -> Option<Self> {
        let is_new = lock(&CLAIMED).insert(buffer.clone());
        is_new.then(|| Self(buffer.clone()))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        lock(&CLAIMED).remove(&self.0);
    }
}
