//! Writes a job to files, so that a baseline in another language runs on the same data.

use crate::Result;
use crate::comparison::{Output, Workload};
use serde_json::json;
use std::fs;
use std::path::Path;

/// Writes `job.json`, each input, and `expected`, as raw bytes in this machine's order.
pub fn export<W: Workload>(folder: &Path, workload: &W, expected: &[W::Output]) -> Result<()> {
    let shader = workload.wgsl();
    let names: Vec<_> = (0..shader.inputs.len()).map(|index| format!("input-{index}")).collect();
    let job = json!({
        "size": shader.size,
        "inputs": names,
        "workgroups": shader.dispatch.workgroups,
        "workgroup_size": shader.dispatch.workgroup_size,
        "number": W::Output::NUMBER,
        "tolerance": W::TOLERANCE,
        "strays": W::GPU_STRAYS,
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
