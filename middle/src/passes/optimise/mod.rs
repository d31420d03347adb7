//! Rewrites that make a program faster on every target, mainly by removing checks.

mod affine;
mod bounded;
mod context;
mod counted;
mod dead;
mod facts;
mod fold;
mod jumps;
mod lift;
mod narrow;
mod range;
mod select;
mod simplify;
mod workgroup;

pub use context::Context;
pub use counted::count_loops;
pub use dead::{needed_values, remove_dead_code, remove_uncalled_functions};
pub use jumps::remove_jumps;
pub use lift::lift_checks;
pub use narrow::{narrow_bounds, narrow_integers};
pub use select::{form_selects, is_cheap};
pub use simplify::simplify;
