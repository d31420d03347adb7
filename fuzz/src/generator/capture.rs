//! Closures that capture places in every way, and are copied, nested and called in any order.
//!
//! Between the calls, the variables change. rustc accepts it all because a closure is never used
//! again once something has conflicted with one of its borrows.

use super::Generator;
use super::scope::Access::{self, Read, Write};

const VARIABLES: &[&str] = &[
    "let fixed = [p + 10, q + 20, 30, p + 40];",
    "let (mut x, mut y) = (p, q + 5);",
    "let mut pair = (q, p + 7);",
    "let mut values = fixed;",
    "let mut rest = &fixed[..];",
    "let mut pick = &fixed[0];",
    "let mut range = 0..p + 2;",
    "let mut target = q;",
    "let mut cursor = &mut target;",
];

const TWICE: &str =
    "fn twice(mut f: impl FnMut(u32) -> u32) -> u32 { f(1).wrapping_mul(5) ^ f(2) }";

/// How a closure without `move` holds what it uses.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Borrows(Access),
    /// It borrows what a shared reference points to, so the reference itself is free to change.
    Target,
    Consumes,
}

/// Parts of a closure's body, whose parameter is `k`, each with the place that it uses.
const USES: &[(&str, &str, Hold)] = &[
    ("x ^ k", "x", Hold::Borrows(Read)),
    ("{ x = x.wrapping_mul(3) ^ k; x }", "x", Hold::Borrows(Write)),
    ("{ y = y.wrapping_add(k + 1); y }", "y", Hold::Borrows(Write)),
    ("{ let seen = &y; *seen ^ k }", "y", Hold::Borrows(Read)),
    ("{ let (first, _) = pair; first ^ k }", "pair.0", Hold::Borrows(Read)),
    ("{ pair.0 ^= k + 1; pair.0 }", "pair.0", Hold::Borrows(Write)),
    ("core::mem::replace(&mut pair.1, k)", "pair.1", Hold::Borrows(Write)),
    ("values[k as usize % 4]", "values", Hold::Borrows(Read)),
    ("{ values.swap(0, k as usize % 4); values[0] }", "values", Hold::Borrows(Write)),
    ("rest[0] ^ k", "rest", Hold::Target),
    ("rest.len() as u32", "rest", Hold::Target),
    ("{ if rest.len() > 1 { rest = &rest[1..]; } rest[0] }", "rest", Hold::Borrows(Write)),
    ("*pick ^ k", "pick", Hold::Target),
    ("{ let same = pick; *same }", "pick", Hold::Borrows(Read)),
    ("range.end ^ k", "range", Hold::Borrows(Read)),
    ("range.next().unwrap_or(9)", "range", Hold::Borrows(Write)),
    ("range.sum::<u32>()", "range", Hold::Consumes),
    ("{ *cursor ^= k + 1; *cursor }", "cursor", Hold::Borrows(Write)),
];

/// Statements, each with the place that it changes.
const CHANGES: &[(&str, &str)] = &[
    ("x ^= $K + 1;", "x"),
    ("y = y.wrapping_mul(7);", "y"),
    ("pair.0 = $K + 3;", "pair.0"),
    ("pair.1 ^= 6;", "pair.1"),
    ("values[$Z % 4] ^= 9;", "values"),
    ("rest = &fixed[$Z % 4..];", "rest"),
    ("rest = &fixed[2..];", "rest"),
    ("pick = &fixed[$Z % 4];", "pick"),
    ("range = $K..6;", "range"),
    ("*cursor ^= 5;", "cursor"),
];

const READS: &[(&str, &str)] = &[
    ("x", "x"),
    ("y", "y"),
    ("pair.0", "pair.0"),
    ("pair.1", "pair.1"),
    ("values[0]", "values"),
    ("rest[0]", "rest"),
    ("*pick", "pick"),
    ("range.start", "range"),
    ("*cursor", "cursor"),
];

/// A variable that holds a closure from `u32` to `u32`.
#[derive(Clone)]
struct Closure {
    name: String,
    /// What leads from the variable to the closure, such as `.0`.
    path: String,
    borrows: Vec<(String, Access)>,
    is_copy: bool,
    is_once: bool,
}

impl Closure {
    fn call(&self, argument: &str) -> String {
        format!("({}{})({argument})", self.name, self.path)
    }
}

/// The closures that can still be used.
#[derive(Default)]
struct Live(Vec<Closure>);

impl Live {
    fn access(&mut self, place: &str, access: Access) {
        let conflicts =
            |(other, held): &(String, Access)| other == place && access.max(*held) == Write;
        self.0.retain(|closure| !closure.borrows.iter().any(conflicts));
    }

    /// Notes a use by value.
    fn take(&mut self, closure: &Closure) {
        self.0.retain(|other| other.name != closure.name || closure.is_copy);
    }
}

impl Generator {
    pub fn capture_block(&mut self) {
        self.lines.extend(VARIABLES.iter().map(|line| (*line).to_owned()));
        let mut live = Live::default();
        for _ in 0..self.between(6, 14) {
            let closure = (!live.0.is_empty()).then(|| self.pick(&live.0));
            match (closure, self.below(10)) {
                (None, _) | (_, 0 | 1) => self.define_closure(&mut live),
                (_, 2 | 3) => {
                    let (change, place) = self.pick(CHANGES);
                    live.access(place, Write);
                    let change = self.with_smalls(change);
                    self.line(change);
                }
                (Some(closure), 4..=6) if !closure.is_once => self.wrap_closure(closure, &mut live),
                (Some(closure), _) => self.use_closure(&closure, &mut live),
            }
        }
        // A closure that borrows another is the later one, so it is called first.
        while let Some(closure) = live.0.pop() {
            self.mix_in(&closure.call("1"));
        }
        READS.iter().for_each(|(value, _)| self.mix_in(value));
    }

    fn define_closure(&mut self, live: &mut Live) {
        let mut uses = vec![self.pick(USES), self.pick(USES)];
        uses.truncate(if uses[0].1 == uses[1].1 { 1 } else { self.between(1, 2) });
        let (name, is_move) = (self.fresh("c"), self.chance(50));
        let mut closure = Closure {
            name,
            path: String::new(),
            borrows: Vec::new(),
            is_copy: true,
            is_once: false,
        };
        let mut afterwards = Vec::new();
        for &(_, place, hold) in &uses {
            let is_by_value = is_move || hold == Hold::Consumes;
            closure.is_once |= hold == Hold::Consumes;
            match (hold, place) {
                // These are not `Copy`, so they need a new value.
                (_, "range" | "cursor") if is_by_value => {
                    live.access(place, Write);
                    closure.is_copy = false;
                    afterwards.push(self.renewal(place));
                }
                (Hold::Borrows(access), _) if !is_by_value => {
                    live.access(place, access);
                    closure.borrows.push((place.to_owned(), access));
                    closure.is_copy &= access == Read;
                    // It holds the target, so the reference can be pointed elsewhere meanwhile.
                    if place == "cursor" && self.chance(50) {
                        closure.borrows.pop();
                        afterwards.push(self.renewal(place));
                    }
                }
                _ => live.access(place, Read),
            }
        }
        let body: Vec<_> = uses.iter().map(|(part, ..)| format!("({part})")).collect();
        let (keyword, body) = (if is_move { "move " } else { "" }, body.join(" ^ "));
        self.line(format!("let mut {} = {keyword}|k: u32| {body};", closure.name));
        self.lines.extend(afterwards);
        live.0.push(closure);
    }

    fn renewal(&mut self, place: &str) -> String {
        let target = self.fresh("target");
        self.with_smalls(&match place {
            "range" => "range = 1..$K + 3;".to_owned(),
            _ => format!("let mut {target} = $K; cursor = &mut {target};"),
        })
    }

    /// Copies or moves a closure into a new variable, or borrows it there.
    fn wrap_closure(&mut self, inner: Closure, live: &mut Live) {
        live.access(&inner.name, Write);
        let (old, call) = (&inner.name, inner.call("k ^ 1"));
        let mut outer = Closure { name: self.fresh("c"), ..inner.clone() };
        let inside = |step: &str| format!("{step}{}", inner.path);
        let (value, path) = match self.below(8) {
            0 => (format!("({old}, 7u32)"), inside(".0")),
            1 => (format!("Some({old})"), inside(".as_mut().unwrap()")),
            2 if inner.is_copy => (format!("[{old}, {old}]"), inside("[1]")),
            3 | 4 => (format!("move |k: u32| {call}"), String::new()),
            5 => {
                outer.borrows.push((old.clone(), Write));
                outer.is_copy = false;
                self.line(format!("let mut {} = |k: u32| {call};", outer.name));
                return live.0.push(Closure { path: String::new(), ..outer });
            }
            _ => (old.clone(), inner.path.clone()),
        };
        live.take(&inner);
        self.line(format!("let mut {} = {value};", outer.name));
        live.0.push(Closure { path, ..outer });
    }

    fn use_closure(&mut self, closure: &Closure, live: &mut Live) {
        live.access(&closure.name, Write);
        if closure.is_once {
            live.take(closure);
            return self.mix_in(&closure.call("$K"));
        }
        let is_move = self.chance(50);
        let function = format!("{}|k| {}", if is_move { "move " } else { "" }, closure.call("k"));
        let mix_all = ".for_each(|value| trace = mix(trace, value));";
        match self.below(6) {
            0 => self.line(format!("(0..p).map({function}){mix_all}")),
            1 if is_move && closure.is_copy => {
                self.line(format!("(0..2).map({function}).cycle().take(5){mix_all}"));
            }
            2 => {
                self.require_item(TWICE);
                self.mix_in(&format!("twice({function})"));
            }
            3 => {
                let call = closure.call("k");
                return self.line(format!("for k in 0..q {{ trace = mix(trace, {call}); }}"));
            }
            _ => return self.mix_in(&closure.call("$K")),
        }
        if is_move {
            live.take(closure);
        }
    }
}
