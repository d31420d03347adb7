//! Finds the longest Collatz chain with Timely Dataflow, over any number of processes and hosts.

mod operator;

use operator::map_kernel;
use std::cell::RefCell;
use std::cmp::Reverse;
use std::{env, error::Error, process::ExitCode, rc::Rc};
use timely::CommunicationConfig;
use timely::dataflow::operators::{Exchange, Input, Inspect, Probe, ToStream};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;
use twinkernel::prelude::*;

const USAGE: &str = "usage: cluster [LIMIT] [-n PROCESSES -p INDEX -h HOSTFILE] [-w THREADS]

Follows the Collatz chains of 1 to LIMIT, by default 1000000. Start each process with the same
arguments but for its INDEX, from 0. HOSTFILE has a line HOST:PORT for each process. Process 0
prints the result.";

/// The numbers that each worker feeds in for one timestamp. It bounds memory, and sizes a dispatch.
const ROUND: u64 = 1 << 16;

#[gpu_kernel]
fn collatz_steps(start: u64) -> u32 {
    let (mut number, mut steps) = (start, 0);
    while number > 1 {
        assert!(number <= (u64::MAX - 1) / 3, "the chain leaves 64 bits");
        number = if number % 2 == 0 { number / 2 } else { 3 * number + 1 };
        steps += 1;
    }
    steps
}

/// How many chains there are, their steps in all, and the longest with its start. Or a failure.
type Summary = Result<(u64, u64, (u32, Reverse<u64>)), String>;

const NOTHING: Summary = Ok((0, 0, (0, Reverse(u64::MAX))));

fn add(total: &RefCell<Summary>, more: &Summary) {
    let sum = total.replace(NOTHING).and_then(|a| {
        let b = more.clone()?;
        Ok((a.0 + b.0, a.1 + b.1, a.2.max(b.2)))
    });
    *total.borrow_mut() = sum;
}

/// Gives the summary of this worker's own share.
fn follow_chains(worker: &mut Worker, context: &ComputeContext, limit: u64) -> Summary {
    let (mut input, probe) = (InputHandle::new(), ProbeHandle::new());
    let total = Rc::new(RefCell::new(NOTHING));
    let sum = Rc::clone(&total);
    worker.dataflow(|scope| {
        let starts = scope.input_from(&mut input).container::<Vec<u64>>();
        // Odd numbers take longer than even ones, so runs of neighbours make fairer shares.
        map_kernel(starts.exchange(|start| start / 64), CollatzSteps::new(context))
            .inspect(move |(start, steps)| {
                let steps = steps.clone().map_err(|error| format!("from {start}: {error}"));
                add(&sum, &steps.map(|steps| (1, steps.into(), (steps, Reverse(*start)))));
            })
            .probe_with(&probe);
    });

    let (index, peers) = (worker.index() as u64, worker.peers() as u64);
    for round in 0..limit.div_ceil(ROUND * peers) {
        let before = (round * peers + index).saturating_mul(ROUND);
        (before..limit.min(before.saturating_add(ROUND))).for_each(|n| input.send(n + 1));
        input.advance_to(round + 1);
        worker.step_or_park_while(None, || probe.less_than(input.time()));
    }
    total.replace(NOTHING)
}

/// Gives worker 0 the summary of all workers.
fn gather(worker: &mut Worker, own: Summary) -> Option<Summary> {
    let (total, probe) = (Rc::new(RefCell::new(NOTHING)), ProbeHandle::new());
    let sum = Rc::clone(&total);
    worker.dataflow::<u64, _, _>(|scope| {
        let summaries = [own].to_stream(scope).container::<Vec<_>>().exchange(|_| 0);
        summaries.inspect(move |summary| add(&sum, summary)).probe_with(&probe);
    });
    worker.step_or_park_while(None, || !probe.done());
    (worker.index() == 0).then(|| total.replace(NOTHING))
}

fn run() -> Result<(), Box<dyn Error>> {
    if env::args().any(|argument| argument == "--help") {
        println!("{USAGE}");
        return Ok(());
    }
    let wrong = |problem: &str| format!("{problem}\n{USAGE}");
    let (communication, rest) =
        CommunicationConfig::from_args(env::args().skip(1)).map_err(|error| wrong(&error))?;
    let limit = match &rest[..] {
        [] => 1_000_000,
        [limit] => {
            limit.parse().ok().filter(|&n| n > 0).ok_or(wrong("LIMIT is a number from 1"))?
        }
        _ => return Err(wrong("too many arguments").into()),
    };
    if let CommunicationConfig::Cluster { process, addresses, threads, .. } = &communication
        && (*process >= addresses.len() || *threads == 0)
    {
        return Err(wrong("INDEX must be below PROCESSES, and THREADS above 0").into());
    }

    // Each process has its own context, which its workers share.
    let context = ComputeContext::new()?;
    let config = timely::Config { communication, worker: Default::default() };
    let workers = timely::execute(config, move |worker| {
        let own = follow_chains(worker, &context, limit);
        if let Ok((chains, ..)) = own {
            eprintln!("worker {}: {chains} chains on {}", worker.index(), context.device());
        }
        gather(worker, own)
    })?;
    for summary in workers.join() {
        let Some(summary) = summary? else { continue };
        let (chains, steps, (longest, Reverse(start))) = summary?;
        println!("{chains} chains have {steps} steps. The longest has {longest}, from {start}.");
    }
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
