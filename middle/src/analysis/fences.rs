//! Finds the barriers that must order buffer accesses too, which is far dearer than ordering
//! workgroup memory.

use crate::edit::contains;
use std::collections::HashSet;
use twinkernel_ir::{
    MemoryId, MemorySpace, Operation, Place, Program, Root, SiteId, Statement, walk,
};

/// The sites of the barriers that can be the first after an access to a writable buffer, in a
/// kernel that accesses one such buffer on both sides of some barrier. Only the entry may have
/// barriers.
pub fn buffer_fences(program: &Program) -> HashSet<SiteId> {
    let mut search = Search {
        program,
        accesses: Vec::new(),
        unfenced: false,
        touched: HashSet::new(),
        behind_barrier: HashSet::new(),
        straddles: false,
        fences: HashSet::new(),
    };
    for function in &program.functions {
        search.accesses.push(search.accessed_in(&function.body));
    }
    search.block(&program.entry().body);
    if search.straddles { search.fences } else { HashSet::new() }
}

struct Search<'a> {
    program: &'a Program,
    /// The writable buffers that each function reaches.
    accesses: Vec<HashSet<MemoryId>>,
    /// There may have been an access since the last fence.
    unfenced: bool,
    touched: HashSet<MemoryId>,
    behind_barrier: HashSet<MemoryId>,
    straddles: bool,
    fences: HashSet<SiteId>,
}

impl Search<'_> {
    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            let whole = std::slice::from_ref(statement);
            let accessed = self.accessed_in(whole);
            if !contains(whole, &|inner| barrier_site(inner).is_some()) {
                self.access(&accessed);
            } else if let Some(site) = barrier_site(statement) {
                self.behind_barrier.extend(&self.touched);
                if std::mem::take(&mut self.unfenced) {
                    self.fences.insert(site);
                }
            } else {
                // A loop is taken to mix its accesses and barriers in any order.
                let was_unfenced = self.unfenced;
                if !matches!(statement, Statement::If { .. } | Statement::Block { .. }) {
                    self.access(&accessed);
                    self.behind_barrier.extend(&self.touched);
                    self.access(&accessed);
                }
                let at_entry = self.unfenced;
                for inner in statement.blocks() {
                    self.unfenced = at_entry;
                    self.block(inner);
                }
                self.unfenced = was_unfenced || !accessed.is_empty();
            }
        }
    }

    fn access(&mut self, memories: &HashSet<MemoryId>) {
        self.unfenced |= !memories.is_empty();
        self.straddles |= !memories.is_disjoint(&self.behind_barrier);
        self.touched.extend(memories);
    }

    fn accessed_in(&self, block: &[Statement]) -> HashSet<MemoryId> {
        let mut found = HashSet::new();
        walk(block, &mut |statement| {
            let place = match statement {
                Statement::Store(place, _) => place,
                Statement::Let(_, operation) | Statement::Run(operation) => match operation {
                    Operation::Load(place) | Operation::Atomic(_, place) => place,
                    Operation::Call(callee, _) => {
                        return found.extend(&self.accesses[callee.index()]);
                    }
                    _ => return,
                },
                _ => return,
            };
            if let Place { root: Root::Element { memory, .. }, .. } = place
                && self.program.memories[memory.index()].space == MemorySpace::Writable
            {
                found.insert(*memory);
            }
        });
        found
    }
}

fn barrier_site(statement: &Statement) -> Option<SiteId> {
    match statement {
        Statement::Barrier(site) | Statement::Let(_, Operation::UniformLoad(_, site)) => {
            Some(*site)
        }
        _ => None,
    }
}
