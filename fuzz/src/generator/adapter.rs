//! Iterator chains over all adapters, whose closures have effects and state.
//!
//! The chain is used in several steps, which may go on after a `None`. The trace then shows what it
//! gave, what it left in its source, and what each closure was called with.
//!
//! Every item is a small `u32`. Beside `$K` and `$Z`, a template has:
//!
//! | Text | Stands for |
//! |---|---|
//! | `[[ .. ]]` | a closure, which may get an effect or a state |
//! | `$X` | its parameter `x`, on its way through that effect |
//! | `$G` | a guard that keeps `core` from skipping calls, where its docs let it |

use super::Generator;
use super::types::list;

const NOTE: &str =
    "fn note(log: &mut u32, x: u32) -> u32 { *log = log.wrapping_mul(31) ^ (x + 1); x }";

/// A set of the traits below, which an iterator has beside `Iterator`.
pub type Traits = u8;

pub const NONE: Traits = 0;
pub const DOUBLE_ENDED: Traits = 1;
const EXACT_SIZE: Traits = 2;
pub const BOTH: Traits = DOUBLE_ENDED | EXACT_SIZE;
const CLONE: Traits = 4;
const PEEKABLE: Traits = 8;

/// Each with the traits that it has. All are `Clone`.
const SOURCES: &[(&str, Traits)] = &[
    ("items.iter().copied()", BOTH),
    ("items[$Z..].iter().cloned()", BOTH),
    ("items.into_iter()", BOTH),
    ("items.windows(2).map(|two| two[0] ^ two[1])", BOTH),
    ("items.chunks($Z + 1).map(|chunk| chunk[0] + chunk.len() as u32)", BOTH),
    ("items.chunks_exact($Z + 1).map(|chunk| chunk[0])", BOTH),
    ("($K..$K + 4)", BOTH),
    ("($K..=$K + 3)", DOUBLE_ENDED),
    ("($K..).take(6)", NONE),
    ("($K > 1).then_some(5u32).into_iter()", BOTH),
    ("core::iter::once($K)", BOTH),
    ("core::iter::empty::<u32>()", BOTH),
    ("core::iter::repeat($K).take(4)", NONE),
    ("core::iter::repeat_n($K, $Z)", BOTH),
    ("core::iter::repeat_with([[|| { let x = 3u32; $X }]]).take(5)", NONE),
    ("core::iter::successors(Some($K), [[|&x| ($X + x < 18).then_some(x + 2)]])", NONE),
    // It gives items again after a `None`.
    (
        "{ let mut n = $K; core::iter::from_fn(move || { n += 1; (n % 4 != 0 && n < 12).then_some(n) }) }",
        NONE,
    ),
];

/// Each with the traits that it needs, and those that it passes on.
const ADAPTERS: &[(&str, Traits, Traits)] = &[
    (".map([[|x| $X ^ $K]])", NONE, BOTH),
    (".map([[|x| ($X + 3) % 16]])", NONE, BOTH),
    (".inspect([[|&x| { $X; }]])", NONE, BOTH),
    (".filter([[|&x| $X % 3 != $K]])", NONE, DOUBLE_ENDED),
    (".filter_map([[|x| $X.checked_sub($K)]])", NONE, DOUBLE_ENDED),
    (".map_while([[|x| ($X % 4 != $K).then_some(x)]])", NONE, NONE),
    (
        ".scan(0u32, [[|sum, x| { *sum = (*sum + $X) % 16; (*sum % 5 != $K).then_some(*sum) }]])",
        NONE,
        NONE,
    ),
    (".take_while([[|&x| $X % 5 != $K]])", NONE, NONE),
    (".skip_while([[|&x| $X % 3 != $K % 3]])", NONE, NONE),
    (".flat_map([[|x| x..x + $X % 3]])", NONE, DOUBLE_ENDED),
    (".map([[|x| [$X, x ^ 1]]]).flatten()", NONE, DOUBLE_ENDED),
    (".map([[|x| ($X % 3 != 0).then_some(x)]]).flatten()", NONE, DOUBLE_ENDED),
    (".chain($K..3)", NONE, DOUBLE_ENDED),
    (".chain((1..3u32).map([[|x| $X]]))", NONE, DOUBLE_ENDED),
    (".rev()", DOUBLE_ENDED, BOTH),
    (".fuse()", NONE, BOTH),
    (".peekable()", NONE, BOTH),
    (".cycle().take($Z + 6)", CLONE, NONE),
    // These can run backwards only if they know their length.
    (".skip($Z)", NONE, EXACT_SIZE),
    ("$G.take($Z + 1)", NONE, EXACT_SIZE),
    (".step_by($Z + 1)", NONE, EXACT_SIZE),
    (".enumerate().map(|(i, x)| (x + i as u32) % 16)", NONE, EXACT_SIZE),
    ("$G.zip($K..5).map(|(x, y)| x ^ y)", NONE, EXACT_SIZE),
];

/// What a method that takes `&mut self` gives as a `u32`, each with the traits that it needs.
const STEPS: &[(&str, Traits)] = &[
    (".next().unwrap_or(99)", NONE),
    (".next().unwrap_or(99)", NONE),
    (".nth($Z).unwrap_or(99)", NONE),
    (".next_back().unwrap_or(99)", DOUBLE_ENDED),
    (".nth_back($Z).unwrap_or(99)", DOUBLE_ENDED),
    (".len() as u32", EXACT_SIZE),
    (".any([[|x| $X % 4 == $K]]) as u32", NONE),
    (".all([[|x| $X % 4 != $K]]) as u32", NONE),
    (".find([[|&x| $X % 3 == $K]]).unwrap_or(99)", NONE),
    (".rfind([[|&x| $X % 3 == $K]]).unwrap_or(99)", DOUBLE_ENDED),
    (".find_map([[|x| $X.checked_sub($K + 4)]]).unwrap_or(99)", NONE),
    (".position([[|x| $X % 3 == $K]]).unwrap_or(99) as u32", NONE),
    (".rposition([[|x| $X % 3 == $K]]).unwrap_or(99) as u32", BOTH),
    (".try_fold(20u32, [[|left, x| left.checked_sub($X)]]).unwrap_or(99)", NONE),
    (".try_for_each([[|x| ($X % 4 != $K).then_some(())]]).is_some() as u32", NONE),
    (".by_ref().take($Z).sum::<u32>()", NONE),
    (".by_ref().take_while([[|&x| $X % 4 != $K]]).count() as u32", NONE),
    (".by_ref().skip($Z).next().unwrap_or(99)", NONE),
    (".by_ref().inspect(|_| ()).zip(0..$K).count() as u32", NONE),
    (".clone().sum::<u32>()", CLONE),
    (".peek().copied().unwrap_or(99)", PEEKABLE),
    (".next_if([[|&x| $X % 2 == 0]]).unwrap_or(99)", PEEKABLE),
    (".next_if_eq(&$K).unwrap_or(99)", PEEKABLE),
];

/// Likewise for the methods that take `self`.
const ENDINGS: &[(&str, Traits)] = &[
    (".count() as u32", NONE),
    (".last().unwrap_or(99)", NONE),
    (".sum::<u32>()", NONE),
    ("$G.take(3).product::<u32>()", NONE),
    (".min().unwrap_or(99)", NONE),
    (".max().unwrap_or(99)", NONE),
    (".min_by_key([[|&x| $X % 3]]).unwrap_or(99)", NONE),
    (".max_by_key([[|&x| $X % 3]]).unwrap_or(99)", NONE),
    (".min_by([[|&x, &y| ($X % 3).cmp(&(y % 3))]]).unwrap_or(99)", NONE),
    (".max_by([[|&x, &y| ($X % 3).cmp(&(y % 3))]]).unwrap_or(99)", NONE),
    (".fold(1u32, [[|all, x| all.wrapping_mul(7) ^ $X]])", NONE),
    (".rfold(1u32, [[|all, x| all.wrapping_mul(7) ^ $X]])", DOUBLE_ENDED),
    (".reduce([[|all, x| all.wrapping_mul(7) ^ $X]]).unwrap_or(99)", NONE),
    ("$G.eq($K..4) as u32", NONE),
    ("$G.ne(items) as u32", NONE),
    (".cmp(items) as i32 as u32", NONE),
    (".is_sorted() as u32", NONE),
    (".is_sorted_by_key([[|x| $X / 4]]) as u32", NONE),
];

struct Chain {
    traits: Traits,
    /// Advancing it shows: it borrows its source, or a closure has an effect or a state.
    has_effects: bool,
    /// How many fields of `log` are taken. Each closure borrows one of its own.
    logs: usize,
}

impl Generator {
    pub fn adapter_block(&mut self) {
        self.adapt_one_of(SOURCES);
    }

    pub fn adapt_one_of(&mut self, sources: &[(&str, Traits)]) {
        self.require_item(NOTE);
        let items: Vec<_> = (0..6).map(|_| format!("{} % 13", self.input())).collect();
        self.line(format!("let items = [{}];", list(items)));
        let mut chain = Chain { traits: CLONE, has_effects: false, logs: 0 };
        let lines = self.collect_lines(|g| g.build_and_use(sources, &mut chain));
        self.line(format!("let mut log = ({});", "0u32, ".repeat(chain.logs).trim_end()));
        self.lines.extend(lines);
        (0..chain.logs).for_each(|field| self.mix_in(&format!("log.{field}")));
    }

    fn build_and_use(&mut self, sources: &[(&str, Traits)], chain: &mut Chain) {
        let (source, traits) = self.pick(sources);
        chain.traits |= traits;
        let source = self.link(source, chain);
        self.line(format!("let mut source = {source};"));
        let is_borrowed = self.chance(35);
        if is_borrowed {
            chain.traits &= !CLONE;
            chain.has_effects = true;
        }
        self.line(format!("let mut it = source{}", if is_borrowed { ".by_ref()" } else { "" }));
        for _ in 0..self.between(1, 4) {
            self.adapter(chain);
        }
        self.line(";".to_owned());

        for _ in 0..self.between(0, 4) {
            self.consume(STEPS, chain);
        }
        match self.below(5) {
            0 => self.line("for x in it { trace = mix(trace, x); }".to_owned()),
            1 => self.line("it.for_each(|x| trace = mix(trace, x));".to_owned()),
            _ => self.consume(ENDINGS, chain),
        }
        if is_borrowed {
            self.mix_in("source.next().unwrap_or(99)");
        }
    }

    fn adapter(&mut self, chain: &mut Chain) {
        let fitting = ADAPTERS.iter().filter(|(_, needs, _)| chain.traits & needs == *needs);
        let &(template, _, passed) = self.pick(&Vec::from_iter(fitting));
        let passed =
            if passed == EXACT_SIZE && chain.traits & BOTH == BOTH { BOTH } else { passed };
        chain.traits &= passed | CLONE;
        if template == ".peekable()" {
            chain.traits |= PEEKABLE;
        }
        let link = self.link(template, chain);
        self.line(format!("    {link}"));
    }

    fn consume(&mut self, methods: &[(&str, Traits)], chain: &mut Chain) {
        let fitting = methods.iter().filter(|(_, needs)| chain.traits & needs == *needs);
        let (template, _) = self.pick(&Vec::from_iter(fitting));
        // The method's closure does not become part of the chain.
        let mut call = Chain { ..*chain };
        let text = self.link(template, &mut call);
        chain.logs = call.logs;
        self.mix_in(&format!("it{text}"));
    }

    /// Fills in a template.
    fn link(&mut self, template: &str, chain: &mut Chain) -> String {
        // `Inspect` has none of the hidden traits that `zip`, `take` and `eq` specialise on.
        let guard = if chain.has_effects { ".inspect(|_| ())" } else { "" };
        let template = self.with_smalls(template).replace("$G", guard);
        let Some((before, rest)) = template.split_once("[[") else { return template };
        let (closure, after) = rest.rsplit_once("]]").expect("a template closes its closure");
        let closure = match self.below(5) {
            0 => closure.replace("$X", "x"),
            1 | 2 => {
                chain.has_effects = true;
                let closure = closure.replace("$X", "(note(&mut state, x) ^ state % 4)");
                format!("{{ let mut state = 0u32; move {closure} }}")
            }
            _ => {
                (chain.has_effects, chain.logs) = (true, chain.logs + 1);
                chain.traits &= !CLONE;
                closure.replace("$X", &format!("note(&mut log.{}, x)", chain.logs - 1))
            }
        };
        format!("{before}{closure}{after}")
    }
}
