//! What the compiler knows of the kernel library, whose text is in `codegen/library`.

pub(crate) mod macros;
#[cfg(test)]
mod manual;
