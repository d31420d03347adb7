//! What happens after a check fails.
//!
//! `watch` serves every target. A CPU needs no more: it stops a thread at its check, and leaves it
//! out of what follows. A GPU's thread can only return, so `record` turns checks into returns, and
//! `survive` keeps a thread in step where the others will wait for it.

mod announce;
mod hush;
mod record;
mod survive;
mod watch;

pub use record::Faults;
pub use watch::watch_loops;

use crate::analysis::{Effects, Uniformity};
use crate::builder::Builder;
use record::{Exit, Recorder};
use twinkernel_ir::Program;

/// Replaces every `Check`, `Abandon` and `GroupFaulted`. `None` if there is none.
pub fn record_faults(program: &mut Program) -> Option<Faults> {
    let effects = Effects::of_functions(program);
    let entry = effects[program.entry_id().index()];
    if !entry.faults {
        return None;
    }
    let mut recorder = Recorder::new(program, &effects);
    let uniformity = entry.synchronises.then(|| Uniformity::without_calls(program));
    let returning = program.functions.len() - usize::from(uniformity.is_some());
    for (function, effects) in program.functions[..returning].iter_mut().zip(&effects) {
        if effects.faults {
            Builder::rewrite(function, |b, body| recorder.block(b, body, Exit::Return));
        }
    }
    if let Some(uniformity) = uniformity {
        survive::survive(program, &effects, &uniformity, &mut recorder);
    }
    Some(recorder.finish())
}
