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
use crate::edit::{label_of, walk_blocks_mut};
use std::collections::{BTreeMap, BTreeSet};
use twinkernel_ir::{Block, Function, Label, Place, Scalar, Statement};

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

/// The flags of a region, all of which start clear.
#[derive(Default)]
struct Flags {
    /// For each target, that of the threads which are on their way there.
    pending: BTreeMap<Target, Place>,
    /// For each dissolved branch or block, that of the threads which are running it.
    inside: Vec<Place>,
}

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
        let (running, mut flags) = (b.variable(true.into()), Flags::default());
        let segments = b.nested(|b| self.sequence(b, block, nesting, &running, &mut flags));
        flags.pending.values().chain(&flags.inside).for_each(|flag| b.store(flag, false.into()));
        b.extend(segments);

        if self.labels.is_empty() {
            return self.jump(b, Target::Return);
        }
        // The furthest goes first, since the threads that take a nearer one are soon back.
        exits.sort_by_key(|to| (self.labels.iter().position(|l| Some(*l) == to.label()), *to));
        exits.dedup();
        for target in exits {
            let is_pending = b.load(&flags.pending[&target], Scalar::Bool.into());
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
        flags: &mut Flags,
    ) {
        let mut segment = Segment::default();
        for (mut statement, Nesting { levels, exits, mut blocks }) in block.into_iter().zip(nesting)
        {
            let is_deep = levels > self.segment_levels;
            if is_deep && matches!(statement, Statement::If { .. } | Statement::Block { .. }) {
                let open_labels = self.labels.len();
                self.labels.extend(label_of(&statement));
                let parts = dissolve(b, statement, &mut segment.body);
                self.flush(b, std::mem::take(&mut segment), running, flags);
                for ((inside, body), nesting) in parts.into_iter().zip(blocks) {
                    self.sequence(b, body, nesting, &inside, flags);
                    flags.inside.push(inside);
                }
                self.labels.truncate(open_labels);
                for target in &exits {
                    let has_left = b.load(&flags.pending[target], Scalar::Bool.into());
                    b.when(has_left, |b| b.store(running, false.into()));
                }
                continue;
            }
            if segment.levels + levels > self.segment_levels {
                self.flush(b, std::mem::take(&mut segment), running, flags);
            }
            if let Statement::Loop { label, body, .. } | Statement::For { label, body, .. } =
                &mut statement
                && is_deep
            {
                self.labels.push(*label);
                *body = b.nested(|b| self.region(b, std::mem::take(body), blocks.remove(0)));
                self.labels.pop();
            }
            segment.levels += exits.len() as u32;
            segment.exits.extend(exits);
            segment.body.push(statement);
        }
        self.flush(b, segment, running, flags);
    }

    fn flush(&self, b: &mut Builder, segment: Segment, running: &Place, flags: &mut Flags) {
        let pending = &mut flags.pending;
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

/// The blocks of a branch or a labelled block, each with a flag that the `segment` now ends by
/// setting. Set outside it, each flag would use the last one twice, and Mesa 22 takes a time that
/// doubles with each link of such a chain.
fn dissolve(b: &mut Builder, statement: Statement, segment: &mut Block) -> Vec<(Place, Block)> {
    let mut parts = Vec::new();
    let setting = b.nested(|b| match statement {
        Statement::If { condition, then, otherwise, .. } => {
            let fails = b.not(condition);
            parts = vec![(b.variable(condition), then), (b.variable(fails), otherwise)];
        }
        Statement::Block { body, .. } => parts = vec![(b.variable(true.into()), body)],
        _ => unreachable!("only branches and blocks are dissolved"),
    });
    segment.extend(setting);
    parts
}
