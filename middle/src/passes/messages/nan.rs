//! The NaN check, and the removal of the `Computed` statements that only it needs.

use crate::analysis::reliant_sites;
use crate::builder::Builder;
use crate::edit::walk_blocks_mut;
use std::collections::HashMap;
use twinkernel_ir::format::{Piece, Source, Style};
use twinkernel_ir::{
    BinaryOp, Comparison, Computation, KernelForm, Operand, Program, Site, SiteId, Statement,
};

const MESSAGE: &str = "an operation made a NaN";

/// Adds a check after each operation that could make a NaN from no NaN. It comes before all other
/// passes, and adds sites. Gives whether there was any such operation.
pub fn trap_nans(program: &mut Program) -> bool {
    let (sites, mut added) = (&mut program.sites, HashMap::new());
    for function in &mut program.functions {
        Builder::rewrite(function, |b, body| {
            b.expand(body, &mut |b, statement| {
                let Statement::Computed { result, by, operands, site } = statement else {
                    return b.push(statement);
                };
                let mut condition = b.compare(Comparison::Equal, result, result);
                for &operand in &operands {
                    if b.scalar_of(operand).is_float() {
                        let was_nan = b.compare(Comparison::NotEqual, operand, operand);
                        condition = b.binary(BinaryOp::Or, condition, was_nan);
                    }
                }
                let (message, details) = (MESSAGE.to_owned(), details(b, &by, &operands));
                let site = Site { message, details, ..sites[site.index()].clone() };
                let site = *added.entry(site).or_insert_with_key(|site| {
                    sites.push(site.clone());
                    SiteId::new(sites.len() - 1)
                });
                b.push(Statement::Check { condition, site, values: operands });
            });
        });
    }
    if let KernelForm::Grid { .. } = program.form {
        program.reliant_sites = reliant_sites(program);
    }
    !added.is_empty()
}

/// As in `inf - inf` or `powf(-1.0, 0.5)`.
fn details(b: &Builder, by: &Computation, operands: &[Operand]) -> Vec<Piece> {
    let [start, between, end] = match by {
        Computation::Operator(_) => [String::new(), format!(" {} ", by.name()), String::new()],
        Computation::Method(name) => [format!("{name}("), ", ".into(), ")".into()],
    };
    let mut pieces = Vec::from(Piece::text(format!("{MESSAGE}: {start}")));
    for (position, operand) in operands.iter().enumerate() {
        pieces.push(Piece::scalar(Source::Recorded(b.scalar_of(*operand)), Style::Debug));
        pieces.extend(Piece::text(if position + 1 < operands.len() { &between } else { &end }));
    }
    pieces
}

/// Leaves the code that lowering would have written without them.
pub fn remove_provenance(program: &mut Program) {
    for function in &mut program.functions {
        walk_blocks_mut(&mut function.body, &mut |block| {
            block.retain(|statement| match statement {
                Statement::Computed { .. } => false,
                Statement::If { .. } => !statement.blocks().all(Vec::is_empty),
                _ => true,
            });
        });
    }
}
