//! What each phase takes from earlier ones.

use super::phases::Phases;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use twinkernel_ir::{LocalId, Operand, Operation, Place, Root, Statement, ValueId, walk};
use twinkernel_middle::analysis::Scopes;

#[derive(Default)]
pub struct Needs<'a> {
    /// The values from other phases, with their definitions.
    pub values: BTreeMap<ValueId, &'a Statement>,
    /// The locals of cut blocks, and whether this phase stores to each.
    pub locals: BTreeMap<LocalId, bool>,
}

pub struct Liveness<'a> {
    pub needs: Vec<Needs<'a>>,
    /// What a strand keeps between phases.
    pub kept_values: BTreeSet<ValueId>,
    pub kept_locals: BTreeSet<LocalId>,
}

/// Whether a definition is as cheap to repeat as to keep, and tells the optimiser more.
pub fn is_repeated(definition: &Statement) -> bool {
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
        let mut liveness =
            Self { needs: Vec::new(), kept_values: BTreeSet::new(), kept_locals: BTreeSet::new() };
        for phase in &phases.list {
            let mut needs = Needs::default();
            let mut read = |operand: &Operand| {
                if let Operand::Value(id) = operand
                    && let Some(&definition) = definitions.get(id)
                {
                    needs.values.insert(*id, definition);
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
                        *needs.locals.entry(local).or_default() |=
                            matches!(inner, Statement::Store(..));
                    }
                });
            }
            for &statement in &phase.statements {
                if let Statement::Let(id, _) = statement {
                    definitions.insert(*id, statement);
                }
            }
            let kept = needs.values.iter().filter(|(_, definition)| !is_repeated(definition));
            liveness.kept_values.extend(kept.map(|(id, _)| id));
            // With one phase, a local's first zeros are those of its declaration.
            let is_stale = |local| phases.list.len() > 1 && scopes.may_be_stale(local);
            let kept =
                needs.locals.keys().filter(|&&local| !seen_locals.insert(local) || is_stale(local));
            liveness.kept_locals.extend(kept);
            liveness.needs.push(needs);
        }
        liveness
    }
}
