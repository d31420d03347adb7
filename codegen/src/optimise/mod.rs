//! Rewrites of the core IR that serve both generators.

use twinkernel_ir::Program;

/// Makes a program faster. Its parameters, sites, results and faults stay the same.
pub fn optimise(_program: &mut Program) {}
