//! Times twinkernel beside rayon and hand-written WGSL. `--help` lists the options.

mod algorithms;
mod bench;
mod comparison;
mod error;
mod export;
mod heap;
mod options;
mod peers;
mod raw_gpu;
mod report;
mod results;
mod runtime;
mod timing;
mod workloads;

use bench::Bench;
use comparison::compare;
use error::Result;
use options::Options;
use std::process::ExitCode;

/// It adds its rows to the report, under the name that selected it.
type Benchmark = fn(&mut Bench) -> Result<()>;

/// To add a kernel, implement [`comparison::Workload`] in a file of its own and list it here.
const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("saxpy", compare::<workloads::saxpy::Data>),
    ("black-scholes", compare::<workloads::black_scholes::Data>),
    ("gelu", compare::<workloads::gelu::Data>),
    ("mandelbrot", compare::<workloads::mandelbrot::Data>),
    ("hash", compare::<workloads::hash::Data>),
    ("everyday", compare::<workloads::everyday::Data>),
    ("n-body", compare::<workloads::n_body::Data>),
    ("naive-matmul", compare::<workloads::naive_matmul::Data>),
    ("tiled-matmul", compare::<workloads::tiled_matmul::Data>),
    ("blur", compare::<workloads::blur::Data>),
    ("histogram", compare::<workloads::histogram::Data>),
    ("transpose", compare::<workloads::transpose::Data>),
    ("scan", compare::<workloads::scan::Data>),
    ("bitonic-step", compare::<workloads::bitonic_step::Data>),
    ("collatz", peers::compare::<peers::jobs::collatz::Data>),
    ("newton", peers::compare::<peers::jobs::newton::Data>),
    ("median", peers::compare::<peers::jobs::median::Data>),
    ("search", peers::compare::<peers::jobs::search::Data>),
    ("bilinear", peers::compare::<peers::jobs::bilinear::Data>),
    ("softplus", peers::compare::<peers::jobs::softplus::Data>),
    ("haversine", peers::compare::<peers::jobs::haversine::Data>),
    ("splitmix", peers::compare::<peers::jobs::splitmix::Data>),
    ("luma", peers::compare::<peers::jobs::luma::Data>),
    ("heat", peers::compare::<peers::jobs::heat::Data>),
    ("life", peers::compare::<peers::jobs::life::Data>),
    ("lattice", peers::compare::<peers::jobs::lattice::Data>),
    ("neighbours", peers::compare::<peers::jobs::neighbours::Data>),
    ("sparse", peers::compare::<peers::jobs::sparse::Data>),
    ("edit-distance", peers::compare::<peers::jobs::edit_distance::Data>),
    ("sobel", peers::compare::<peers::jobs::sobel::Data>),
    ("hue", peers::compare::<peers::jobs::hue::Data>),
    ("nearest", peers::compare::<peers::jobs::nearest::Data>),
    ("checksum", peers::compare::<peers::jobs::checksum::Data>),
    ("inverse", peers::compare::<peers::jobs::inverse::Data>),
    ("sum", algorithms::numbers::sum),
    ("inclusive-scan", algorithms::numbers::scan),
    ("argmin", algorithms::numbers::argmin),
    ("compact", algorithms::numbers::compact),
    ("gather", algorithms::numbers::gather),
    ("scatter", algorithms::numbers::scatter),
    ("bins", algorithms::numbers::histogram),
    ("reduce", algorithms::operators::reduce),
    ("map-reduce", algorithms::operators::map_reduce),
    ("map-sum", algorithms::operators::map_reduce_floats),
    ("scan-by", algorithms::operators::scan),
    ("rows", algorithms::operators::rows),
    ("columns", algorithms::operators::columns),
    ("segments", algorithms::operators::segments),
    ("by-key", algorithms::operators::by_key),
    ("sort", algorithms::ordering::sort),
    ("sort-by-key", algorithms::ordering::sort_by_key),
    ("argsort", algorithms::ordering::argsort),
    ("sort-by", algorithms::ordering::sort_by),
    ("top-k", algorithms::ordering::top_k),
    ("matmul", algorithms::matmul::square),
    ("matmul-shapes", algorithms::matmul::shapes),
    ("fusion", algorithms::fusion::run),
    ("launch", runtime::launch::run),
    ("round-trip", runtime::transfer::round_trip),
    ("transfer", runtime::transfer::large_batch),
    ("pipeline", runtime::pipeline::throughput),
    ("stream-memory", runtime::pipeline::memory),
    ("batch-memory", runtime::batch_memory::run),
    ("first-call", runtime::first_call::run),
    ("estimate", runtime::estimate::run),
    ("wide-numbers", runtime::wide_numbers::run),
];

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let names: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    let Some(options) = Options::parse(std::env::args().skip(1), &names)? else {
        println!("{}", options::usage(&names));
        return Ok(());
    };
    let selected = BENCHMARKS.iter().filter(|(name, _)| options.selects(name));
    if options.list {
        selected.for_each(|(name, _)| println!("{name}"));
        return Ok(());
    }
    if cfg!(debug_assertions) {
        eprintln!("This is a debug build: it checks results, but its times mean nothing.");
    }
    if options.avx2 {
        twinkernel::__private::avoid_avx512();
    }
    let mut bench = Bench::new(&options)?;
    for &(name, benchmark) in selected {
        bench.report.start(name);
        benchmark(&mut bench).map_err(|error| format!("{name}: {error}"))?;
    }
    bench.report.finish();
    Ok(())
}
