//! Kernels that are too long to write out, for `tests/suite/platforms/branches.rs`.

fn lines(count: u32, line: impl Fn(u32) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

pub fn source() -> String {
    let arms = lines(2000, |arm| format!("{} => {},", arm * 2, arm * 7919 % 1009 + 1));
    let returns = lines(500, |step| format!("if x == {step} {{ return {}; }}", step ^ 0x155));
    let checks = lines(500, |_| "at = next[at];".to_owned());
    let exits = lines(100, |step| {
        let jump = ["continue", "break", "continue 'outer", "break 'outer", "return total"];
        let jump = jump[step as usize % jump.len()];
        format!("total ^= {step}; if x + i * 7 + j == {} {{ {jump}; }}", step * 3)
    });
    let opened = lines(60, |level| format!("if x > {} {{ total += {level};", level * 9));
    let closed = lines(60, |level| format!("total ^= {level}; }}"));
    format!(
        "#[gpu_kernel]
        fn many_arms(code: u32) -> u32 {{ match code {{\n{arms} _ => 0 }} }}
        #[gpu_kernel]
        fn many_returns(x: u32) -> u32 {{\n{returns} x }}
        #[gpu_kernel]
        fn many_checks(mut at: usize, next: &[usize]) -> usize {{\n{checks} at }}
        #[gpu_kernel]
        fn many_exits(x: u32) -> u32 {{
            let mut total = 0;
            'outer: for i in 0..3 {{ for j in 0..3 {{ total += 1000;\n{exits} total += 1; }} }}
            total + 500_000
        }}
        #[gpu_kernel]
        fn many_levels(x: u32) -> u32 {{ let mut total = x;\n{opened}{closed} total }}"
    )
}
