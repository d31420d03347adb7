use super::{SAME, Then, assert_holds};
use twinkernel::algorithms::*;
use twinkernel_tests::{assert_refused, prelude::*};

#[test]
fn a_wrong_argument_is_named_and_changes_nothing() {
    let test = |context: &ComputeContext| {
        let [mut three, mut two] = [3, 2].map(|len| context.filled(len, 7f32).unwrap());
        let (flags, mut counts) = (context.filled(3, true).unwrap(), context.filled(1, 7).unwrap());
        let foreign = ComputeContext::cpu().zeros::<f32>(1).unwrap();
        assert_refused(sum(&three, &mut two), &["`total` has 2", "must have 1"]);
        assert_refused(sum(&foreign, &mut two.slice_mut(..1)), &["`total`", "another context"]);
        assert_refused(min(&three.slice(..0), &mut two.slice_mut(..1)), &["`values` is empty"]);
        assert_refused(max(&three.slice(..9), &mut two.slice_mut(..1)), &["0..9"]);
        assert_refused(inclusive_scan(&three, &mut two), &["`sums` has 2", "must have 3"]);
        assert_refused(compact(&three, &flags, &mut two, &mut counts), &["`kept` has 2"]);
        assert_refused(sort(&mut three.slice_mut(2..5)), &["2..5"]);
        assert_refused(sort_by_key(&mut three, &mut two), &["`values` has 2"]);
        for width in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            assert_refused(histogram(&three, 0.0, width, &mut counts), &["`width`"]);
        }
        assert_refused(matmul([1, 3, 2], &three, &three, &mut two), &["`b` has 3", "must have 6"]);
        assert_refused(matmul([usize::MAX; 3], &three, &three, &mut two), &["`a` has 3"]);
        assert_holds(&two, &[7.0; 2]);
        assert_holds(&counts, &[7]);
    };
    on_every_backend(test);
}

#[gpu_kernel]
fn share(parts: u32) -> u32 {
    120 / parts
}

#[test]
fn a_fault_in_the_input_reaches_the_results() {
    let test = |context: &ComputeContext| {
        let [mut keys, mut sums, mut total] =
            [2100, 2100, 1].map(|len| context.zeros(len).unwrap());
        Share::new(context).map(0..2100, &mut keys).unwrap();
        inclusive_scan(&keys, &mut sums).unwrap();
        max(&sums, &mut total).unwrap();
        fault("divide by zero", "120 / parts", 0).assert(total.read().wait());

        keys.fill(1).unwrap();
        sum(&keys, &mut total).unwrap();
        assert_holds(&total, &[2100]);
    };
    on_every_backend(test);
}

#[test]
fn a_wrong_argument_beside_an_operator_is_named_and_changes_nothing() {
    on_every_backend(|context| {
        let [five, mut two, mut one] = [5, 2, 1].map(|len| context.filled(len, (7, 7)).unwrap());
        let [keys, mut pair, mut count] = [5, 2, 1].map(|len| context.filled(len, 7u32).unwrap());
        let (op, foreign) = (Then::new(context), Then::new(&ComputeContext::cpu()));
        assert_refused(reduce(&five, SAME, &op, &mut two), &["`total` has 2"]);
        assert_refused(reduce(&five, SAME, &foreign, &mut one), &["`then`", "another context"]);
        assert_refused(map_reduce(&op, (&five, &two), SAME, &op, &mut one), &["`second` has 2"]);
        assert_refused(reduce_rows(2, &five, SAME, &op, &mut two), &["no whole rows of 2"]);
        assert_refused(reduce_rows(5, &five, SAME, &op, &mut two), &["`totals` has 2"]);
        assert_refused(reduce_columns(0, &five, SAME, &op, &mut two), &["no whole rows of 0"]);
        assert_refused(reduce_segments(&keys, &five, SAME, &op, &mut two), &["must have 4"]);
        let by_key = reduce_by_key(&keys, &five, &op, &mut pair, &mut one, &mut count);
        assert_refused(by_key, &["`totals` has 1"]);
        assert_refused(inclusive_scan_by(&five, SAME, &op, &mut two), &["`results` has 2"]);
        assert_refused(argsort(&keys, &mut pair), &["`indices` has 2"]);
        assert_refused(argmin(&keys.slice(..0), &mut count), &["`values` is empty"]);
        assert_refused(top_k(&keys.slice(..1), &mut pair, &mut count), &["has only 1"]);
        assert_refused(gather(&five, &keys, &mut two), &["`gathered` has 2"]);
        assert_refused(scatter(&five, &pair, &mut two), &["`indices` has 2"]);
        assert_holds(&two, &[(7, 7); 2]);
        assert_holds(&pair, &[7; 2]);
    });
}
