//! The library is parsed and inferred only as kernels use it, so these tests go through all of it.

use crate::library::index::{self, Form};
use crate::library::{LangItem, LangVariant, Marker, approximation};
use crate::link::{Bundle, ItemId};
use crate::lower::Session;
use crate::typeck::definitions::{Definitions, Syntax, TypeReader};
use crate::typeck::infer::infer;
use crate::typeck::solve::Solver;
use crate::typeck::ty::{Bound, DefId, Kind, Predicate, Ty, holds};

use std::collections::HashMap;
use std::rc::Rc;

/// The types that generic arguments are taken from at first. The results of members join them.
const SAMPLES: &str =
    "(u32, i32, u8, u16, u64, i8, i16, i64, usize, isize, u128, i128, f32, f64, bool, char, (),
    [u8], [u32], [[u32; 2]], [u32; 2], Option<u32>, Option<Option<u32>>, Option<&u32>,
    Option<&mut u32>, Option<(u32, u32)>, Result<u32, u32>, Option<Result<u32, u32>>,
    Result<Option<u32>, u32>, Result<Result<u32, u32>, u32>, Result<&u32, u32>,
    Range<u32>, Range<usize>, RangeInclusive<u32>, RangeInclusive<char>, &mut Range<u32>,
    SliceIter<u32>, ArrayItems<Option<u32>, 2>, ArrayItems<Result<u32, u32>, 2>,
    ArrayItems<Wrapping<u32>, 2>, Wrapping<u32>, AtomicU32, Option<()>, ArrayItems<f16, 2>,
    SliceIter<f16>, ArrayItems<Vec2, 2>, SliceIter<Vec2>, Flatten<ArrayItems<Range<u32>, 2>, Range<u32>>,
    ArrayItems<(), 2>, ArrayItems<((), ()), 2>, ArrayItems<Option<()>, 2>, ArrayItems<Result<(), u32>, 2>,
    SliceIter<Wrapping<u32>>, ((), ()), Result<(), u32>, ControlFlow<u32, u32>, Bound<u32>, Bound<&u32>,
    BuildHasherDefault<DefaultHasher>,
    &mut [u32], &[u32], &str, ArrayVec<u32, 2>, MatchIndices<char>, TextSplit<char>)";
/// How many lists of generic arguments a member is tried with in one round.
const MOST_TRIES: usize = 512;

fn definitions() -> Definitions {
    let bundle = Bundle { root: ItemId::of(0), entries: Vec::new() };
    Definitions::new(std::rc::Rc::new(bundle), Rc::new(Session::default()))
}

/// Every item and member.
fn load_all(definitions: &Definitions) -> Vec<DefId> {
    let mut all = Vec::new();
    for (position, item) in index::items().iter().enumerate() {
        let id = definitions.load(position).unwrap();
        let is_intrinsic = matches!(item.form, Form::Intrinsic);
        assert_eq!(definitions.get(id).intrinsic.is_some(), is_intrinsic, "`{}`", item.name);
        all.push(id);
        all.extend(item.members.iter().map(|(name, _)| definitions.member(id, name).unwrap()));
    }
    all
}

#[test]
fn the_library_has_each_language_item() {
    let definitions = definitions();
    for item in LangItem::ALL {
        assert_eq!(definitions.get(definitions.lang_item(*item)).lang_item, Some(*item));
    }
    for variant in LangVariant::ALL {
        assert!(definitions.get(definitions.lang_variant(variant).0).is_enum());
    }
}

/// A body is a template, which has types only for given generic arguments. So each is tried with
/// arguments that fit its bounds, until it has no problem.
#[test]
fn every_member_can_be_inferred() {
    let definitions = definitions();
    let all = load_all(&definitions);
    let mut reader = TypeReader::new(&definitions, definitions.lang_item(LangItem::Ordering));
    let mut samples = reader.read(&index::parse(SAMPLES)).parts().to_vec();
    let mut failures = HashMap::new();
    for id in &all {
        let definition = definitions.get(*id);
        if let Some(attribute) = Marker::Approximate.find(&definition.attributes) {
            assert!(approximation(attribute).is_some(), "`{}`", definition.name);
        }
        match definition.syntax {
            Syntax::Adt { .. } if definitions.generics(*id).parameters.is_empty() => {
                samples.push(definitions.type_of(*id));
            }
            Syntax::Function { body: Some(_), .. } | Syntax::Constant { value: Some(_), .. }
                if definition.intrinsic.is_none() =>
            {
                failures.insert(*id, "no arguments fit".to_owned());
            }
            _ => {}
        }
    }
    assert!(failures.len() > 1000, "only {} bodies", failures.len());
    let mut search = Search { definitions: &definitions, samples, failures };
    loop {
        let before = search.failures.len();
        all.iter().for_each(|id| search.try_samples(*id));
        if search.failures.len() == before {
            break;
        }
    }
    let describe = |id: &DefId| {
        let (definition, problem) = (definitions.get(*id), search.failures.get(id)?);
        let owner =
            definition.parent.map(|owner| definitions.describe(&definitions.type_of(owner)));
        Some(format!("\n`{}` of {owner:?}: {problem}", definition.name))
    };
    let report: String = all.iter().filter_map(describe).collect();
    assert!(report.is_empty(), "{report}");
    let problems = definitions.problems().into_iter().map(|it| it.into_error().to_string());
    assert_eq!(problems.collect::<Vec<_>>(), [""; 0]);
}

struct Search<'a> {
    definitions: &'a Definitions,
    samples: Vec<Ty>,
    /// The bodies that have not passed yet, each with its last problem.
    failures: HashMap<DefId, String>,
}

impl Search<'_> {
    fn try_samples(&mut self, id: DefId) {
        let count = self.definitions.generics(id).parameters.len();
        let owner = self.definitions.get(id).parent.map(|owner| self.definitions.type_of(owner));
        // A sample of the impl's own type has arguments that fit together, even with no bounds.
        let is_own = |ty: &&Ty| owner.as_ref().is_some_and(|own| own.kind() == ty.kind());
        let own: Vec<_> = self.samples.iter().filter(is_own).cloned().collect();
        for subject in own.iter().map(Some).chain([None]) {
            self.choose(id, subject, vec![Ty::leaf(Kind::Hole); count], &mut { MOST_TRIES });
        }
    }

    /// Fills the holes among `arguments` in each way that keeps the bounds, until one passes.
    fn choose(&mut self, id: DefId, subject: Option<&Ty>, arguments: Vec<Ty>, tries: &mut usize) {
        if *tries == 0 || !self.failures.contains_key(&id) {
            return;
        }
        let mut solver = Solver::new(self.definitions, Vec::new());
        let open: Vec<_> = arguments.iter().map(|ty| solver.normalize(ty)).collect();
        if !solver.is_possible(|solver| require_bounds(solver, id, subject, &open)) {
            return;
        }
        require_bounds(&mut solver, id, subject, &open);
        solver.solve();
        let open: Vec<_> = open.iter().map(|ty| solver.resolve(ty)).collect();
        // Closures come last, since the other arguments give their signatures.
        let holes = (0..open.len()).filter(|at| open[*at].holds(holds::VARIABLE));
        let Some(hole) = holes.min_by_key(|at| solver.required_signature(&open[*at]).is_some())
        else {
            *tries -= 1;
            return self.infer(id, &open);
        };
        let parameter = &self.definitions.generics(id).parameters[hole];
        let candidates = match solver.required_signature(&open[hole]) {
            Some((inputs, output)) => {
                vec![solver.resolve(&Ty::new(Kind::Closure, vec![inputs, output]))]
            }
            None if TypeReader::new(self.definitions, id)
                .constant_type(id, parameter)
                .is_some() =>
            {
                vec![Ty::leaf(Kind::Const(2))]
            }
            None => self.samples.clone(),
        };
        for candidate in candidates.into_iter().filter(|ty| !ty.holds(holds::VARIABLE)) {
            let mut arguments = arguments.clone();
            arguments[hole] = candidate;
            self.choose(id, subject, arguments, tries);
        }
    }

    fn infer(&mut self, id: DefId, arguments: &[Ty]) {
        let body = infer(self.definitions, id, Some(arguments));
        if let Some(problem) = body.problems.first() {
            self.failures.insert(id, problem.clone().into_error().to_string());
            return;
        }
        self.failures.remove(&id);
        let result = body.solved(&body.code.output);
        let is_new = !self.samples.iter().any(|sample| sample.kind() == result.kind());
        self.samples.extend(Some(result).filter(|_| is_new));
    }
}

/// Requires all that `id` and its impl or trait ask, and that an impl's `Self` is `subject`.
fn require_bounds(solver: &mut Solver, id: DefId, subject: Option<&Ty>, arguments: &[Ty]) -> bool {
    let definitions = solver.definitions;
    solver.require_predicates(id, arguments);
    let Some(owner) = definitions.get(id).parent else { return true };
    let inherited = arguments[..definitions.generics(id).inherited].to_vec();
    if let Syntax::Trait { .. } = definitions.get(owner).syntax {
        solver.require(&Predicate::Implements(Bound { of: owner, arguments: inherited }));
        return true;
    }
    solver.require_predicates(owner, &inherited);
    subject.is_none_or(|ty| solver.unify(&definitions.type_of(owner).substitute(&inherited), ty))
}
