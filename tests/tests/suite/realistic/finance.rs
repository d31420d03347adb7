//! Loans, taxes, options and allocations.

use twinkernel_tests::prelude::*;

#[gpu]
mod money {
    use std::ops::{Add, AddAssign, Sub, SubAssign};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Cents(pub i64);

    impl Cents {
        pub const ZERO: Self = Self(0);

        /// A share in basis points, rounded half away from zero.
        pub fn share(self, basis_points: u16) -> Self {
            let scaled = self.0 * i64::from(basis_points);
            Self((scaled + 5_000 * scaled.signum()) / 10_000)
        }
    }

    impl Add for Cents {
        type Output = Cents;
        fn add(self, rhs: Cents) -> Cents {
            Cents(self.0 + rhs.0)
        }
    }

    impl Sub for Cents {
        type Output = Cents;
        fn sub(self, rhs: Cents) -> Cents {
            Cents(self.0 - rhs.0)
        }
    }

    impl AddAssign for Cents {
        fn add_assign(&mut self, rhs: Cents) {
            self.0 += rhs.0;
        }
    }

    impl SubAssign for Cents {
        fn sub_assign(&mut self, rhs: Cents) {
            self.0 -= rhs.0;
        }
    }
}

use money::Cents;

/// The months until a loan is repaid and the interest paid, if that is within forty years.
#[gpu_kernel]
fn loan_payoff(principal: Cents, monthly_rate: u16, payment: Cents) -> Option<(u16, Cents)> {
    let mut balance = principal;
    let mut total_interest = Cents::ZERO;
    for month in 1..=480 {
        let interest = balance.share(monthly_rate);
        if interest >= payment {
            return None;
        }
        total_interest += interest;
        let owed = balance + interest;
        balance = owed - payment.min(owed);
        if balance == Cents::ZERO {
            return Some((month, total_interest));
        }
    }
    None
}

#[test]
fn loan_payoff_matches() {
    let inputs = random(80, |rng| {
        let principal = Cents(rng.random_range(100_000..30_000_000));
        (principal, rng.random_range(0..90), Cents(rng.random_range(20_000..300_000)))
    });
    check(LoanPayoff::new, loan_payoff, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Bracket {
    up_to: Option<Cents>,
    rate: u16,
}

#[gpu_kernel]
fn income_tax(gross: Cents, deductions: [Cents; 3], brackets: &[Bracket]) -> (Cents, u16) {
    let mut taxable = gross;
    for deduction in deductions {
        taxable -= deduction;
    }
    let (mut tax, mut floor, mut marginal) = (Cents::default(), Cents::default(), 0);
    for Bracket { up_to, rate } in brackets {
        if taxable <= floor {
            break;
        }
        let ceiling = up_to.map_or(taxable, |limit| limit.min(taxable));
        tax += (ceiling - floor).share(*rate);
        (floor, marginal) = (ceiling, *rate);
    }
    (tax, marginal)
}

#[test]
fn income_tax_matches() {
    let brackets =
        [(Some(1_200_000), 0), (Some(5_000_000), 2000), (Some(12_500_000), 4000), (None, 4500)]
            .map(|(limit, rate)| Bracket { up_to: limit.map(Cents), rate });
    let inputs = random(100, |rng| {
        (
            Cents(rng.random_range(0..20_000_000)),
            std::array::from_fn(|_| Cents(rng.random_range(0..400_000))),
        )
    });
    check(
        |context| IncomeTax::new(context, &brackets),
        |gross, deductions| income_tax(gross, deductions, &brackets),
        &inputs,
    );
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Right {
    Call,
    Put,
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Contract {
    right: Right,
    strike: f64,
    years: f64,
    american: bool,
}

#[gpu_kernel]
fn binomial_price(contract: Contract, spot: f64, volatility: f64, #[uniform] rate: f64) -> f64 {
    const STEPS: usize = 24;
    let Contract { right, strike, years, american } = contract;
    let dt = years / STEPS as f64;
    let up = (volatility * dt.sqrt()).exp();
    let discount = (-rate * dt).exp();
    let p = (discount.recip() - up.recip()) / (up - up.recip());
    let exercise = |step: usize, rises: usize| {
        let price = spot * up.powi(2 * rises as i32 - step as i32);
        match right {
            Right::Call => (price - strike).max(0.0),
            Right::Put => (strike - price).max(0.0),
        }
    };
    let mut values: [f64; STEPS + 1] = std::array::from_fn(|rises| exercise(STEPS, rises));
    for step in (0..STEPS).rev() {
        for node in 0..=step {
            let held = discount * (p * values[node + 1] + (1.0 - p) * values[node]);
            values[node] = if american { held.max(exercise(step, node)) } else { held };
        }
    }
    values[0]
}

#[test]
fn binomial_price_matches() {
    let inputs = random(60, |rng| {
        let contract = Contract {
            right: if rng.random() { Right::Call } else { Right::Put },
            strike: rng.random_range(80.0..120.0),
            years: rng.random_range(0.25..2.0),
            american: rng.random(),
        };
        (contract, rng.random_range(80.0..120.0), rng.random_range(0.15..0.5))
    });
    Check::ulps(256).or_within(1e-9).run(
        |context| BinomialPrice::new(context, 0.04),
        |contract, spot, volatility| binomial_price(contract, spot, volatility, 0.04),
        &inputs,
    );
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum YieldError {
    NoSignChange,
    Diverged,
}

#[gpu_kernel]
fn internal_rate_of_return(flows: [f64; 8]) -> Result<f64, YieldError> {
    if !(flows.iter().any(|&flow| flow < 0.0) && flows.iter().any(|&flow| flow > 0.0)) {
        return Err(YieldError::NoSignChange);
    }
    let mut rate: f64 = 0.05;
    for _ in 0..50 {
        let (value, slope) =
            flows.iter().enumerate().fold((0.0, 0.0), |(value, slope), (year, flow)| {
                let present = flow / (1.0 + rate).powf(year as f64);
                (value + present, slope - year as f64 * present / (1.0 + rate))
            });
        let step: f64 = value / slope;
        rate -= step;
        if !rate.is_finite() || rate <= -1.0 {
            break;
        }
        if step.abs() < 1e-11 {
            return Ok(rate);
        }
    }
    Err(YieldError::Diverged)
}

#[test]
fn internal_rate_of_return_matches() {
    let mut inputs = random(80, |rng| {
        std::array::from_fn(|year| if year == 0 { -1000.0 } else { rng.random_range(120.0..400.0) })
    });
    inputs.push([100.0; 8]);
    Check::ulps(256).or_within(1e-9).run(
        InternalRateOfReturn::new,
        internal_rate_of_return,
        &inputs,
    );
}

/// Splits a total in proportion to the weights. Spare cents go to the largest remainders.
#[gpu_kernel]
fn allocate_pro_rata(total: u64, weights: [u32; 6]) -> Option<[u64; 6]> {
    let whole: u64 = weights.iter().copied().map(u64::from).sum();
    if whole == 0 {
        return None;
    }
    let mut shares = weights.map(|weight| total * weight as u64 / whole);
    let mut remainders: [(u64, usize); 6] =
        std::array::from_fn(|i| (total * weights[i] as u64 % whole, i));
    remainders.sort_unstable_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(&b.1)));
    let spare = total - shares.iter().sum::<u64>();
    for &(_, index) in remainders.iter().take(spare as usize) {
        shares[index] += 1;
    }
    debug_assert_eq!(shares.iter().sum::<u64>(), total);
    Some(shares)
}

#[test]
fn allocate_pro_rata_matches() {
    let mut inputs = random(100, |rng| {
        (rng.random_range(0..10_000_000_000), std::array::from_fn(|_| rng.random_range(0..50)))
    });
    inputs.push((100, [0; 6]));
    check(AllocateProRata::new, allocate_pro_rata, &inputs);
}
