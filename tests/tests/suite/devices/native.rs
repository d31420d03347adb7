//! Finding CUDA and OpenCL devices, and what only they can do.

use super::kernels::Add;
use twinkernel::{DeviceManager, Error};
use twinkernel_tests::{is_child, prelude::*, run_child};

#[test]
fn the_environment_chooses_cuda_or_opencl() {
    if is_child() {
        let (context, manager) =
            (ComputeContext::new().unwrap(), DeviceManager::new().wait().unwrap());
        let named = std::env::var("TWINKERNEL_DEVICE").unwrap();
        assert_eq!(
            (context.device().backend(), context.device()),
            (&*named, manager.default_device())
        );
        return assert_eq!(Add::new(&context).execute((1, 2)).wait().unwrap(), 3);
    }
    on_backends(Backend::NATIVE, |context| {
        run_child(|command| command.env("TWINKERNEL_DEVICE", context.device().backend()));
    });
}

#[test]
fn they_are_listed_after_wgpu_and_before_the_cpu() {
    on_backends(Backend::NATIVE, |context| {
        let manager = DeviceManager::new().wait().unwrap();
        let rank = |backend| ["CUDA", "OpenCL", "CPU"].iter().position(|known| *known == backend);
        assert!(manager.devices().iter().map(|device| rank(device.backend())).is_sorted());
        assert_eq!(manager.device(context.device().index()), Some(context.device()));
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_driver_is_no_device_and_makes_no_noise() {
    if !is_child() {
        let output = run_child(|command| {
            command
                .env("OCL_ICD_VENDORS", "/none")
                .env("CUDA_VISIBLE_DEVICES", "")
                .env_remove("LD_LIBRARY_PATH")
        });
        return assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    }
    for (opened, word) in [(ComputeContext::cuda(), "NVIDIA"), (ComputeContext::opencl(), "OpenCL")]
    {
        assert!(matches!(&opened, Err(Error::NoDevice(why)) if why.contains(word)), "{opened:?}");
    }
}

#[gpu_kernel]
fn link(t: Thread, first: usize, rows: &mut [[u32; 4]]) {
    let row = first + t.index();
    rows[row] = [rows[row - 1][1] + 1, 0, 0, row as u32];
}

#[test]
fn a_buffer_and_a_slice_may_be_past_4_gib() {
    on_backends(Backend::NATIVE, |context| {
        let len = (4 << 30) / 16 + 8;
        if context.device().limits().buffer_bytes < len * 16 {
            return assert!(context.zeros::<[u32; 4]>(len).is_err());
        }
        let mut rows = context.zeros::<[u32; 4]>(len).unwrap();
        rows.slice_mut(len - 4..len - 2).fill([1, 2, 3, 4]).unwrap();
        rows.slice_mut(len - 4..len - 3).write(&[[5; 4]]).unwrap();
        Link::new(context).launch(1, len - 2, &mut rows).unwrap();
        let expected = [[0; 4], [5; 4], [1, 2, 3, 4], [3, 0, 0, len as u32 - 2], [0; 4]];
        assert_eq!(rows.slice(len - 5..).read().wait().unwrap(), expected);
        assert_eq!(rows.slice(..8).read().wait().unwrap(), [[0; 4]; 8]);
    });
}

#[test]
fn transfers_that_overlap_still_keep_their_order() {
    on_backends(Backend::NATIVE, |context| {
        let (add, len) = (Add::new(context), 1 << 18);
        let [mut first, mut second] = [(); 2].map(|()| context.zeros::<u32>(len).unwrap());
        let mut reads = Vec::new();
        for round in 1..=8 {
            first.write(&vec![round; len]).unwrap();
            add.map((&first, InPlace), &mut second).unwrap();
            reads.extend([(second.read(), round * (round + 1) / 2), (first.read(), round)]);
            first.fill(99).unwrap();
        }
        for (read, expected) in reads {
            assert!(read.wait().unwrap() == vec![expected; len], "not all are {expected}");
        }
    });
}
