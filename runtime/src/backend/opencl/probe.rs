//! What a type's name means.
//!
//! A driver tells only the name of a typedef or a struct. So the user's text is compiled again with
//! a small kernel after it, which reports the bytes of some values of that type.

use super::program::{Compiler, Kernel, error};
use crate::{Error, Result, signature::Shape};
use opencl3::memory::{Buffer, CL_MEM_WRITE_ONLY, ClMem};
use opencl3::{command_queue::CommandQueue, context::Context, types::CL_BLOCKING};
use std::collections::HashMap;
use std::ptr::{null, null_mut};
use twinkernel_ir::Scalar;

/// Of a larger struct, only the size and these first bytes are checked.
const MOST_BYTES: usize = 256;

const SCALARS: [(&str, Scalar); 10] = [
    ("char", Scalar::I8),
    ("uchar", Scalar::U8),
    ("short", Scalar::I16),
    ("ushort", Scalar::U16),
    ("int", Scalar::I32),
    ("uint", Scalar::U32),
    ("long", Scalar::I64),
    ("ulong", Scalar::U64),
    ("float", Scalar::F32),
    ("double", Scalar::F64),
];
const VECTOR_LENS: [&str; 6] = ["", "2", "3", "4", "8", "16"];

/// The shape and the size of a type that OpenCL has itself.
pub fn built_in(name: &str) -> Option<(Shape, usize)> {
    if name == "void" {
        return Some((Shape::Any(1), 1));
    }
    let (scalar, len) =
        name.split_at(name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(name.len()));
    let scalar = match &*scalar.replace("unsigned ", "u") {
        "half" => Scalar::U16,
        scalar => SCALARS.iter().find(|(known, _)| *known == scalar)?.1,
    };
    let len: u32 = VECTOR_LENS.contains(&len).then(|| len.parse().unwrap_or(1))?;
    // Text comes as `char`, and Rust has it in bytes.
    let number = if name == "char" { Shape::Integer(1) } else { Shape::Number(scalar) };
    Some((number.times(scalar.size(), len), (scalar.size() * len.next_power_of_two()) as usize))
}

pub struct Probe<'a> {
    compiler: &'a Compiler,
    context: &'a Context,
    queue: &'a CommandQueue,
    code: &'a str,
    options: &'a str,
    known: HashMap<String, (Shape, usize)>,
}

impl<'a> Probe<'a> {
    pub fn new(
        compiler: &'a Compiler,
        context: &'a Context,
        queue: &'a CommandQueue,
        code: &'a str,
        options: &'a str,
    ) -> Self {
        Self { compiler, context, queue, code, options, known: HashMap::new() }
    }

    /// With the size.
    pub fn shape(&mut self, ty: &str) -> Result<(Shape, usize)> {
        if !self.known.contains_key(ty) {
            let found = self.find(ty)?;
            self.known.insert(ty.into(), found);
        }
        Ok(self.known[ty].clone())
    }

    fn find(&self, ty: &str) -> Result<(Shape, usize)> {
        let scalars =
            SCALARS.iter().filter(|(_, it)| *it != Scalar::F64 || self.compiler.has_doubles);
        let names = Vec::from_iter(
            scalars.flat_map(|(name, _)| VECTOR_LENS.map(|len| format!("{name}{len}"))),
        );
        let mut body =
            format!("((__global uint*)twinkernel_out)[0] = sizeof({ty});\n#ifdef __clang__\n");
        for (number, name) in (1..).zip(&names) {
            body += &format!(
                "if (__builtin_types_compatible_p({ty}, {name})) twinkernel_out[4] = {number};\n"
            );
        }
        let answer = self.run("", &(body + "#endif"), 5)?;
        let size = u32::from_le_bytes(answer.as_chunks().0[0]) as usize;
        if let Some(known) =
            usize::from(answer[4]).checked_sub(1).and_then(|at| built_in(names.get(at)?))
        {
            return Ok(known);
        }
        // Without braces, the numbers of an initialiser go to a struct's scalars in order.
        let len = size.min(MOST_BYTES);
        let (mut constants, mut body) = (String::new(), String::new());
        for (index, number) in ["1,", "-1,"].into_iter().enumerate() {
            constants +=
                &format!("__constant {ty} twinkernel_{index} = {{ {} }};\n", number.repeat(len));
            body += &format!(
                "for (int twinkernel_i = 0; twinkernel_i < {len}; twinkernel_i++) \
                 twinkernel_out[{index} * {len} + twinkernel_i] = ((__constant uchar*)&twinkernel_{index})[twinkernel_i];\n"
            );
        }
        match self.run(&constants, &body, 2 * len.max(1)) {
            Ok(bytes) => Ok((
                numbers_in(&bytes[..len], &bytes[len..]).unwrap_or(Shape::Any(size)),
                size.max(1),
            )),
            Err(Error::Unsupported(_)) => Ok((Shape::Any(size), size.max(1))),
            Err(other) => Err(other),
        }
    }

    /// Gives the `len` bytes of `twinkernel_out`, which start as zeros.
    #[expect(unsafe_code)]
    fn run(&self, constants: &str, body: &str, len: usize) -> Result<Vec<u8>> {
        let code = format!(
            "{}\n{constants}__kernel void twinkernel_probe(__global uchar* twinkernel_out) {{\n{body}\n}}\n",
            self.code
        );
        let program = self.compiler.build(self.context, &code, self.options)?;
        let kernel = Kernel::new(&program, "twinkernel_probe", self.compiler.device)?;
        let (kernel, mut bytes) = (kernel.lock(), vec![0; len]);
        // SAFETY: the kernel takes one buffer, and writes no more than `len` bytes of it.
        let mut run = || unsafe {
            let mut out = Buffer::<u8>::create(self.context, CL_MEM_WRITE_ONLY, len, null_mut())?;
            self.queue.enqueue_write_buffer(&mut out, CL_BLOCKING, 0, &bytes, &[])?;
            kernel.set_arg(0, &out.get())?;
            self.queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &1, &1, &[])?;
            self.queue.enqueue_read_buffer(&out, CL_BLOCKING, 0, &mut bytes, &[])
        };
        run().map_err(error).and(Ok(bytes))
    }
}

/// The layout of a struct whose scalars are all 1 in `ones`, and all -1 in `minus_ones`.
fn numbers_in(ones: &[u8], minus_ones: &[u8]) -> Option<Shape> {
    let (mut fields, mut at) = (Vec::new(), 0);
    while at < ones.len() {
        let is = |one: &[u8], minus_one: &[u8]| {
            at % one.len() == 0
                && ones[at..].starts_with(one)
                && minus_ones[at..].starts_with(minus_one)
        };
        let integer = [8, 4, 2, 1]
            .into_iter()
            .find(|&size| is(&1u64.to_le_bytes()[..size], &[0xff; 8][..size]));
        let shape = match integer {
            Some(size) => Shape::Integer(size),
            None if is(&1f64.to_le_bytes(), &(-1f64).to_le_bytes()) => Shape::Number(Scalar::F64),
            None if is(&1f32.to_le_bytes(), &(-1f32).to_le_bytes()) => Shape::Number(Scalar::F32),
            // Padding, or a type such as `bool`.
            None => Shape::Any(1),
        };
        let size = shape.end();
        fields.extend((!matches!(shape, Shape::Any(_))).then_some((at, shape)));
        at += size;
    }
    (!fields.is_empty()).then_some(Shape::Struct(fields))
}
