//! What a generated shader must allow for on each driver.

use crate::{ComputeDevice, DeviceKind};
use twinkernel_middle::passes::{MOST_SMALL_SCALARS, WideTypes};
use twinkernel_middle::wgsl::Dialect;

/// FXC has 4,096 registers for a whole thread, and slows down long before they run out.
const DIRECTX_PRIVATE_SCALARS: u32 = 1024;

/// lavapipe computes wrong results past 80 levels, of which an entry point takes a few.
const LAVAPIPE_NESTING: u32 = 72;

/// SwiftShader inlines every call, and takes seconds over more statements than this.
const SWIFTSHADER_QUICK_STATEMENTS: u32 = 8000;
/// It has crashed on 38,000.
const SWIFTSHADER_MOST_STATEMENTS: u32 = 32_000;

#[derive(Clone, Copy)]
pub struct Quirks {
    pub dialect: Dialect,
    pub merges_accesses: bool,
    pub cuts_loops: bool,
    pub copies_indices: bool,
    pub assumes_finite: bool,
    pub most_nesting: u32,
    pub most_statements: u32,
}

impl Quirks {
    pub fn of(device: &ComputeDevice) -> Self {
        let is_lavapipe = device.name.starts_with("llvmpipe");
        let is_swiftshader = device.name.starts_with("SwiftShader");
        let is_software = is_lavapipe || device.kind == DeviceKind::Software;
        let most_private_scalars = match device.backend {
            _ if is_lavapipe => MOST_SMALL_SCALARS,
            "DirectX 12" => DIRECTX_PRIVATE_SCALARS,
            _ => u32::MAX,
        };
        let wide_types = match (device.features().int64, device.features().float64) {
            (false, _) => WideTypes::None,
            (true, false) => WideTypes::Integers,
            (true, true) => WideTypes::All,
        };
        Self {
            dialect: Dialect {
                guards_lanes: is_lavapipe,
                most_private_scalars,
                converts_by_halves: is_swiftshader,
                most_statements: if is_swiftshader {
                    SWIFTSHADER_QUICK_STATEMENTS
                } else {
                    u32::MAX
                },
                wide_types,
                ..Dialect::PORTABLE
            },
            // AMD's wide loads need no alignment, and WGSL cannot promise one. To lavapipe it is all
            // the same, and that tests it.
            merges_accesses: device.vendor == "AMD" || device.vendor == "Mesa",
            cuts_loops: is_software,
            copies_indices: is_software,
            // On Apple's systems, Vulkan is a layer over Metal.
            assumes_finite: device.backend != "Vulkan" || cfg!(target_vendor = "apple"),
            most_statements: if is_swiftshader { SWIFTSHADER_MOST_STATEMENTS } else { u32::MAX },
            most_nesting: if is_lavapipe { LAVAPIPE_NESTING } else { u32::MAX },
        }
    }
}
