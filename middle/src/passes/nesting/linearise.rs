//! Turns deep control flow into a flat list of shallow segments, each behind a flag.
//!
//! A branch or a block that is too deep is dissolved, and gets a flag that says whether the thread
//! is running it. A jump out of a segment clears that flag, and sets one for its target:
//!
//! ```text
//! if a { return 1 }        running = true
//! if b { return 2 }        if running { 'segment: { if a { result = 1; running = false; break } } }
//! return 3                 if running { 'segment: { if b { result = 2; running = false; break } } }
//!                          if running { result = 3 }
//!                          return result
//! ```
//!
//! Loops stay, and each body is a region of its own.

use super::depth::{Depths, Nesting, Target, levels};
use crate::builder::Builder;
use crate::edit::walk_blocks_mut;
use std::collections::{BTreeMap, BTreeSet};
use twinkernel_ir::{BinaryOp, Block, Function, Label, Operand, Place, Scalar, Statement};

/// It leaves values in use outside their blocks, for `spill` to mend.
pub fn linearise(function: &mut Function, depths: &Depths, segment_levels: u32) {
    let nesting = depths.of_block(&function.body);
    if levels(&nesting) <= segment_levels {
        return;
    }
    Builder::rewrite(function, |b, body| {
        let result = b.function.result.clone().map(|ty| b.local(ty));
        let mut pass = Linearise { segment_levels, result, labels: Vec::new() };
        pass.region(b, body, nesting);
    });
}

struct Linearise {
    segment_levels: u32,
    /// What the function will return.
    result: Option<Place>,
    /// The blocks and loops around this point, outermost first.
    labels: Vec<Label>,
}

/// For each target, the flag of the threads that are on their way there.
type Pending = BTreeMap<Target, Place>;

/// Statements that stay together.
#[derive(Default)]
struct Segment {
    body: Block,
    exits: BTreeSet<Target>,
    /// How deep the jumps so far put the next statement.
    levels: u32,
}

impl Linearise {
    /// Rewrites the body of the function or of a loop, and ends it with the jumps that leave it.
    fn region(&mut self, b: &mut Builder, block: Block, nesting: Vec<Nesting>) {
        let mut exits: Vec<_> = nesting.iter().flat_map(|inner| &inner.exits).copied().collect();
        let (running, mut pending) = (b.variable(true.into()), Pending::new());
        let segments = b.nested(|b| self.sequence(b, block, nesting, &running, &mut pending));
        pending.values().for_each(|flag| b.store(flag, false.into()));
        b.extend(segments);

        if self.labels.is_empty() {
            return self.jump(b, Target::Return);
        }
        // The furthest goes first, since the threads that take a nearer one are soon back.
        exits.sort_by_key(|to| (self.labels.iter().position(|l| Some(*l) == to.label()), *to));
        exits.dedup();
        for target in exits {
            let is_pending = b.load(&pending[&target], Scalar::Bool.into());
            b.when(is_pending, |b| self.jump(b, target));
        }
    }

    fn jump(&self, b: &mut Builder, target: Target) {
        let jump = match target {
            Target::Break(label) => Statement::Break(label),
            Target::Continue(label) => Statement::Continue(label),
            Target::Return => {
                let result = self.result.as_ref().zip(b.function.result.clone());
                Statement::Return(result.map(|(place, ty)| b.load(place, ty)))
            }
        };
        b.push(jump);
    }

    fn sequence(
        &mut self,
        b: &mut Builder,
        block: Block,
        nesting: Vec<Nesting>,
        running: &Place,
        pending: &mut Pending,
    ) {
        let mut segment = Segment::default();
        for (mut statement, Nesting { levels, exits, mut blocks }) in block.into_iter().zip(nesting)
        {
            if segment.levels + levels > self.segment_levels {
                self.flush(b, std::mem::take(&mut segment), running, pending);
            }
            match &mut statement {
                _ if levels <= self.segment_levels => {}
                Statement::If { .. } | Statement::Block { .. } => {
                    self.dissolve(b, statement, blocks, running, pending);
                    for target in &exits {
                        let has_left = b.load(&pending[target], Scalar::Bool.into());
                        let stays = b.not(has_left);
                        let still_running = both(b, running, stays);
                        b.store(running, still_running);
                    }
                    continue;
                }
                Statement::Loop { label, body, .. } | Statement::For { label, body, .. } => {
                    self.labels.push(*label);
                    *body = b.nested(|b| self.region(b, std::mem::take(body), blocks.remove(0)));
                    self.labels.pop();
                }
                _ => {}
            }
            segment.levels += exits.len() as u32;
            segment.exits.extend(exits);
            segment.body.push(statement);
        }
        self.flush(b, segment, running, pending);
    }

    /// Puts the insides of a branch or a block in line.
    fn dissolve(
        &mut self,
        b: &mut Builder,
        statement: Statement,
        nesting: Vec<Vec<Nesting>>,
        running: &Place,
        pending: &mut Pending,
    ) {
        let open_labels = self.labels.len();
        let parts = match statement {
            Statement::If { condition, then, otherwise, .. } => {
                vec![(condition, then), (b.not(condition), otherwise)]
            }
            Statement::Block { label, body } => {
                self.labels.push(label);
                vec![(true.into(), body)]
            }
            _ => unreachable!("only branches and blocks are dissolved"),
        };
        for ((condition, body), nesting) in parts.into_iter().zip(nesting) {
            if !body.is_empty() {
                let enters = both(b, running, condition);
                let inside = b.variable(enters);
                self.sequence(b, body, nesting, &inside, pending);
            }
        }
        self.labels.truncate(open_labels);
    }

    fn flush(&self, b: &mut Builder, segment: Segment, running: &Place, pending: &mut Pending) {
        let Segment { mut body, exits, .. } = segment;
        if body.is_empty() {
            return;
        }
        if !exits.is_empty() {
            for target in &exits {
                pending.entry(*target).or_insert_with(|| b.local(Scalar::Bool.into()));
            }
            let label = b.label();
            walk_blocks_mut(&mut body, &mut |block| {
                let Some(target) =
                    block.last().and_then(Target::of).filter(|to| exits.contains(to))
                else {
                    return;
                };
                if let Some(Statement::Return(Some(value))) = block.pop() {
                    block.extend(self.result.clone().map(|place| Statement::Store(place, value)));
                }
                block.push(Statement::Store(pending[&target].clone(), true.into()));
                block.push(Statement::Store(running.clone(), false.into()));
                block.push(Statement::Break(label));
            });
            body = vec![Statement::Block { label, body }];
        }
        let is_running = b.load(running, Scalar::Bool.into());
        b.when(is_running, |b| b.extend(body));
    }
}

fn both(b: &mut Builder, flag: &Place, condition: Operand) -> Operand {
    let is_set = b.load(flag, Scalar::Bool.into());
    b.binary(BinaryOp::And, is_set, condition)
}
