//! Atomic operations, on elements that are kept as their unsigned bits.

use super::module::Module;
use super::out::Emit;
use super::{Language, scalar};
use twinkernel_ir::{AtomicOp, BinaryOp, Scalar};

/// An operation with its operands, which are in the order that the IR visits them.
pub struct Update<'a> {
    pub op: AtomicOp,
    pub scalar: Scalar,
    pub element: &'a str,
    pub is_shared: bool,
    pub operands: &'a [String],
}

impl Update<'_> {
    fn held(&self) -> Scalar {
        if self.scalar.size() == 8 { Scalar::U64 } else { Scalar::U32 }
    }

    fn bits(&self, value: &str) -> String {
        scalar::bitcast(value, self.scalar, self.held())
    }

    fn number(&self, bits: &str) -> String {
        scalar::bitcast(bits, self.held(), self.scalar)
    }
}

impl Module<'_> {
    /// Writes the operation, and stores the old value to the variable `result` if there is one.
    pub fn atomic(&mut self, update: &Update, result: Option<&str>) {
        let Update { op, scalar, element, is_shared, operands } = *update;
        self.interface.needs.atomic64 |= scalar.size() == 8;
        let (width, is_cuda) = (scalar.bits(), self.dialect.language == Language::Cuda);
        let bits = Vec::from_iter(operands.iter().map(|operand| update.bits(operand))).join(", ");
        let name = |names| self.atomic_function(names, scalar);
        let on_bits = |names| update.number(&format!("{}(&{element}, {bits})", name(names)));
        let on_number = |names, operand: &str| {
            let space = if is_shared { "SHARED" } else { "GLOBAL" };
            format!("{}(({space} {}*)&{element}, {operand})", name(names), scalar.name())
        };
        let old = match op {
            AtomicOp::Load => update.number(&format!("ATOMIC_LOAD_{width}(&{element})")),
            AtomicOp::Store(_) => format!("ATOMIC_STORE_{width}(&{element}, {bits})"),
            AtomicOp::Swap(_) => on_bits(["Exch", "xchg"]),
            AtomicOp::CompareExchange { .. } => on_bits(["CAS", "cmpxchg"]),
            AtomicOp::Add(_) if scalar.is_float() && is_cuda => on_number(["Add"; 2], &operands[0]),
            AtomicOp::Subtract(_) if scalar.is_float() && is_cuda => {
                on_number(["Add"; 2], &format!("-{}", operands[0]))
            }
            _ if scalar.is_float() => return self.update_float(update, result),
            AtomicOp::Add(_) => on_bits(["Add", "add"]),
            AtomicOp::Subtract(_) => {
                update.number(&format!("{}(&{element}, 0u - {bits})", name(["Add", "add"])))
            }
            AtomicOp::Min(_) => on_number(["Min", "min"], &operands[0]),
            AtomicOp::Max(_) => on_number(["Max", "max"], &operands[0]),
            AtomicOp::And(_) => on_bits(["And", "and"]),
            AtomicOp::Or(_) => on_bits(["Or", "or"]),
            AtomicOp::Xor(_) => on_bits(["Xor", "xor"]),
        };
        match result {
            Some(result) => self.line(format_args!("{result} = {old};")),
            None => self.line(format_args!("(void){old};")),
        }
    }

    fn atomic_function(&self, [cuda, opencl]: [&str; 2], scalar: Scalar) -> String {
        match self.dialect.language {
            Language::Cuda => format!("atomic{cuda}"),
            Language::OpenCl if scalar.size() == 8 => format!("atom_{opencl}"),
            Language::OpenCl => format!("atomic_{opencl}"),
        }
    }

    fn update_float(&mut self, update: &Update, result: Option<&str>) {
        let Update { op, scalar, element, operands, .. } = *update;
        let (old, operand) = (update.number("expected"), &operands[0]);
        let new = match op {
            AtomicOp::Min(_) => format!("fmin({old}, {operand})"),
            AtomicOp::Max(_) => format!("fmax({old}, {operand})"),
            AtomicOp::Subtract(_) => scalar::binary(BinaryOp::Subtract, scalar, &old, operand),
            _ => scalar::binary(BinaryOp::Add, scalar, &old, operand),
        };
        let (held, exchange) =
            (update.held().name(), self.atomic_function(["CAS", "cmpxchg"], scalar));
        self.block("", |this| {
            this.line(format!(
                "{held} expected, seen = ATOMIC_LOAD_{}(&{element});",
                scalar.bits()
            ));
            let attempt = |this: &mut Self| {
                this.line("expected = seen;");
                this.line(format!(
                    "seen = {exchange}(&{element}, expected, {});",
                    update.bits(&new)
                ));
            };
            this.braces("do", attempt, " while (seen != expected);");
            result.inspect(|result| this.line(format_args!("{result} = {old};")));
        });
    }
}
