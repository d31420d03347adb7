//! `verify` for map kernels.

use super::assert_at;
use twinkernel::{Finding, FindingKind, Tolerance};
use twinkernel_tests::prelude::*;

/// It has neither `Debug` nor `PartialEq`.
#[gpu]
#[derive(Clone, Copy)]
struct Order {
    product: usize,
    count: u8,
}

#[gpu_kernel]
fn cost(order: Order, #[uniform] extra: u8, prices: &[f32]) -> Option<f32> {
    let count = order.count + extra;
    let price = prices[order.product];
    (price > 0.0).then(|| price.ln() * f32::from(count) + price)
}

#[test]
fn a_right_kernel_has_no_finding() {
    let orders =
        random(100, |r| Order { product: r.random_range(0..3), count: r.random_range(0..99) });
    on_every_backend(|context| {
        let prices = context.upload(&[9.0, 1.5, -1.0, 0.25]).unwrap();
        let kernel = Cost::new(context, 7, prices.slice(1..));
        for orders in [&orders[..], &[]] {
            let report = kernel.verify(orders).wait().unwrap();
            assert!(report.is_ok() && report.findings().is_empty(), "{report}");
        }
    });
}

#[test]
fn each_bad_item_is_a_finding_with_its_input_and_line() {
    let orders =
        [(0, 1), (0, 250), (0, 2), (5, 3)].map(|(product, count)| Order { product, count });
    on_every_backend(|context| {
        let report = Cost::new(context, 7, vec![2.0]).verify(&orders).wait().unwrap();
        let [overflow, overrun] = report.findings() else { panic!("{report}") };
        assert_at(overflow, FindingKind::Overflow, "order.count + extra");
        assert_at(overrun, FindingKind::Fault, "prices[order.product]");
        assert_eq!((overflow.index(), overrun.index()), (1, 3));
        assert_eq!(overrun.input(), "order = Order { product: 5, count: 3 }");
    });
}

#[test]
fn a_report_counts_all_findings_and_shows_a_few() {
    let kernel = Cost::new(&ComputeContext::cpu(), 0, Vec::new());
    let report =
        pollster::block_on(kernel.verify(&[Order { product: 0, count: 0 }; 2500])).unwrap();
    assert_eq!((report.finding_count(), report.findings().len()), (2500, 1000));
    assert!(report.findings().iter().map(Finding::index).eq(0..1000));
    let text = report.to_string();
    assert!(
        text.contains("2500 findings in 2500 inputs") && text.ends_with("and 2495 more"),
        "{text}"
    );
}

#[test]
fn an_input_that_does_not_fit_is_an_error() {
    let kernel = Cost::new(&ComputeContext::cpu(), 0, vec![1.0]);
    let error = kernel.verify(&[Order { product: 1 << 32, count: 0 }]).wait().unwrap_err();
    assert!(error.to_string().contains("does not fit 32 bits"), "{error}");
}

/// The library's `tan` and `std`'s sometimes differ in the last bit.
#[gpu_kernel]
fn slope(x: f32, wanted: Option<f32>) -> [f32; 12] {
    assert!(wanted.is_none_or(|wanted| wanted == x.tan()));
    let mut out = [0.0; 12];
    out[10] = x.tan();
    out
}

fn angles() -> Vec<(f32, Option<f32>)> {
    random(2000, |random| (random.random_range(-50.0..50.0), None))
}

/// Each angle at which a context differs from `std`, with its result.
fn inexact(context: &ComputeContext) -> Vec<(f32, f32)> {
    let results = Slope::new(context).execute_batch(&angles()).wait().unwrap();
    let all = angles().into_iter().zip(results).map(|((x, _), result)| (x, result[10]));
    all.filter(|&(x, result)| x.tan() != result).collect()
}

#[test]
fn a_difference_shows_the_input_and_both_values() {
    on_every_backend(|context| {
        let (x, actual) = inexact(context)[0];
        let inputs = [(0.0, None), (x, None)];
        let report = Slope::new(context).verify_with(&inputs, Tolerance::exact()).wait().unwrap();
        let [finding] = report.findings() else { panic!("{report}") };
        assert_eq!(finding.kind(), FindingKind::Mismatch);
        let values = [finding.expected(), finding.actual()].map(|it| it.unwrap().parse().unwrap());
        assert_eq!([x.tan(), actual], values as [f32; 2]);
        let shown = format!(
            "`result[10]` differs from the plain function's\n  input 1:  x = {x}, wanted = None\n  \
             expected: {}\n  actual:   {actual}",
            x.tan()
        );
        assert!(report.to_string().ends_with(&shown), "{report}");
    });
}

#[test]
fn a_panic_of_the_plain_function_alone_is_a_finding() {
    let context = ComputeContext::cpu();
    let (x, result) = inexact(&context)[0];
    let report =
        Slope::new(&context).verify(&[(x, Some(result)), (0.0, Some(0.0))]).wait().unwrap();
    let [finding] = report.findings() else { panic!("{report}") };
    assert!(finding.expected().unwrap().starts_with("a panic: assertion failed"), "{report}");
}

#[test]
fn the_tolerance_decides_about_floats() {
    let context = ComputeContext::cpu();
    let findings = |tolerance| {
        Slope::new(&context).verify_with(&angles(), tolerance).wait().unwrap().finding_count()
    };
    assert_eq!(findings(Tolerance::exact()), inexact(&context).len());
    assert_eq!(findings(Tolerance::exact().with_ulps(4)), 0);
}

#[gpu_kernel(instances(<f32>, <f64>))]
fn product<T: Copy + core::ops::Mul<Output = T>>(a: T, b: T) -> T {
    a * b
}

#[test]
fn each_instance_is_compared_with_its_own_function() {
    let (context, exact) = (ComputeContext::cpu(), Tolerance::exact());
    assert!(
        Product::<f32>::new(&context).verify_with(&[(0.1, 3.0)], exact).wait().unwrap().is_ok()
    );
    assert!(
        Product::<f64>::new(&context).verify_with(&[(0.1, 3.0)], exact).wait().unwrap().is_ok()
    );
}
