//! `core::any`.

/// The host's has an order and a hash too, which a kernel cannot know.
#[derive(Clone, Copy, PartialEq, Eq)]
struct TypeId(u32);

impl TypeId {
    pub fn of<T>() -> TypeId {
        TypeId(intrinsic::type_number::<T>())
    }
}
