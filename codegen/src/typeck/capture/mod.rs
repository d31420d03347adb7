//! Finds what each closure captures, with the effect of rustc's rules.
//!
//! As in rustc, a closure captures the smallest places that it uses, and follows the references on
//! the way to them when it is made. A `move` closure copies each place as far as its first `*`.
//!
//! Any other closure borrows a place unless it moves it, and that depends on `Copy`, whose impls a
//! macro may not see. But the borrow checker leaves few programs that could tell. If the closure
//! does not change the place, nobody can while it is borrowed, so a copy always serves. If it does,
//! and is not plainly `Copy`, the next use of the place outside the closure shows what rustc chose.

mod uses;

use crate::library::LangItem;
use crate::link::derives;
use crate::problem::Problem;
use crate::typeck::definitions::Definitions;
use crate::typeck::ty::{Kind, Mutability, Ty, holds};
use crate::typeck::typed::{Body, Capture, CaptureKind, Projection, VariableId};
use uses::{Access, ClosureSite, Place, Use, Uses};

/// The captures of each closure in `body`.
pub(super) fn analyse(
    definitions: &Definitions,
    body: &Body,
    is_library: bool,
) -> Result<Vec<Vec<Capture>>, Problem> {
    let mut uses = Uses::of(definitions, body);
    uses.closures.sort_by_key(|site| site.closure.index);
    if is_library {
        // The library has no borrow check, so its closures share whole variables.
        for used in uses.all.iter_mut().filter(|used| used.access != Access::Declare) {
            used.place.path.clear();
            used.access = Access::Borrow;
        }
    }
    let mut declared = vec![0; body.variables.len()];
    for (time, used) in
        uses.all.iter().enumerate().filter(|(_, used)| used.access == Access::Declare)
    {
        declared[used.place.variable.0 as usize] = time;
    }
    let analysis = Analysis { definitions, body, uses, declared };
    analysis.uses.closures.iter().map(|site| analysis.captures(site)).collect()
}

struct Analysis<'b> {
    definitions: &'b Definitions,
    body: &'b Body,
    uses: Uses<'b>,
    /// For each variable, the position of its declaration among the uses.
    declared: Vec<usize>,
}

/// A `move` closure takes a reference, and not what is behind it.
fn cut_at_deref(place: &mut Place) -> bool {
    let first = place.path.iter().position(|step| *step == Projection::Deref);
    first.inspect(|first| place.path.truncate(*first)).is_some()
}

impl Analysis<'_> {
    fn is_declared_before(&self, variable: VariableId, time: usize) -> bool {
        self.declared[variable.0 as usize] < time
    }

    /// The use at `time`, as it looks from `site`. All that another `move` closure does to a
    /// variable is to take it.
    fn use_at(&self, time: usize, site: &ClosureSite) -> Use {
        let mut used = self.uses.all[time].clone();
        let takes_it = |other: &ClosureSite| {
            // An outer closure has the higher index.
            let is_around = other.closure.index >= site.closure.index
                && other.uses.start <= site.uses.start
                && site.uses.end <= other.uses.end;
            other.closure.is_move
                && !is_around
                && other.uses.contains(&time)
                && self.is_declared_before(used.place.variable, other.uses.start)
        };
        if used.access != Access::Mention && self.uses.closures.iter().any(takes_it) {
            cut_at_deref(&mut used.place);
            used.access = Access::Consume;
        }
        used
    }

    fn captures(&self, site: &ClosureSite) -> Result<Vec<Capture>, Problem> {
        let is_outer = |time: &usize| {
            self.is_declared_before(self.uses.all[*time].place.variable, site.uses.start)
        };
        let (mentions, mut uses): (Vec<_>, Vec<_>) = (site.uses.clone().filter(is_outer))
            .map(|time| self.use_at(time, site))
            .partition(|used| used.access == Access::Mention);
        for used in uses.iter_mut().filter(|_| site.closure.is_move) {
            if cut_at_deref(&mut used.place) {
                used.access = Access::Consume;
            }
        }
        let mut places: Vec<&Place> = Vec::new();
        for Use { place, .. } in &uses {
            if !places.iter().any(|known| known.contains(place)) {
                places.retain(|known| !place.contains(known));
                places.push(place);
            }
        }
        let capture = |place: &Place, kind| Capture {
            variable: place.variable,
            path: place.path.clone(),
            kind,
        };
        let mut captures = Vec::new();
        for place in &places {
            captures.push(capture(place, self.kind(site, place, &uses)?));
        }
        // rustc captures nothing for a `_`, but lowering needs a location to match it against.
        // Inner places go first, since they also make a way through those around them.
        let mut mentioned: Vec<_> = mentions.iter().map(|used| &used.place).collect();
        mentioned.sort_by_key(|place| std::cmp::Reverse(place.path.len()));
        for place in mentioned {
            if !places.iter().any(|known| known.contains(place) || place.contains(known)) {
                places.push(place);
                captures.push(capture(place, CaptureKind::Borrowed));
            }
        }
        Ok(captures)
    }

    fn kind(
        &self,
        site: &ClosureSite,
        place: &Place,
        uses: &[Use],
    ) -> Result<CaptureKind, Problem> {
        // What happens behind a reference does not happen to the variable that holds it.
        let has = |access| {
            uses.iter().any(|used| {
                used.access == access
                    && place.contains(&used.place)
                    && !used.place.path.contains(&Projection::Deref)
            })
        };
        let is_changed = has(Access::Mutate) || has(Access::Assign);
        let owned = if is_changed { CaptureKind::State } else { CaptureKind::Copied };
        let may_move = has(Access::Consume) || has(Access::Call);
        // A closure that is called has its state inside it, where a call may change it.
        let is_mutable = self.body.variables[place.variable.0 as usize].0 == Mutability::Mutable;
        Ok(match (may_move, is_changed || (has(Access::Call) && is_mutable)) {
            _ if site.closure.is_move => owned,
            (true, true) if self.is_moved(site, place)? => owned,
            (_, true) => CaptureKind::Borrowed,
            (_, false) if may_move || has(Access::Copy) => owned,
            (_, false) => CaptureKind::Borrowed,
        })
    }

    fn is_surely_copy(&self, ty: &Ty) -> bool {
        let is_copy_if_parts_are = match ty.kind() {
            Kind::Reference(access) => return access == Mutability::Shared,
            Kind::Primitive(_) | Kind::Const(_) | Kind::Tuple | Kind::Array => true,
            Kind::Adt(id) => {
                let definition = self.definitions.get(id);
                matches!(definition.lang_item, Some(LangItem::Option | LangItem::Result))
                    || derives(&definition.attributes, LangItem::Copy.name())
            }
            _ => false,
        };
        is_copy_if_parts_are && ty.parts().iter().all(|part| self.is_surely_copy(part))
    }

    /// Whether the closure has to own a place that it both changes and uses by value.
    fn is_moved(&self, site: &ClosureSite, place: &Place) -> Result<bool, Problem> {
        if self.is_surely_copy(&self.body.solved(&self.body.variables[place.variable.0 as usize].1))
        {
            return Ok(false);
        }
        // In a loop, the uses before the closure also come after it.
        let loops = self.uses.repeated.iter().filter(|uses| {
            **uses != site.uses
                && uses.contains(&site.uses.start)
                && self.is_declared_before(place.variable, uses.start)
        });
        let again = loops.map(|uses| uses.start..site.uses.end).max_by_key(ExactSizeIterator::len);
        let later = (site.uses.end..self.uses.all.len()).chain(again.into_iter().flatten());
        let mut later = later.map(|time| self.use_at(time, site));
        let overlaps = |used: &Use| {
            used.access != Access::Mention
                && (place.contains(&used.place) || used.place.contains(place))
        };
        match later.find(overlaps) {
            // Nobody sees the changes, so it does not matter whose they are.
            None => return Ok(true),
            Some(next) if next.access != Access::Assign || !next.place.contains(place) => {
                return Ok(false);
            }
            Some(next) if next.stretch == site.stretch => return Ok(true),
            Some(_) => {}
        }
        // The place may or may not be replaced. Borrowing is right unless the closure outlives that.
        let may_hold_it = |used: Use| {
            let ty = self.body.solved(&self.body.variables[used.place.variable.0 as usize].1);
            used.place.variable != place.variable && ty.holds(holds::CLOSURE)
        };
        if !later.any(may_hold_it) {
            return Ok(false);
        }
        let message = "a kernel cannot tell whether this closure takes or borrows a variable that is \
                       assigned later; write `move`, or give the later value a `let` of its own";
        Err(Problem::refusal(site.span, message))
    }
}
