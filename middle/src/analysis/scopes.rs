//! The smallest block that each local could be declared in.

use std::collections::HashMap;
use twinkernel_ir::{Function, Label, LocalId, Operation, Place, Root, Statement};

/// Where the locals of one function live.
///
/// Starting a local afresh as zeros whenever its block is entered changes no result. Blocks are
/// known by their address, so the function must not move its statements meanwhile.
#[derive(Debug, Default)]
pub struct Scopes {
    declared: HashMap<*const Statement, Vec<LocalId>>,
    carries: Vec<bool>,
    /// Positions count statements in the order in which they are written.
    last_load: Vec<u32>,
    label_end: HashMap<Label, u32>,
}

impl Scopes {
    pub fn of(function: &Function) -> Self {
        let count = function.locals.len();
        let mut survey = Survey {
            scopes: Self { last_load: vec![0; count], ..Self::default() },
            blocks: Vec::new(),
            home: vec![None; count],
            assigned: vec![false; count],
            carries: vec![false; count],
            trail: Vec::new(),
            breaks: Vec::new(),
            position: 0,
        };
        survey.block(&function.body, None, false);
        let Survey { mut scopes, blocks, home, carries, .. } = survey;
        for (index, home) in home.into_iter().enumerate() {
            let Some(home) = home else { continue };
            let home = if carries[index] { blocks[home].outside_loops } else { home };
            scopes.declared.entry(blocks[home].address).or_default().push(LocalId::new(index));
        }
        Self { carries, ..scopes }
    }

    /// The locals that live in this block. A local that nothing uses lives nowhere.
    pub fn declared_in(&self, block: &[Statement]) -> &[LocalId] {
        self.declared.get(&block.as_ptr()).map_or(&[], Vec::as_slice)
    }

    /// Whether a load may see the first zeros, or what an earlier round of a loop left.
    pub fn may_be_stale(&self, local: LocalId) -> bool {
        self.carries[local.index()]
    }

    /// Whether a load of the local is written after the end of a block or a loop.
    pub fn is_loaded_after(&self, local: LocalId, label: Label) -> bool {
        self.last_load[local.index()] > self.label_end[&label]
    }
}

struct BlockNode {
    address: *const Statement,
    parent: usize,
    /// The nearest block, this one included, that no loop repeats.
    outside_loops: usize,
    is_open: bool,
}

struct Survey {
    scopes: Scopes,
    blocks: Vec<BlockNode>,
    /// The innermost block around all uses so far.
    home: Vec<Option<usize>>,
    /// Whether every path to here stores the whole local.
    assigned: Vec<bool>,
    /// Whether a load may see what an earlier round of a loop left.
    carries: Vec<bool>,
    /// The locals that are `assigned`, in the order in which they became so.
    trail: Vec<LocalId>,
    /// For each open label: its start in the trail, and what every way out has assigned since.
    breaks: Vec<(Label, usize, Option<Vec<LocalId>>)>,
    position: u32,
}

impl Survey {
    /// Gives whether the end of the block can be reached.
    fn block(&mut self, block: &[Statement], parent: Option<usize>, repeats: bool) -> bool {
        let this = self.blocks.len();
        let outside_loops = match parent {
            Some(parent) if repeats || self.blocks[parent].outside_loops != parent => {
                self.blocks[parent].outside_loops
            }
            _ => this,
        };
        let parent = parent.unwrap_or(this);
        self.blocks.push(BlockNode {
            address: block.as_ptr(),
            parent,
            outside_loops,
            is_open: true,
        });
        let mut reaches_end = true;
        for statement in block {
            reaches_end &= self.statement(statement, this);
        }
        self.blocks[this].is_open = false;
        reaches_end
    }

    fn statement(&mut self, statement: &Statement, block: usize) -> bool {
        self.position += 1;
        let start = self.trail.len();
        match statement {
            Statement::Let(_, Operation::Load(Place { root: Root::Local(local), .. })) => {
                self.touch(*local, block);
                self.scopes.last_load[local.index()] = self.position;
                self.carries[local.index()] |= !self.assigned[local.index()];
            }
            Statement::Store(Place { root: Root::Local(local), steps }, _) => {
                self.touch(*local, block);
                if steps.is_empty() {
                    self.assign(*local);
                }
            }
            Statement::If { then, otherwise, .. } => {
                let mut common = None;
                for branch in [then, otherwise] {
                    if self.block(branch, Some(block), false) {
                        common = Some(self.meet(common, start));
                    }
                    self.rewind(start);
                }
                return self.resume(common);
            }
            Statement::Block { label, body }
            | Statement::Loop { label, body, .. }
            | Statement::For { label, body, .. } => {
                let repeats = !matches!(statement, Statement::Block { .. });
                let may_skip = matches!(statement, Statement::For { .. });
                self.breaks.push((*label, start, may_skip.then(Vec::new)));
                let falls_out = self.block(body, Some(block), repeats) && !repeats;
                let mut common = self.breaks.pop().and_then(|(_, _, common)| common);
                if falls_out {
                    common = Some(self.meet(common, start));
                }
                self.rewind(start);
                self.scopes.label_end.insert(*label, self.position);
                return self.resume(common);
            }
            Statement::Break(target) => {
                if let Some(at) = self.breaks.iter().rposition(|(label, ..)| label == target) {
                    let common = self.breaks[at].2.take();
                    self.breaks[at].2 = Some(self.meet(common, self.breaks[at].1));
                }
                return false;
            }
            Statement::Continue(_) | Statement::Return(_) => return false,
            Statement::Check { condition, .. } => return *condition != false.into(),
            _ => {}
        }
        true
    }

    fn touch(&mut self, local: LocalId, block: usize) {
        // The open blocks are exactly those around this use.
        let mut home = self.home[local.index()].unwrap_or(block);
        while !self.blocks[home].is_open {
            home = self.blocks[home].parent;
        }
        self.home[local.index()] = Some(home);
    }

    fn assign(&mut self, local: LocalId) {
        if !std::mem::replace(&mut self.assigned[local.index()], true) {
            self.trail.push(local);
        }
    }

    /// What both the earlier ways out and the path to here have assigned since `start`.
    fn meet(&self, earlier: Option<Vec<LocalId>>, start: usize) -> Vec<LocalId> {
        let Some(mut earlier) = earlier else { return self.trail[start..].to_vec() };
        earlier.retain(|local| self.assigned[local.index()]);
        earlier
    }

    fn rewind(&mut self, start: usize) {
        for local in self.trail.drain(start..) {
            self.assigned[local.index()] = false;
        }
    }

    fn resume(&mut self, common: Option<Vec<LocalId>>) -> bool {
        let Some(common) = common else { return false };
        common.into_iter().for_each(|local| self.assign(local));
        true
    }
}
