use super::{assert_blames, assert_holds, at_each_size};
use twinkernel::algorithms::{gather, scatter};
use twinkernel_tests::prelude::*;

#[test]
fn values_are_gathered_and_the_last_of_an_index_is_scattered() {
    at_each_size(|context, len| {
        let (room, values) = (len / 2 + 1, Vec::from_iter((0..len).map(|at| at as u16)));
        let indices = random(len, |r| r.random_range(0..room as u32));
        let mut expected = vec![7; room];
        indices.iter().zip(&values).for_each(|(&index, &value)| expected[index as usize] = value);
        let (mut values, at) =
            (context.upload(&values).unwrap(), context.upload(&indices).unwrap());
        let mut target = context.filled(room, 7).unwrap();
        scatter(&values, &at, &mut target).unwrap();
        assert_holds(&target, &expected);
        gather(&target, &at, &mut values).unwrap();
        assert_holds(
            &values,
            &Vec::from_iter(indices.iter().map(|&index| expected[index as usize])),
        );
    });
}

#[test]
fn an_index_out_of_range_is_a_fault_of_the_call() {
    on_every_backend(|context| {
        let values = context.upload(&[Some(1.5), None, Some(2.5)]).unwrap();
        let indices = context.upload(&[2, 3, u32::MAX]).unwrap();
        let [mut gathered, mut target] = [3; 2].map(|len| context.filled(len, None).unwrap());
        let details = "index out of bounds: the len is 3 but the index is 3";
        let (call, queued) = (line!(), gather(&values, &indices, &mut gathered));
        queued.unwrap();
        assert_eq!(assert_blames(call, &gathered, details).index(), 1);
        let (call, queued) = (line!(), scatter(&values, &indices, &mut target));
        queued.unwrap();
        assert_eq!(assert_blames(call, &target, details).index(), 1);
    });
}
