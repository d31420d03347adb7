//! The limits past which a kernel is refused. `docs/language.md` states them.

/// Brackets inside brackets. The parser recurses on them, on the compiler's own stack.
pub(crate) const BRACKET_DEPTH: usize = 64;
/// Expressions inside expressions, where `a + b + c` counts as three.
pub(crate) const EXPRESSION_DEPTH: usize = 256;
/// Tokens of one statement or arm with no `,` among them, on each of which the parser may recurse.
pub(crate) const UNBROKEN_TOKENS: usize = 8192;
/// Lists of generic arguments inside each other, whose commas do not end the parser's recursion.
pub(crate) const ANGLE_DEPTH: usize = 2048;
/// Expressions inside expressions, counted through calls.
pub(crate) const CALL_DEPTH: usize = 1024;
/// Layers and leaves of a generic argument, or of a type that is left to inference.
pub(crate) const TYPE_SIZE: u32 = 512;
/// The same of any other type. One that doubles in each `let` or alias soon passes this.
pub(crate) const ANY_TYPE_SIZE: u32 = 16_384;
/// Impls that are passed, one inside the other, to prove a bound.
pub(crate) const PROOF_DEPTH: u32 = 64;
/// Further bounds that the proof of one may ask for.
pub(crate) const PROOF_STEPS: u32 = 65_536;
/// Distinct pairs of a function and its generic arguments.
pub(crate) const INSTANTIATIONS: usize = 4096;
/// Calls of macros, each in the expansion of the last.
pub(crate) const MACRO_DEPTH: usize = 1024;
/// Tokens of one expansion, and of all that one kernel reaches.
pub(crate) const MACRO_TOKENS: usize = 4_000_000;
/// In the chain of macros, each name costs one level of rustc's recursion limit, which is 128.
pub(crate) const OUTSIDE_NAMES: usize = 100;
/// One variable, parameter or workgroup array.
pub(crate) const VALUE_BYTES: u64 = 64 * 1024;
pub(crate) const CONSTANT_BYTES: u64 = 1024 * 1024;
/// Interpreter steps for one constant.
pub(crate) const CONSTANT_STEPS: u64 = 5_000_000;
/// Expressions in a kernel once its helpers are inlined.
pub(crate) const KERNEL_SIZE: usize = 400_000;
/// Alternatives that the `|` patterns of a guarded arm multiply out to.
pub(crate) const PATTERN_ALTERNATIVES: usize = 64;
/// The option `stack`.
pub(crate) const STACK_DEPTH: u32 = 16_384;
/// What one recursion keeps for all its calls together.
pub(crate) const STACK_BYTES: u64 = 256 * 1024;
/// Recursion in a constant. It is also rustc's default.
pub(crate) const CONSTANT_DEPTH: u32 = 128;
