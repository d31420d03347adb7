use super::{Line, SAME, Then, assert_holds, at_each_size, chained, lines, then};
use twinkernel::algorithms::{exclusive_scan_by, inclusive_scan_by, map_reduce, reduce, sort_by};
use twinkernel::fuse;
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn line_at(at: u32, offset: u16, #[uniform] salt: u8) -> Line {
    (at.wrapping_mul(0x9e37_79b9) | 1, u32::from(offset) + u32::from(salt))
}

#[test]
fn reductions_and_scans_keep_the_order_of_their_values() {
    at_each_size(|context, len| {
        // It need not be an identity, since it is used once.
        let (start, lines, op) = ((3, 5), lines(len), Then::new(context));
        let mut running = vec![start];
        lines.iter().for_each(|&line| running.push(then(running[running.len() - 1], line)));
        let values = context.upload(&lines).unwrap();
        let [mut results, mut total] = [len, 1].map(|len| context.zeros(len).unwrap());
        reduce(&values, start, &op, &mut total).unwrap();
        assert_holds(&total, &running[len..]);
        inclusive_scan_by(&values, start, &op, &mut results).unwrap();
        assert_holds(&results, &running[1..]);
        if len < 100_000 {
            exclusive_scan_by(&values, start, &op, &mut results).unwrap();
            assert_holds(&results, &running[..len]);
        }
    });
}

#[test]
fn a_map_is_reduced_in_the_order_of_its_items() {
    at_each_size(|context, len| {
        let offsets = Vec::from_iter((0..len).map(|at| at as u16));
        let mapped =
            Vec::from_iter((7..).zip(&offsets).map(|(at, &offset)| line_at(at, offset, 9)));
        let (offsets, mut total) = (context.upload(&offsets).unwrap(), context.zeros(1).unwrap());
        let (kernel, op) = (LineAt::new(context, 9), Then::new(context));
        map_reduce(&kernel, (7..7 + len as u32, &offsets), SAME, &op, &mut total).unwrap();
        assert_holds(&total, &[chained(&mapped)]);
    });
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stretch {
    Empty,
    Of { first: usize, last: usize, digits: [u8; 3], is_odd: bool },
}

/// Its assertion holds only for neighbours, and so for no padding.
#[gpu_kernel]
fn join(left: Stretch, right: Stretch, #[uniform] gap: usize, swapped: &[u8]) -> Stretch {
    let Stretch::Of { first, last: end, digits, is_odd } = left else { return right };
    let Stretch::Of { first: start, last, digits: more, is_odd: other } = right else {
        return left;
    };
    assert!(end + gap == start, "{end} is not next to {start}");
    let digits = [digits[0], more[1], digits[2].max(more[2]).max(swapped[0])];
    Stretch::Of { first, last, digits, is_odd: is_odd != other }
}

#[gpu_kernel]
fn stretch_at(at: usize) -> Stretch {
    Stretch::Of { first: at, last: at, digits: [at as u8; 3], is_odd: true }
}

#[test]
fn an_operator_takes_any_element_and_has_uniforms_and_tables() {
    on_every_backend(|context| {
        let (op, len) = (Join::new(context, 1, [0]), 1300);
        let mut running = Stretch::Empty;
        let expected = Vec::from_iter((0..len).map(|at| {
            running = join(running, stretch_at(at), 1, &[0]);
            running
        }));
        let [mut values, mut results, mut total] =
            [len, len, 1].map(|len| context.filled(len, Stretch::Empty).unwrap());
        StretchAt::new(context).map(0..len, &mut values).unwrap();
        inclusive_scan_by(&values, Stretch::Empty, &op, &mut results).unwrap();
        assert_holds(&results, &expected);
        map_reduce(&StretchAt::new(context), 0..len, Stretch::Empty, &op, &mut total).unwrap();
        assert_holds(&total, &expected[len - 1..]);
    });
}

#[test]
fn a_fault_in_an_operator_is_on_its_line() {
    on_every_backend(|context| {
        let values = Vec::from_iter((0..3000).filter(|&at| at != 2500).map(stretch_at));
        let (values, op) = (context.upload(&values).unwrap(), Join::new(context, 1, [0]));
        let [mut results, mut total] =
            [2999, 1].map(|len| context.filled(len, Stretch::Empty).unwrap());
        reduce(&values, Stretch::Empty, &op, &mut total).unwrap();
        inclusive_scan_by(&values, Stretch::Empty, &op, &mut results).unwrap();
        for buffer in [total, results] {
            let error = buffer.read().wait().unwrap_err();
            let found = error.as_fault().unwrap();
            assert_eq!(found.details(), "2499 is not next to 2501");
            fault("is not next to", "end + gap == start", found.index())
                .assert(Err::<(), _>(error));
        }
    });
}

#[test]
fn a_fault_in_the_map_names_its_item() {
    #[gpu_kernel]
    fn look_up(at: u32, #[uniform] bad: u32, table: &[Line]) -> Line {
        table[if at % bad == bad - 1 { at } else { 0 } as usize]
    }

    on_every_backend(|context| {
        for bad in [6, 2051] {
            let (kernel, mut total) =
                (LookUp::new(context, bad, [SAME]), context.zeros(1).unwrap());
            map_reduce(&kernel, 0..5000, SAME, &Then::new(context), &mut total).unwrap();
            let (error, item) = (total.read().wait().unwrap_err(), bad as usize - 1);
            assert!(error.to_string().ends_with(&format!("the len is 1 but the index is {item}")));
            fault("out of bounds", "table[if at % bad", item).assert(Err::<(), _>(error));
        }
    });
}

#[test]
fn a_map_that_may_not_end_is_reduced_in_pieces() {
    #[gpu_kernel]
    fn steps(start: u32) -> [u64; 16] {
        assert!(start != 140_000, "a late item");
        let (mut x, mut counts) = (start % 16, [0; 16]);
        while x > 1 {
            (x, counts[15]) = (if x % 2 == 0 { x / 2 } else { 3 * x + 1 }, counts[15] + 1);
        }
        counts
    }

    on_backends(Backend::DEVICES_AND_CPU, |context| {
        let (kernel, mut total) = (Steps::new(context), context.zeros(1).unwrap());
        kernel.map_sum(0..132_000, &mut total).unwrap();
        assert_eq!(total.read().wait().unwrap()[0][15], (0..132_000).map(|at| steps(at)[15]).sum());
        kernel.map_sum(0..140_001, &mut total).unwrap();
        fault("a late item", "start != 140_000", 140_000).assert(total.read().wait());
    });
}

#[test]
fn elements_may_be_large_or_empty_and_an_operator_may_be_fused() {
    #[gpu_kernel]
    fn widest(a: [u32; 25], b: [u32; 25]) -> [u32; 25] {
        std::array::from_fn(|at| a[at].max(b[at]))
    }

    #[gpu_kernel]
    fn by_last(a: [u32; 25], b: [u32; 25]) -> std::cmp::Ordering {
        (a[24] % 9).cmp(&(b[24] % 9))
    }

    #[gpu_kernel]
    fn neither(a: [u8; 0], _b: [u8; 0]) -> [u8; 0] {
        a
    }

    #[gpu_kernel]
    fn same(line: Line) -> Line {
        line
    }

    on_every_backend(|context| {
        let mut rows = random(70, |r| r.random::<[u32; 25]>());
        let mut results = context.zeros(70).unwrap();
        inclusive_scan_by(
            &context.upload(&rows).unwrap(),
            [0; 25],
            &Widest::new(context),
            &mut results,
        )
        .unwrap();
        assert_eq!(results.read().wait().unwrap()[69], rows.iter().copied().fold([0; 25], widest));

        let (mut sorted, mut total) = (context.upload(&rows).unwrap(), context.zeros(1).unwrap());
        reduce(&sorted, [0; 25], &Widest::new(context), &mut total).unwrap();
        assert_eq!(total.read().wait().unwrap(), results.slice(69..).read().wait().unwrap());
        sort_by(&mut sorted, &ByLast::new(context)).unwrap();
        rows.sort_by(|a, b| by_last(*a, *b));
        assert_holds(&sorted, &rows);

        let mut nothing = context.zeros(1).unwrap();
        reduce(&context.zeros(9).unwrap(), [], &Neither::new(context), &mut nothing).unwrap();
        assert_holds(&nothing, &[[]]);

        let (op, mut total) =
            (fuse(Then::new(context), Same::new(context)), context.zeros(1).unwrap());
        reduce(&context.upload(&lines(100)).unwrap(), SAME, &op, &mut total).unwrap();
        assert_holds(&total, &[chained(&lines(100))]);
    });
}
