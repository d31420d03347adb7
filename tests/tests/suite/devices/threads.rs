//! Many threads at once, with and without resets.

use super::Own;
use super::kernels::{Add, Reverse};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::task::{Context, Waker};
use std::{future::Future, pin::pin, thread, time::Duration};
use twinkernel::{Error, Result, prelude::*};

const THREADS: u32 = 16;
const OPERATIONS: u32 = 10_000;

/// One operation, on values that no other has. Its result is right, or it gives an error.
fn operate(context: &ComputeContext, number: u32, random: &mut SmallRng) -> Result<()> {
    let values: Vec<u32> = (0..random.random_range(1..100)).map(|i| number * 100 + i).collect();
    let pairs: Vec<_> = values.iter().map(|&value| (value, value)).collect();
    let doubled: Vec<_> = values.iter().map(|value| 2 * value).collect();
    let add = Add::new(context);
    match random.random_range(0..6) {
        0 => assert_eq!(add.execute_batch(&pairs).wait()?, doubled),
        1 => assert_eq!(pollster::block_on(add.execute_batch(&pairs))?, doubled),
        2 => {
            let (from, mut to) = (context.upload(&values)?, context.zeros(values.len())?);
            Reverse::new(context).launch(values.len(), &from, &mut to)?;
            assert!(to.read().wait()?.iter().eq(values.iter().rev()));
        }
        3 => {
            let (other, mut sums) = (context.upload(&values)?, context.upload(&values)?);
            add.map((&other, InPlace), &mut sums)?;
            assert_eq!(pollster::block_on(sums.read())?, doubled);
        }
        4 => {
            let dropped = pin!(add.execute_batch(&pairs));
            drop(dropped.poll(&mut Context::from_waker(Waker::noop())));
        }
        _ => match add.execute_batch(&pairs).cancel_on(context.synchronize()).wait() {
            Err(Error::Cancelled) => {}
            sums => assert_eq!(sums?, doubled),
        },
    }
    Ok(())
}

/// Gives how many operations ended in `DeviceLost`.
fn crowd(resets_at: &[u32]) -> u32 {
    let devices = Own::all();
    let open = |own: &Own| own.manager.create_context(&own.device, Default::default()).wait();
    let shared: Vec<_> = devices.iter().map(|own| Mutex::new(open(own).unwrap())).collect();
    let (next, lost) = (AtomicU32::new(0), AtomicU32::new(0));
    let work = |seed: u32| {
        let mut random = SmallRng::seed_from_u64(seed.into());
        while let number @ ..OPERATIONS = next.fetch_add(1, Relaxed) {
            if resets_at.contains(&number) {
                devices.iter().for_each(Own::reset);
            }
            let which = random.random_range(0..devices.len());
            let context = match random.random_ratio(1, 10) {
                true => open(&devices[which]).unwrap(),
                false => shared[which].lock().unwrap().clone(),
            };
            match operate(&context, number, &mut random) {
                Err(Error::DeviceLost) => {
                    lost.fetch_add(1, Relaxed);
                    *shared[which].lock().unwrap() = open(&devices[which]).unwrap();
                }
                result => result.unwrap(),
            }
        }
    };
    thread::scope(|scope| (0..THREADS).for_each(|seed| drop(scope.spawn(move || work(seed)))));
    let fresh = |own| operate(&open(own).unwrap(), 0, &mut SmallRng::seed_from_u64(0)).unwrap();
    devices.iter().for_each(fresh);
    lost.into_inner()
}

fn crowd_without_hanging(resets_at: &'static [u32]) -> u32 {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(crowd(resets_at)));
    receiver.recv_timeout(Duration::from_secs(300)).expect("the threads hung or failed")
}

#[test]
fn sixteen_threads_create_launch_cancel_and_read() {
    assert_eq!(crowd_without_hanging(&[]), 0);
}

#[test]
fn with_resets_each_operation_is_right_or_lost() {
    let lost = crowd_without_hanging(&[2_000, 5_000, 5_005, 8_000]);
    assert!((2..OPERATIONS / 10).contains(&lost), "{lost} operations were lost");
}
