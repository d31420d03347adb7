//! Every kind of element comes back from a buffer, and means the same to a kernel.

use super::assert_refused;
use glam::{BVec3A, DVec3, Mat3, Mat3A, Mat4, Quat, Vec3, Vec3A};
use std::{cmp::Ordering, fmt::Debug};
use twinkernel::Element;
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Particle {
    position: [f32; 3],
    mass: f32,
    id: u32,
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Flags(bool, bool, f32);

/// rustc reorders these fields.
#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Ragged {
    small: u8,
    large: u64,
    #[cfg(any())]
    absent: String,
    #[cfg(test)]
    medium: i16,
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed)]
struct Packed(u32, f32);

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape<T> {
    Empty,
    Circle(T),
    Box { size: [T; 2], filled: bool },
}

/// Calls `check` with an identity kernel, and also goes through a buffer with no kernel.
macro_rules! round_trips {
    ($($name:ident: $ty:ty = $values:expr;)+) => {$(
        #[test]
        fn $name() {
            #[gpu_kernel]
            fn identity(value: $ty) -> $ty {
                value
            }

            check(Identity::new, identity, &$values);
            through_buffers::<$ty>(&$values);
        }
    )+};
}

fn through_buffers<T: Element + Debug + PartialEq>(values: &[T]) {
    on_every_backend(|context| {
        assert_eq!(context.upload(values).unwrap().read().wait().unwrap(), values);
        assert_eq!(context.filled(3, values[1]).unwrap().read().wait().unwrap(), [values[1]; 3]);
    });
}

round_trips! {
    a_struct_with_an_array: Particle = [0, 1, 2].map(|id| Particle { position: [1.0, 2.0, id as f32], mass: 0.5, id });
    bools_before_a_float: Flags = [Flags(true, false, 1.5), Flags(false, true, -2.0)];
    a_float_before_a_vector: (f32, Vec3) = [(1.0, Vec3::X), (2.0, Vec3::new(3.0, 4.0, 5.0))];
    reordered_fields: Ragged = [1, 200].map(|small| Ragged { small, large: u64::MAX - 1, medium: -3 });
    a_packed_struct: Packed = [Packed(1, 2.0), Packed(3, 4.0)];
    a_generic_enum: Shape<u16> = [Shape::Empty, Shape::Box { size: [1, 2], filled: true }, Shape::Circle(7)];
    enums_of_core: (Option<u8>, Result<i64, char>, Ordering) = [
        (None, Ok(-1), Ordering::Less),
        (Some(3), Err('é'), Ordering::Greater),
        (Some(0), Ok(0), Ordering::Equal),
    ];
    odd_bytes: [u8; 3] = [[1, 2, 3], [4, 5, 6], [7, 8, 9]];
    sizes: (usize, isize) = [(0, -1), (u32::MAX as usize, i32::MIN as isize)];
    nothing: [u32; 0] = [[], []];
    glam_types: (Vec3A, Mat3, Quat, Mat4, DVec3, BVec3A) = [1.0, 2.0].map(|x| (
        Vec3A::new(x, 2.0, 3.0),
        Mat3::from_rotation_z(x),
        Quat::from_rotation_y(x),
        Mat4::from_translation(Vec3::new(x, 5.0, 6.0)),
        DVec3::new(x.into(), 7.0, 8.0),
        BVec3A::new(true, x > 1.5, false),
    ));
    half_floats: half::f16 = [0.5, -3.0, 1e4].map(half::f16::from_f32);
}

#[test]
fn a_padded_matrix_is_an_element() {
    through_buffers(&[1.0, 2.0].map(Mat3A::from_rotation_z));
}

#[test]
fn the_longest_tuple_is_an_element() {
    let row = |n| (n, 1u16, 2u32, 3u64, 4i8, 5i16, 6i32, 7i64, 8f32, 9f64, true, 'x');
    through_buffers(&[0u8, 1].map(row));
}

#[test]
fn a_kernel_sees_each_field_where_the_host_put_it() {
    #[gpu_kernel]
    fn weigh(ragged: Ragged, #[uniform] flag: bool, #[uniform] shape: Shape<u64>) -> u64 {
        let size = match shape {
            Shape::Box { size, filled: true } if flag => size[1],
            _ => 0,
        };
        ragged.large + ragged.small as u64 * 10 + ragged.medium as u64 * 100 + size
    }

    let shape = Shape::Box { size: [1, 1 << 40], filled: true };
    let inputs =
        [Ragged { small: 1, large: 2, medium: 3 }, Ragged { small: 4, large: 5, medium: 6 }];
    check(|context| Weigh::new(context, true, shape), |ragged| weigh(ragged, true, shape), &inputs);
}

#[test]
fn zeros_are_zeros_of_a_plain_struct() {
    on_every_backend(|context| {
        let zero = Particle { position: [0.0; 3], mass: 0.0, id: 0 };
        assert_eq!(context.zeros::<Particle>(2).unwrap().read().wait().unwrap(), [zero; 2]);
    });
}

#[test]
fn a_size_past_32_bits_is_never_truncated() {
    #[gpu_kernel]
    fn offset(index: usize, #[uniform] by: isize, table: &[Option<usize>]) -> usize {
        (index as isize + by) as usize + table.len()
    }

    let large = 1 << 32;
    on_every_backend(|context| {
        assert_refused(context.upload(&[1, large]), &["element 1", "32 bits"]);
        assert_refused(context.filled(2, [large]), &["32 bits"]);
        let mut buffer = context.upload(&[1usize, 2]).unwrap();
        assert_refused(buffer.write(&[3, large]), &["element 1"]);
        assert_eq!(buffer.read().wait().unwrap(), [1, 2]);

        let mut kernel = Offset::new(context, 1, &[None]);
        assert_refused(kernel.execute_batch(&[0, 1, large]).wait(), &["item 2", "32 bits"]);
        assert_refused(kernel.map(large - 1..large + 1, &mut buffer), &["`index`", "32 bits"]);
        assert!(kernel.validate_input(&5).is_valid() && !kernel.validate_input(&large).is_valid());
        let each = kernel.execute_each(&[0, large, 5]).wait().unwrap();
        assert!(matches!(each[..], [Ok(2), Err(_), Ok(7)]), "{each:?}");

        kernel.set_by(-(1 << 31) - 1);
        assert_refused(kernel.execute(0).wait(), &["`by`", "32 bits"]);
        kernel.set_by(0);
        kernel.set_table(&[Some(large)]);
        assert_refused(kernel.execute(0).wait(), &["element 0 of `table`"]);
    });
}
