//! The runtime has the whole middle end, and none of the front end.
//!
//! `.ci/run` also builds this with the default features alone, where the second test holds for
//! the very program that runs the first.

use std::process::Command;
use twinkernel::prelude::*;
use twinkernel::{Arguments, KernelLanguage, KernelSource};
use twinkernel_ir::shader::LaunchWord;
use twinkernel_middle::passes::Pipeline;
use twinkernel_middle::wgsl::{self, Dialect};

#[gpu_kernel]
fn digit_sum(mut number: u32) -> u32 {
    let mut sum = 0;
    while number > 0 {
        sum += number % 10;
        number /= 10;
    }
    sum
}

#[test]
fn wgsl_that_is_made_from_the_embedded_ir_runs() -> twinkernel::Result<()> {
    let embedded = twinkernel::__private::program::<DigitSum>().unwrap();
    let optimised = Pipeline::new(embedded.clone()).optimise().unwrap();
    let (text, interface) = wgsl::compile(&optimised, Dialect::embedded(&optimised)).unwrap();
    assert_eq!(text, DigitSum::source().source_code());

    let numbers = [0, 7, 1999, u32::MAX];
    let launch = interface.launch.iter().map(|word| match word {
        LaunchWord::Len(_) => numbers.len() as u32,
        _ => 0,
    });
    let context = ComputeContext::gpu()?;
    let (launch, items) = (context.upload(&Vec::from_iter(launch))?, context.upload(&numbers)?);
    let mut faults = context.zeros::<u32>(interface.stops.len())?;
    let mut sums = context.zeros::<u32>(numbers.len())?;
    let arguments = Arguments::new()
        .buffer("launch", &launch)
        .buffer_mut("faults", &mut faults)
        .buffer("number", &items)
        .buffer_mut("output", &mut sums);
    let source = KernelSource::new("digit_sum", text, KernelLanguage::Wgsl);
    context.compile(&source).wait()?.launch(numbers.len(), arguments)?;
    assert_eq!(sums.read().wait()?, numbers.map(digit_sum));
    Ok(())
}

#[test]
fn a_program_links_the_middle_end_and_no_syn() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--offline", "-p", "twinkernel", "-e", "normal,no-proc-macro"]);
    let output = tree.args(["--prefix", "none"]).output().unwrap();
    let linked = String::from_utf8(output.stdout).unwrap();
    let has = |name: &str| linked.lines().any(|line| line.split(' ').next() == Some(name));
    assert!(has("twinkernel-middle"), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(!has("syn") && !has("twinkernel-codegen"), "{linked}");
}
