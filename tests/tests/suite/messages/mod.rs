//! What kernels say: printing, the details of faults, the NaN check and `TWINKERNEL_DEBUG`.

mod details;
mod environment;
mod formats;
mod nan;
mod printing;
mod reports;

use twinkernel::ComputeContext;
use twinkernel_tests::{Backend, is_child, run_child};

const START: &str = "<<<";
const END: &str = ">>>";

/// What was written to standard output and to standard error.
type Printed = [String; 2];

/// What `plain` prints, and then `kernel` on each backend. `None` in the process that runs them.
fn printed(
    backends: &[Backend],
    plain: impl FnOnce(),
    kernel: impl Fn(&ComputeContext),
) -> Option<(Printed, Vec<(Backend, Printed)>)> {
    let backends = backends.iter().copied().filter(|backend| backend.is_selected());
    if is_child() {
        marked(plain);
        backends.map(Backend::context).for_each(|context| marked(|| kernel(&context)));
        return None;
    }
    let output = run_child(|child| child);
    // The child's test runner writes this among the kernel's lines if a driver compiles slowly.
    let name = std::thread::current().name().unwrap().to_owned();
    let notice = format!("test {name} has been running for over 60 seconds\n");
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| {
        let text = String::from_utf8(bytes).unwrap().replace(&notice, "");
        Vec::from_iter(
            text.split(START).skip(1).map(|rest| rest.rsplit_once(END).unwrap().0.to_owned()),
        )
    });
    let mut sections = out.into_iter().zip(errors).map(Printed::from);
    Some((
        sections.next().unwrap(),
        backends.map(|backend| (backend, sections.next().unwrap())).collect(),
    ))
}

fn marked(work: impl FnOnce()) {
    let mark = |text| {
        print!("{text}");
        eprint!("{text}");
    };
    mark(START);
    work();
    mark(END);
}

#[track_caller]
fn assert_prints_alike(plain: impl FnOnce(), kernel: impl Fn(&ComputeContext)) {
    let Some((expected, all)) = printed(Backend::WITH_OPTIMISED, plain, kernel) else { return };
    assert_ne!(expected, Printed::default());
    for (backend, actual) in all {
        for (expected, actual) in expected.iter().zip(&actual) {
            for (line, (expected, actual)) in expected.lines().zip(actual.lines()).enumerate() {
                assert_eq!(expected, actual, "line {line} on {backend:?}");
            }
            assert_eq!(expected.len(), actual.len(), "on {backend:?}");
        }
    }
}
