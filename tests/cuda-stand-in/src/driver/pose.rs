//! What the environment asks for, as `cuInit` found it.

use crate::Status;
use crate::status::{Result, refusal, require};
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(Default)]
pub struct Pose {
    pub sm_80: bool,
    pub no_pools: bool,
    no_device: bool,
    pub ptx_folder: Option<PathBuf>,
}

static POSE: OnceLock<Pose> = OnceLock::new();

pub fn initialize() -> Result {
    let ptx_folder = std::env::var_os("TWINKERNEL_STAND_IN_PTX").filter(|name| !name.is_empty());
    let mut pose = Pose { ptx_folder: ptx_folder.map(PathBuf::from), ..Pose::default() };
    for word in std::env::var("TWINKERNEL_STAND_IN_POSE").unwrap_or_default().split(',') {
        match word.trim() {
            "" => {}
            "sm_80" => pose.sm_80 = true,
            "no-pools" => pose.no_pools = true,
            "no-device" => pose.no_device = true,
            _ => return Err(refusal!(InvalidValue, "`{word}` is not a pose")),
        }
    }
    if POSE.get_or_init(|| pose).no_device { Err(Status::NoDevice.into()) } else { Ok(()) }
}

pub fn pose() -> Result<&'static Pose> {
    let pose = POSE.get().ok_or_else(|| refusal!(NotInitialized, "cuInit has not been called"))?;
    require!(!pose.no_device, NotInitialized, "cuInit has failed");
    Ok(pose)
}
