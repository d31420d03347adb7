//! `dyn` and function pointers that change as a block runs, and the topics that came with them.

use super::Generator;

const STORES: &[&str] = &[
    "trait Read { fn value(&self) -> u32; fn twice(&self) -> u32 { self.value() * 2 % 1000 } }",
    "trait Store: Read { fn put(&mut self, x: u32); }",
    "impl Read for u32 { fn value(&self) -> u32 { *self } }",
    "impl Store for u32 { fn put(&mut self, x: u32) { *self = (*self * 3 + x) % 1000; } }",
    "impl Read for [u32; 3] { fn value(&self) -> u32 { self[self[0] as usize % 3] } fn twice(&self) -> u32 { self[1] } }",
    "impl Store for [u32; 3] { fn put(&mut self, x: u32) { self.rotate_left(1); self[0] = x % 1000; } }",
    "struct Both<'a>(&'a dyn Read, &'a dyn Read);",
    "impl Read for Both<'_> { fn value(&self) -> u32 { (self.0.value() + self.1.twice()) % 1000 } }",
    "fn wrapped(depth: u32, inner: &dyn Read) -> u32 { if depth == 0 { inner.value() } else { wrapped(depth - 1, &Both(inner, &depth)) + 1 } }",
    "fn plus(x: u32) -> u32 { x % 1000 + 7 }",
    "fn again(f: fn(u32) -> u32, x: u32) -> u32 { f(f(x)) }",
    "const UNARY: [fn(u32) -> u32; 4] = [plus, u32::isqrt, |x| x / 2, |x| if x > 9 { UNARY[3](x / 9) + 1 } else { x }];",
];

/// Statements on `store`, a `&mut dyn Store`, and on `step`, a function pointer.
const INDIRECT_STEPS: &[&str] = &[
    "store.put($K);",
    "store.put(step(store.value()));",
    "for k in 0..$K { store.put(k); if k == $K && let Some(next) = spare.take() { store = next; } }",
    "if $K < 2 && let Some(next) = spare.take() { store = next; }",
    "trace = mix(trace, store.twice());",
    "trace = mix(trace, Both(store, &[$K, 5, q]).twice());",
    "trace = mix(trace, [&$K as &dyn Read, store, &Both(&p, &q)][$Z % 3].value());",
    "trace = mix(trace, wrapped($K, store));",
    "step = UNARY[$Z % 4];",
    "step = if $K == 1 { plus } else { |x| x ^ 5 };",
    "for k in 0..$K { trace = mix(trace, step(k + 20)); step = [u32::count_ones, step][k as usize % 2]; }",
    "trace = mix(trace, again(step, $K + 90));",
    "trace = mix(trace, (0..$K).map(step).sum());",
    "trace = mix(trace, [&step as &dyn Fn(u32) -> u32, &|x| x + p][$Z % 2](11));",
    "{ let (mut up, mut down) = (0..p, (q..6).rev().map(step)); let items: &mut dyn Iterator<Item = u32> = if $K < 2 { &mut up } else { &mut down }; items.nth($Z); for x in items { store.put(x); } }",
];

const PLAIN_TYPES: &[&str] = &[
    "#[derive(Clone, Copy)] #[repr(C)] struct Packet { kind: [u8; 2], size: i16, rest: u32 }",
    "#[derive(Clone, Copy)] #[repr(u8)] enum Side { Left = 1, Up, Right, Down }",
];

/// Statements on `raw`, two `u32`s. None breaks what it assumes, which rustc's build could not show.
const UNSAFE_STEPS: &[&str] = &[
    "*raw.get_unchecked_mut($Z % 2) ^= $K << 13;",
    "raw.get_unchecked_mut($Z % 3..).reverse();",
    "raw[0] ^= raw.get($Z % 2).unwrap_unchecked().rotate_left(9);",
    "let mut bytes: [u8; 8] = core::mem::transmute(raw); bytes.rotate_left($Z); raw = core::mem::transmute(bytes);",
    "let mut halves: [[i16; 2]; 2] = core::mem::transmute(raw); halves[$Z % 2][1] >>= $K; raw = core::mem::transmute(halves);",
    "let mut packet: Packet = core::mem::transmute(raw); packet.size /= 3; packet.kind.reverse(); raw = core::mem::transmute(packet);",
    "raw[1] ^= core::mem::transmute::<u8, Side>(raw[0] as u8 % 4 + 1) as u32;",
    "raw[0] ^= core::mem::transmute::<[bool; 4], u32>([p < 2, true, q > p, false]);",
    "raw[1] ^= char::from_u32_unchecked(raw[0] % 0xd800).len_utf8() as u32;",
    "raw[0] = (raw[1] >> 1).unchecked_add($K);",
    "raw[1] ^= ($K as f32 * 7.5).to_int_unchecked::<u8>() as u32;",
    "raw[0] = core::num::NonZero::new($K).map_or(raw[0], |divisor| raw[1] / divisor);",
];

const COUNTERS: &[&str] = &[
    "#[derive(Clone)] struct Counter(core::cell::Cell<u32>, [core::cell::Cell<u32>; 2]);",
    "fn count_down(n: u32, outer: &core::cell::Cell<u32>) { let own = core::cell::Cell::new(n); if n > 0 { count_down(n - 1, &own); } outer.set((outer.get() + own.get() * 2) % 1000); }",
];

/// Statements on `counter`, on `cell`, which refers into it, and on `level`, a `Saturating<i8>`.
const CELL_STEPS: &[&str] = &[
    "cell.set(counter.0.get() + $K);",
    "counter.1[$Z % 2].update(|x| x * 3 % 1000 + 1);",
    "cell.swap(&counter.1[$Z % 2]);",
    "trace = mix(trace, cell.get() + cell.replace($K) * 2 + cell.get() * 4);",
    "trace = mix(trace, (0..$K).map(|k| cell.replace(k) + counter.0.take()).sum());",
    "let copy = counter.clone(); cell.set(9); trace = mix(trace, copy.0.get() + copy.1[1].get());",
    "let own = cell.clone(); let bump = move || own.replace(own.get() + 1); trace = mix(trace, bump() + bump() * 2);",
    "let peek = || counter.0.get(); counter.0.set($K); trace = mix(trace, peek());",
    "count_down($K, cell);",
    "level *= core::num::Saturating($K as i8 * 9 - 10);",
    "level -= core::num::Saturating(cell.get() as i8);",
    "level += 50;",
    "level = -level;",
];

impl Generator {
    pub fn call_or_unsafe_block(&mut self) {
        match self.below(10) {
            0..=5 => self.recursion_block(),
            6 | 7 => self.indirect_block(),
            8 => self.unsafe_block(),
            _ => self.cell_block(),
        }
    }

    fn indirect_block(&mut self) {
        STORES.iter().for_each(|item| self.require_item(item));
        self.line("let (mut one, mut three, mut other) = (p, [q, 4, p], 17u32);".to_owned());
        self.line("let mut step: fn(u32) -> u32 = plus;".to_owned());
        self.line("let mut spare: Option<&mut dyn Store> = Some(&mut other);".to_owned());
        let store = "let mut store: &mut dyn Store = if $K < 2 { &mut one } else { &mut three };";
        self.steps_from(&[store], 1, 1);
        self.steps_from(INDIRECT_STEPS, 3, 7);
        self.mix_in("step(one + three.value() * 2 + other * 4)");
    }

    fn unsafe_block(&mut self) {
        PLAIN_TYPES.iter().for_each(|item| self.require_item(item));
        let (first, second) = (self.input(), self.input());
        self.line(format!("let mut raw = [{first}, {second} ^ 0x8091_a2b3];"));
        self.indented("unsafe", |g| g.steps_from(UNSAFE_STEPS, 3, 7));
        self.mix_in("raw[0]");
        self.mix_in("raw[1]");
    }

    fn cell_block(&mut self) {
        COUNTERS.iter().for_each(|item| self.require_item(item));
        self.line("let counter = Counter(p.into(), [q, 6].map(core::cell::Cell::new));".to_owned());
        self.line("let mut level = core::num::Saturating(q as i8 * 20);".to_owned());
        self.steps_from(&["let cell = counter.1.get($Z).unwrap_or(&counter.0);"], 1, 1);
        self.steps_from(CELL_STEPS, 3, 7);
        self.mix_in("counter.0.get() + counter.1[0].get() * 2 + counter.1[1].get() * 4");
        self.mix_in("level.0 as u32");
    }
}
