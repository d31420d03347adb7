//! Long chains of branches, which a target may have to nest or flatten.

use super::Generator;

impl Generator {
    pub fn branch_chain_block(&mut self) {
        let (len, input) = (self.pick(&[20, 40, 70, 130, 200]), self.input());
        self.line(format!("let mut key = ({input}).wrapping_mul(2654435761) % {};", len + 9));
        match self.below(5) {
            0 => self.indented("match key", |g| {
                g.arms(len, |g, at| format!("{} => {},", g.arm_pattern(at), g.arm_effect(at)));
                g.line("_ => {}".to_owned());
            }),
            1 => {
                self.line("if key == 999 {}".to_owned());
                self.arms(len, |g, at| {
                    format!("else if {} {{ {} }}", g.test(at), g.arm_effect(at))
                });
            }
            2 => self.indented("'chain:", |g| {
                g.arms(len, |g, at| {
                    format!("if {} {{ {}; break 'chain; }}", g.test(at), g.arm_effect(at))
                });
            }),
            _ => self.early_returns(len),
        }
        self.mix_in("key");
    }

    fn early_returns(&mut self, len: usize) {
        let name = self.fresh("first_of");
        let function = self.collect_lines(|g| {
            g.indented(&format!("fn {name}(mut key: u32, q: u32) -> u32"), |g| {
                g.arms(len, |g, at| match g.below(10) {
                    0 => format!("key ^= u32::from(key % 7 == {});", at % 7),
                    1..=4 if g.style.faults => format!("assert!(key != {at} || q != 3);"),
                    _ => format!("if {} {{ return key + {at}; }}", g.test(at)),
                });
                g.line("key".to_owned());
            });
        });
        self.add_item(function);
        self.mix_in(&format!("{name}(key, q)"));
        if self.chance(50) {
            self.mix_in(&format!("{name}(key / 2, p)"));
        }
    }

    fn arms(&mut self, len: usize, mut arm: impl FnMut(&mut Self, usize) -> String) {
        for at in 0..len {
            let line = arm(self, at);
            self.line(line);
        }
    }

    fn arm_pattern(&mut self, at: usize) -> String {
        match self.below(10) {
            0 => format!("{at}..={}", at + 2),
            1 => format!("{at} | {}", at + 5),
            2 => format!("{at} if q > 1"),
            _ => at.to_string(),
        }
    }

    fn test(&mut self, at: usize) -> String {
        match self.below(6) {
            0 => format!("key <= {at}"),
            1 => format!("key == {at} && q > 1"),
            _ => format!("key == {at}"),
        }
    }

    fn arm_effect(&mut self, at: usize) -> String {
        match self.below(4) {
            0 => format!("trace ^= {}", at + 1),
            _ => format!("key = {} + p", 3 * at + 1),
        }
    }
}
