//! Writes a job to files, so that a baseline in another language runs on the same data.

use crate::error::Result;
use crate::{raw_gpu::Shader, results::Output};
use serde_json::json;
use std::fs;
use std::path::Path;

/// Writes `job.json`, each input, and `expected`, as raw bytes in this machine's order.
/// `allowed` has the tolerance and the share of strays.
pub fn export<T: Output>(
    folder: &Path,
    shader: &Shader,
    expected: &[T],
    allowed: (f32, f64),
) -> Result<()> {
    let names: Vec<_> = (0..shader.inputs.len()).map(|index| format!("input-{index}")).collect();
    let job = json!({
        "size": shader.size,
        "inputs": names,
        "workgroups": shader.dispatch.workgroups,
        "workgroup_size": shader.dispatch.workgroup_size,
        "number": T::NUMBER,
        "tolerance": allowed.0,
        "strays": allowed.1,
    });
    let write = || {
        fs::create_dir_all(folder)?;
        for (name, bytes) in names.iter().zip(&shader.inputs) {
            fs::write(folder.join(name), bytes)?;
        }
        fs::write(folder.join("expected"), bytemuck::cast_slice(expected))?;
        fs::write(folder.join("job.json"), job.to_string())
    };
    write().map_err(|error| format!("cannot write to {}: {error}", folder.display()).into())
}
