//! Keeps each large array in one place.
//!
//! A driver spells out a load, a store or a call of a whole array scalar by scalar, and then takes
//! minutes over it. Afterwards each large variable is a private one, which a printer can put where
//! it likes, and no parameter or result is large. A large value is a `Load` or a `Zero` that only
//! the next statement uses, to store it. A printer makes a loop of that pair.

mod coalesce;
mod homes;
mod lifetimes;
mod rewrite;
mod timeline;

use twinkernel_ir::{Initial, KernelForm, Program, Type};

/// Up to this many scalars may well stay in registers, as the tile of a matrix product does.
pub const MOST_SMALL_SCALARS: u32 = 128;

pub fn is_large(ty: &Type) -> bool {
    ty.scalar_count() > MOST_SMALL_SCALARS
}

pub fn pin_large_values(program: &mut Program) {
    let mut homes = Vec::new();
    for index in 0..program.functions.len() {
        let mut function = std::mem::take(&mut program.functions[index]);
        let mut types = function.values.iter().chain(&function.locals).chain(&function.result);
        let has_large = types.any(is_large);
        if has_large {
            coalesce::coalesce_locals(&mut function);
        }
        let own = homes::Homes::choose(&mut program.privates, &function);
        if has_large {
            rewrite::rewrite(program, &mut function, &own, &homes);
        }
        homes.push(own);
        program.functions[index] = function;
    }
    if let (KernelForm::Map { .. }, Some(entry)) = (&program.form, homes.last()) {
        for (item, home) in (0..).zip(&entry.parameters) {
            home.inspect(|home| program.privates[home.index()].initial = Initial::Item(item));
        }
        entry.result.inspect(|home| program.privates[home.index()].is_output = true);
    }
}
