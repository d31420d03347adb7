//! Edits of an `ArrayVec`.

use super::Generator;

const EDITS: &[&str] = &[
    "trace = mix(trace, list.try_push($K).is_ok() as u32);",
    "trace = mix(trace, list.try_insert($Z.min(list.len()), $K + 5).is_ok() as u32);",
    "trace = mix(trace, list.try_extend_from_slice(&[7, 8, 9][$Z % 4..]).is_ok() as u32);",
    "trace = mix(trace, list.pop().unwrap_or(99));",
    "trace = mix(trace, list.swap_pop($Z).unwrap_or(99));",
    "trace = mix(trace, list.pop_at($Z).unwrap_or(99));",
    "trace = mix(trace, list.drain($Z.min(list.len())..).take(2).sum());",
    "trace = mix(trace, list.binary_search(&$K).is_ok() as u32 + list.is_full() as u32 * 2);",
    "trace = mix(trace, list.get($Z).copied().unwrap_or(99));",
    "list.retain(|x| *x % 3 != $K);",
    "list.truncate($Z + 1);",
    "list.extend((0..$K).take(list.remaining_capacity()));",
    "list.reverse();",
    "list.sort();",
    "list = list.iter().rev().map(|x| x ^ $K).collect();",
    "if $K == 2 { list = list.take().into_iter().skip(1).collect(); }",
    "for x in &mut list { *x = *x % 50 + $K; }",
];

const FAULTING: &[&str] = &[
    "list.push($K);",
    "list.insert($Z, 3);",
    "list.remove($Z);",
    "list.swap_remove($Z);",
    "list[$Z] = 1;",
    "list.extend(0..$K);",
];

impl Generator {
    pub fn array_vec_block(&mut self) {
        let capacity = self.pick(&[4, 5, 9]);
        self.line(format!("let mut list: arrayvec::ArrayVec<u32, {capacity}> = (0..p).collect();"));
        let faulting = if self.style.faults { FAULTING } else { &[] };
        self.steps_from(&[EDITS, faulting].concat(), 3, 8);
        self.line("for x in list { trace = mix(trace, x); }".to_owned());
    }
}
