//! A Rust kernel as a driver has compiled it, and why one cannot.

use super::driver::{Driver, DriverLimits};
use crate::backend::code::{CCode, KernelCode, with_compiler_stack};
use crate::backend::scheduling::{KernelCosts, Reporter};
use crate::{ComputeDevice, Error, Result, backend::Workgroup};
use std::sync::Arc;
use twinkernel_middle::analysis::observes_workgroup;
use twinkernel_middle::c::{Dialect, Language, Parameter, SHARED_ALIGNMENT};

/// A CUDA kernel for no more threads than this may use all the registers that a thread can have.
const FEW_THREADS: u32 = 256;

pub struct Kernel<D: Driver> {
    pub raw: D::Kernel,
    pub source: Arc<CCode>,
    pub reporter: Arc<Reporter>,
    pub costs: KernelCosts,
    pub most_threads: u32,
    /// Its results do not depend on its workgroup, so a smaller one will do.
    pub can_shrink: bool,
}

/// What a kernel is compiled for.
pub struct Target<'a> {
    pub language: Language,
    pub device: &'a ComputeDevice,
    pub limits: &'a DriverLimits,
}

impl Target<'_> {
    /// It is an error if the device can never run that.
    pub fn source(&self, code: &KernelCode, workgroup: Option<Workgroup>) -> Result<Arc<CCode>> {
        let is_bounded =
            self.language == Language::Cuda && code.interface().workgroup_size.is_none();
        let is_large =
            workgroup.is_some_and(|group| group.size.iter().product::<u32>() > FEW_THREADS);
        let most_threads = if is_large { self.device.limits.local_threads } else { FEW_THREADS };
        let dialect = Dialect {
            has_doubles: self.device.features.float64 || !code.program().names_wide_types,
            most_threads: is_bounded.then_some(most_threads),
            has_one_barrier: self.limits.has_one_barrier,
            ..Dialect::of(self.language)
        };
        let dynamic = workgroup.map_or(0, |group| dynamic_shared_bytes(code, group));
        let fits = |source: &CCode| {
            (source.interface.shared_bytes + dynamic) as usize <= self.device.limits.shared_bytes
        };
        let mut source = code.c_source(dialect)?;
        if !fits(&source) {
            source = code.c_source(Dialect { spares_shared_memory: true, ..dialect })?;
        }
        match self.objection(&source, dynamic) {
            Some(objection) => {
                Err(Error::Unsupported(format!("`{}` {objection}", code.program().name)))
            }
            None => Ok(source),
        }
    }

    fn objection(&self, CCode { interface, .. }: &CCode, dynamic_bytes: u32) -> Option<String> {
        let (device, needs, has) = (self.device, interface.needs, self.device.features());
        let features = [
            (needs.atomic64, has.atomic64, "64-bit atomics"),
            (needs.subgroups, has.subgroups, "subgroup operations"),
        ];
        if let Some((.., feature)) =
            features.iter().find(|(needed, present, _)| *needed && !present)
        {
            return Some(format!("uses {feature}, which {device} lacks"));
        }
        let parameter_bytes = interface.parameters.iter().map(|parameter| match parameter {
            Parameter::Uniform { size, .. } => size.next_multiple_of(8).into(),
            Parameter::Uniforms | Parameter::Faults | Parameter::Buffer(_) => 16,
            Parameter::Shared => 8,
            _ => 4,
        });
        let shared_bytes = interface.shared_bytes + dynamic_bytes;
        let amounts = [
            (shared_bytes.into(), device.limits.shared_bytes as u64, "shared memory"),
            (parameter_bytes.sum(), self.limits.parameter_bytes as u64, "parameters"),
            (interface.constant_bytes, self.limits.constant_bytes, "constants"),
            (interface.private_bytes, self.limits.thread_private_bytes, "variables in each thread"),
        ];
        let (bytes, limit, what) = amounts.into_iter().find(|(bytes, limit, _)| bytes > limit)?;
        Some(format!("needs {bytes} bytes of {what}, and the limit on {device} is {limit}"))
    }
}

/// A survivor may read an element of an empty array.
pub fn dynamic_shared_bytes(code: &KernelCode, workgroup: Workgroup) -> u32 {
    let size = code.interface().dynamic_shared.as_ref().map_or(0, |slice| slice.size as u32);
    (workgroup.dynamic_shared_len.max(1) * size).next_multiple_of(SHARED_ALIGNMENT)
}

impl<D: Driver> Kernel<D> {
    pub fn compile(
        driver: &D,
        target: &Target,
        code: &KernelCode,
        source: Arc<CCode>,
    ) -> Result<Self> {
        let (name, interface) = (&code.program().name, &source.interface);
        let raw = with_compiler_stack(|| driver.compile(&source.text, interface));
        let raw = raw.map_err(|error| match error {
            Error::Unsupported(log) => Error::Unsupported(format!(
                "the compiler of {} refuses `{name}`: {log}",
                target.device
            )),
            other => other,
        })?;
        let room = target.limits.group_private_bytes / interface.private_bytes.max(1);
        Ok(Self {
            most_threads: u64::from(D::most_threads(&raw)).min(room).max(1) as u32,
            can_shrink: code.interface().workgroup_size.is_none()
                && !observes_workgroup(code.program()),
            reporter: Arc::new(Reporter {
                wording: code.wording().clone(),
                stops: interface.stops.clone(),
                messages: interface.messages,
                can_fault: !interface.stops.is_empty(),
            }),
            costs: KernelCosts::default(),
            raw,
            source,
        })
    }
}

/// A workgroup of at most `most` threads, which is `size` unless that `can_shrink`.
pub fn fitting(mut size: [u32; 3], most: u32, can_shrink: bool, name: &str) -> Result<[u32; 3]> {
    while size.iter().product::<u32>() > most {
        let axis = size.iter().rposition(|len| *len > 1).filter(|_| can_shrink).ok_or_else(|| {
            Error::Unsupported(format!(
                "`{name}` needs so much for each thread that a workgroup on this device has at most \
                 {most}, and not {size:?}"
            ))
        })?;
        size[axis] /= 2;
    }
    Ok(size)
}
