//! What each phase takes from earlier ones.

use super::phases::Phases;
use super::scopes::Scopes;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use twinkernel_ir::{LocalId, Operand, Operation, Place, Root, Statement, ValueId, walk};

#[derive(Default)]
pub struct PhaseInputs<'a> {
    /// The values from other phases, with their definitions.
    pub values: BTreeMap<ValueId, &'a Statement>,
    /// The locals of cut blocks, and whether this phase stores to each.
    pub locals: BTreeMap<LocalId, bool>,
}

pub struct Liveness<'a> {
    /// For each phase.
    pub inputs: Vec<PhaseInputs<'a>>,
    /// What each thread saves between phases.
    pub saved_values: BTreeSet<ValueId>,
    pub saved_locals: BTreeSet<LocalId>,
}

/// Whether a definition is as cheap to repeat in each phase as to save. The target's compiler then
/// also knows more about it.
pub fn is_rematerialised(definition: &Statement) -> bool {
    matches!(
        definition,
        Statement::Let(_, Operation::Thread(_) | Operation::Len(_) | Operation::Zero)
            | Statement::Let(_, Operation::Load(Place { root: Root::Uniform(_), .. }))
    ) && {
        let mut has_operands = false;
        definition.operands(&mut |_| has_operands = true);
        !has_operands
    }
}

impl<'a> Liveness<'a> {
    pub fn of(phases: &Phases<'a>, scopes: &Scopes) -> Self {
        let cut_locals: BTreeSet<_> = phases.locals.iter().collect();
        let mut definitions = HashMap::new();
        let mut seen_locals = BTreeSet::new();
        let mut liveness = Self {
            inputs: Vec::new(),
            saved_values: BTreeSet::new(),
            saved_locals: BTreeSet::new(),
        };
        for phase in &phases.list {
            let mut inputs = PhaseInputs::default();
            let mut read = |operand: &Operand| {
                if let Operand::Value(id) = operand
                    && let Some(&definition) = definitions.get(id)
                {
                    inputs.values.insert(*id, definition);
                }
            };
            phase.condition.iter().for_each(|(condition, _)| read(condition));
            for &statement in &phase.statements {
                walk(std::slice::from_ref(statement), &mut |inner| {
                    inner.operands(&mut read);
                    if let Statement::Let(_, Operation::Load(place)) | Statement::Store(place, _) =
                        inner
                        && let Root::Local(local) = place.root
                        && cut_locals.contains(&local)
                    {
                        *inputs.locals.entry(local).or_default() |=
                            matches!(inner, Statement::Store(..));
                    }
                });
            }
            for &statement in &phase.statements {
                if let Statement::Let(id, _) = statement {
                    definitions.insert(*id, statement);
                }
            }
            let saved =
                inputs.values.iter().filter(|(_, definition)| !is_rematerialised(definition));
            liveness.saved_values.extend(saved.map(|(id, _)| id));
            // A local is saved if a second phase uses it, or if one phase may read what it left the
            // last time. With only one phase, its first zeros are those of its declaration.
            let is_stale = |local| phases.list.len() > 1 && scopes.may_be_stale(local);
            let saved = inputs
                .locals
                .keys()
                .filter(|&&local| !seen_locals.insert(local) || is_stale(local));
            liveness.saved_locals.extend(saved);
            liveness.inputs.push(inputs);
        }
        liveness
    }
}
