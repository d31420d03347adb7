//! Formulas, kinetics, solutions and molecular energies.

use twinkernel_tests::prelude::*;

#[gpu]
const GAS_CONSTANT: f64 = 8.314_462_618;

#[gpu]
fn atomic_mass(symbol: &[u8]) -> Option<f64> {
    Some(match symbol {
        b"H" => 1.008,
        b"C" => 12.011,
        b"N" => 14.007,
        b"O" => 15.999,
        b"Na" => 22.990,
        b"S" => 32.06,
        b"Cl" => 35.45,
        b"Fe" => 55.845,
        _ => return None,
    })
}

/// The mass of a formula such as `C6H12O6`, padded with zeros.
#[gpu_kernel]
fn molar_mass(formula: [u8; 12]) -> Option<f64> {
    let mut rest = formula.as_slice();
    let mut mass = 0.0;
    while rest.first().is_some_and(|&byte| byte != 0) {
        let letters = 1 + rest[1..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let (symbol, tail) = rest.split_at(letters);
        let digits = tail.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let count = tail[..digits].iter().fold(0, |n, digit| n * 10 + u32::from(digit - b'0'));
        mass += atomic_mass(symbol)? * f64::from(count.max(1));
        rest = &tail[digits..];
    }
    Some(mass)
}

#[test]
fn molar_mass_matches() {
    let parts = ["H2", "C6", "H12", "O", "Na", "Cl3", "Fe2", "S", "N2", "O4", "Xe"];
    let inputs = random(100, |rng| {
        let text: String = (0..3).map(|_| parts[rng.random_range(0..parts.len())]).collect();
        std::array::from_fn(|i| text.as_bytes().get(i).copied().unwrap_or(0))
    });
    Check::ulps(256).or_within(1e-9).run(MolarMass::new, molar_mass, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Arrhenius {
    prefactor: f64,
    activation_energy: f64,
}

#[gpu]
fn runge_kutta<const N: usize>(y: [f64; N], h: f64, f: &impl Fn([f64; N]) -> [f64; N]) -> [f64; N] {
    let along = |k: [f64; N], t: f64| std::array::from_fn(|i| y[i] + t * k[i]);
    let k1 = f(y);
    let k2 = f(along(k1, h / 2.0));
    let k3 = f(along(k2, h / 2.0));
    let k4 = f(along(k3, h));
    std::array::from_fn(|i| y[i] + h / 6.0 * (k1[i] + 2.0 * (k2[i] + k3[i]) + k4[i]))
}

/// Concentrations after ten seconds of `2A → B → C`.
#[gpu_kernel]
fn consecutive_reactions(steps: [Arrhenius; 2], kelvin: f64, initial: f64) -> [f64; 3] {
    let [k1, k2] = steps
        .map(|step| step.prefactor * (-step.activation_energy / (GAS_CONSTANT * kelvin)).exp());
    let rates = |[a, b, _]: [f64; 3]| [-2.0 * k1 * a * a, k1 * a * a - k2 * b, k2 * b];
    (0..100).fold([initial, 0.0, 0.0], |state, _| runge_kutta(state, 0.1, &rates))
}

#[test]
fn consecutive_reactions_matches() {
    let inputs = random(60, |rng| {
        let steps = std::array::from_fn(|_| Arrhenius {
            prefactor: rng.random_range(1e4..5e4),
            activation_energy: rng.random_range(30e3..35e3),
        });
        (steps, rng.random_range(290.0..330.0), rng.random_range(0.1..1.5))
    });
    Check::ulps(256).or_within(1e-9).run(ConsecutiveReactions::new, consecutive_reactions, &inputs);
}

#[gpu]
const SIDE_CHAINS: [(u8, f64, i8); 7] = [
    (b'D', 3.65, -1),
    (b'E', 4.25, -1),
    (b'C', 8.18, -1),
    (b'Y', 10.07, -1),
    (b'H', 6.0, 1),
    (b'K', 10.53, 1),
    (b'R', 12.48, 1),
];

/// The net charge of a peptide, by the Henderson-Hasselbalch equation.
#[gpu_kernel]
fn peptide_charge(residues: [u8; 16], ph: f64) -> f64 {
    let termini = [(9.69, 1), (2.34, -1)];
    residues
        .iter()
        .filter_map(|residue| SIDE_CHAINS.iter().find(|(code, ..)| code == residue))
        .map(|&(_, pka, sign)| (pka, sign))
        .chain(termini)
        .map(|(pka, sign)| {
            let sign = f64::from(sign);
            sign / (1.0 + 10f64.powf(sign * (ph - pka)))
        })
        .sum()
}

#[test]
fn peptide_charge_matches() {
    let inputs = random(100, |rng| {
        let residues = std::array::from_fn(|_| b"ACDEFGHIKLMNPQRSTVWY"[rng.random_range(0..20)]);
        (residues, rng.random_range(1.0..13.0))
    });
    Check::ulps(256).or_within(1e-9).run(PeptideCharge::new, peptide_charge, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Atom {
    position: [f64; 3],
    sigma: f64,
    epsilon: f64,
}

/// The Lennard-Jones energy and forces in a periodic box.
#[gpu_kernel]
fn pair_forces(atoms: [Atom; 6], side: f64) -> (f64, [[f64; 3]; 6]) {
    let mut energy = 0.0;
    let mut forces = [[0.0; 3]; 6];
    for (i, a) in atoms.iter().enumerate() {
        for (j, b) in atoms.iter().enumerate().skip(i + 1) {
            let delta: [f64; 3] = std::array::from_fn(|axis| {
                let d = a.position[axis] - b.position[axis];
                d - side * (d / side).round()
            });
            let r2 = delta.iter().map(|d| d * d).sum::<f64>();
            let sigma = 0.5 * (a.sigma + b.sigma);
            if r2 > (2.5 * sigma).powi(2) {
                continue;
            }
            let epsilon = (a.epsilon * b.epsilon).sqrt();
            let s6 = (sigma * sigma / r2).powi(3);
            energy += 4.0 * epsilon * s6 * (s6 - 1.0);
            let scale = 24.0 * epsilon * s6 * (2.0 * s6 - 1.0) / r2;
            for (axis, d) in delta.into_iter().enumerate() {
                forces[i][axis] += scale * d;
                forces[j][axis] -= scale * d;
            }
        }
    }
    (energy, forces)
}

#[test]
fn pair_forces_matches() {
    let inputs = random(60, |rng| {
        let atoms = std::array::from_fn(|i| Atom {
            position: [i % 3, i / 3, 0].map(|cell| 1.4 * cell as f64 + rng.random_range(0.0..0.3)),
            sigma: rng.random_range(0.9..1.1),
            epsilon: rng.random_range(0.2..1.0),
        });
        (atoms, rng.random_range(4.5..6.0))
    });
    Check::ulps(256).or_within(1e-9).run(PairForces::new, pair_forces, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Orbital {
    S,
    P,
    D,
    F,
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Subshell {
    shell: u8,
    orbital: Orbital,
    electrons: u8,
    unpaired: u8,
}

/// The last subshell to fill under the Madelung rule.
#[gpu_kernel]
fn outer_subshell(atomic_number: u8) -> Option<Subshell> {
    if !(1..=118).contains(&atomic_number) {
        return None;
    }
    let mut electrons = atomic_number;
    for diagonal in 1u8.. {
        for orbital in [Orbital::F, Orbital::D, Orbital::P, Orbital::S] {
            let l = orbital as u8;
            let shell = diagonal.saturating_sub(l);
            if shell <= l {
                continue;
            }
            let capacity = 4 * l + 2;
            if electrons <= capacity {
                let unpaired = electrons.min(capacity - electrons);
                return Some(Subshell { shell, orbital, electrons, unpaired });
            }
            electrons -= capacity;
        }
    }
    unreachable!("every element has a last subshell")
}

#[test]
fn outer_subshell_matches() {
    check(OuterSubshell::new, outer_subshell, &(0..125).collect::<Vec<u8>>());
}
