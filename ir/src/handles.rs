//! Indices into a program's and a function's lists.

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

handle!(FunctionId);
handle!(ConstantId);
handle!(MemoryId);
handle!(UniformId);
handle!(PrivateId);
handle!(SiteId);
handle!(RecordId);

handle!(
    /// A value that is defined once, and is visible in the rest of its block and the blocks inside.
    ValueId
);
handle!(
    /// A variable, visible in its whole function.
    LocalId
);
handle!(
    /// Names a block or a loop. Unique within a function.
    Label
);
