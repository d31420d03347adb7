//! Interpreters and decoders for small instruction sets.

use twinkernel_tests::prelude::*;

#[gpu]
mod stack_machine {
    #[derive(Clone, Copy, Debug)]
    pub enum Op {
        Push(i32),
        Add,
        Mul,
        Div,
        Dup,
        SkipIfZero,
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Trap {
        StackOverflow,
        StackUnderflow,
        Arithmetic,
    }

    #[derive(Default)]
    pub struct Stack {
        slots: [i32; 6],
        len: usize,
    }

    impl Stack {
        pub fn push(&mut self, value: i32) -> Result<(), Trap> {
            *self.slots.get_mut(self.len).ok_or(Trap::StackOverflow)? = value;
            self.len += 1;
            Ok(())
        }

        pub fn pop(&mut self) -> Result<i32, Trap> {
            self.len = self.len.checked_sub(1).ok_or(Trap::StackUnderflow)?;
            Ok(self.slots[self.len])
        }

        pub fn apply(&mut self, op: impl FnOnce(i32, i32) -> Option<i32>) -> Result<(), Trap> {
            let (right, left) = (self.pop()?, self.pop()?);
            self.push(op(left, right).ok_or(Trap::Arithmetic)?)
        }
    }
}
use stack_machine::{Op, Stack, Trap};

#[gpu_kernel]
fn run_stack_program(program: [Op; 10]) -> Result<i32, Trap> {
    let mut stack = Stack::default();
    let mut ops = program.iter();
    while let Some(op) = ops.next() {
        match op {
            Op::Push(value) => stack.push(*value)?,
            Op::Add => stack.apply(i32::checked_add)?,
            Op::Mul => stack.apply(i32::checked_mul)?,
            Op::Div => stack.apply(i32::checked_div)?,
            Op::Dup => {
                let top = stack.pop()?;
                stack.push(top)?;
                stack.push(top)?;
            }
            Op::SkipIfZero => {
                if stack.pop()? == 0 {
                    ops.next();
                }
            }
        }
    }
    stack.pop()
}

#[test]
fn run_stack_program_matches() {
    let ops = [Op::Add, Op::Mul, Op::Div, Op::Dup, Op::SkipIfZero];
    let inputs = random(150, |rng| {
        std::array::from_fn(|i| match ops.get(rng.random_range(0..8)) {
            Some(&op) if i >= 2 => op,
            _ => Op::Push(rng.random_range(-3..9)),
        })
    });
    check(RunStackProgram::new, run_stack_program, &inputs);
}

#[gpu]
const fn field(word: u32, low: u32, width: u32) -> u32 {
    (word >> low) & ((1 << width) - 1)
}

/// Runs one RV32I arithmetic instruction, or returns the word if it is not one.
#[gpu_kernel]
fn riscv_step(mut registers: [u32; 32], word: u32) -> Result<[u32; 32], u32> {
    const OP_IMM: u32 = 0b001_0011;
    const OP: u32 = 0b011_0011;
    const LUI: u32 = 0b011_0111;
    let [rd, rs1, rs2] = [7, 15, 20].map(|low| field(word, low, 5) as usize);
    let alternate = field(word, 30, 1) == 1;
    let result = match field(word, 0, 7) {
        LUI => word & 0xFFFF_F000,
        opcode @ (OP | OP_IMM) => {
            let a = registers[rs1];
            let b = if opcode == OP { registers[rs2] } else { (word as i32 >> 20) as u32 };
            match field(word, 12, 3) {
                0 if opcode == OP && alternate => a.wrapping_sub(b),
                0 => a.wrapping_add(b),
                1 => a.wrapping_shl(b),
                2 => u32::from((a as i32) < b as i32),
                3 => (a < b).into(),
                4 => a ^ b,
                5 if alternate => (a as i32).wrapping_shr(b) as u32,
                5 => a.wrapping_shr(b),
                6 => a | b,
                _ => a & b,
            }
        }
        _ => return Err(word),
    };
    if rd != 0 {
        registers[rd] = result;
    }
    Ok(registers)
}

#[test]
fn riscv_step_matches() {
    let inputs = random(150, |rng| {
        let opcode = [0x13, 0x13, 0x33, 0x33, 0x37, 0x63][rng.random_range(0..6)];
        (rng.random(), rng.random::<u32>() & !0x7F | opcode)
    });
    check(RiscvStep::new, riscv_step, &inputs);
}

/// Runs a Brainfuck program on four input bytes and returns its tape.
#[gpu_kernel]
fn tape_machine(input: [u8; 4], code: &[u8]) -> Option<[u8; 8]> {
    let mut tape = [0u8; 8];
    let mut input = input.into_iter();
    let (mut pc, mut head) = (0usize, 0usize);
    for _ in 0..1000 {
        let Some(&command) = code.get(pc) else { return Some(tape) };
        let cell = tape.get_mut(head)?;
        match (command, *cell) {
            (b'+', _) => *cell = cell.wrapping_add(1),
            (b'-', _) => *cell = cell.wrapping_sub(1),
            (b',', _) => *cell = input.next().unwrap_or(0),
            (b'>', _) => head += 1,
            (b'<', _) => head = head.checked_sub(1)?,
            (b'[', 0) | (b']', 1..) => {
                let step = if command == b'[' { 1 } else { -1 };
                let mut depth = step;
                while depth != 0 {
                    pc = pc.checked_add_signed(step)?;
                    match code.get(pc)? {
                        b'[' => depth += 1,
                        b']' => depth -= 1,
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        pc += 1;
    }
    None
}

#[test]
fn tape_machine_matches() {
    const MULTIPLY: &[u8] = b",>,<[->[->+>+<<]>>[-<<+>>]<<<]>>>>,>,";
    check(
        |context| TapeMachine::new(context, MULTIPLY),
        |input| tape_machine(input, MULTIPLY),
        &random(80, |rng| rng.random::<[u8; 4]>().map(|byte| byte % 10)),
    );
}

#[gpu]
#[derive(Clone, Copy, Debug, Default)]
struct Chip8 {
    v: [u8; 16],
    index: u16,
    pc: u16,
}

/// Runs the register instructions of CHIP-8 until the program ends or 64 have run.
#[gpu_kernel]
fn run_chip8(rom: [u8; 32]) -> Chip8 {
    let mut cpu = Chip8::default();
    for _ in 0..64 {
        let pc = usize::from(cpu.pc);
        let Some(&[high, low]) = rom.get(pc..pc + 2) else { break };
        let address = u16::from_be_bytes([high, low]) & 0x0FFF;
        let (x, y) = (usize::from(high & 0xF), usize::from(low >> 4));
        cpu.pc += 2;
        match (high >> 4, low & 0xF) {
            (0x1, _) => cpu.pc = address,
            (0x3, _) if cpu.v[x] == low => cpu.pc += 2,
            (0x4, _) if cpu.v[x] != low => cpu.pc += 2,
            (0x6, _) => cpu.v[x] = low,
            (0x7, _) => cpu.v[x] = cpu.v[x].wrapping_add(low),
            (0x8, 0x3) => cpu.v[x] ^= cpu.v[y],
            (0x8, 0x4) => {
                let (sum, carry) = cpu.v[x].overflowing_add(cpu.v[y]);
                cpu.v[x] = sum;
                cpu.v[0xF] = carry as u8;
            }
            (0x8, 0x6) => (cpu.v[x], cpu.v[0xF]) = (cpu.v[y] >> 1, cpu.v[y] & 1),
            (0xA, _) => cpu.index = address,
            _ => (),
        }
    }
    cpu
}

#[test]
fn run_chip8_matches() {
    let inputs = random(100, |rng| {
        let mut rom = rng.random::<[u8; 32]>();
        for word in rom.chunks_mut(2) {
            let group = [0x30, 0x40, 0x60, 0x70, 0x80, 0x80, 0xA0][rng.random_range(0..7)];
            word[0] = group | word[0] & 3;
            word[1] &= 0x37;
        }
        rom[30..].copy_from_slice(&[0x10, 0x08]);
        rom
    });
    check(RunChip8::new, run_chip8, &inputs);
}

#[gpu]
mod heap {
    #[derive(Clone, Copy, Debug)]
    pub enum Value {
        Nil,
        Int(i32),
        Pointer(u8),
    }

    impl Value {
        pub fn address(&self) -> Option<usize> {
            if let Self::Pointer(address) = self { Some(*address as usize) } else { None }
        }
    }
}
use heap::Value;

/// Marks the cells that `roots` reach, clears the others, and counts those.
#[gpu_kernel]
fn mark_and_sweep(mut cells: [[Value; 2]; 12], roots: [Value; 3]) -> ([[Value; 2]; 12], usize) {
    let mut marked = [false; 12];
    let mut grey = [0; 32];
    let mut len = 0;
    for address in roots.iter().filter_map(Value::address) {
        grey[len] = address;
        len += 1;
    }
    while len > 0 {
        len -= 1;
        let cell = grey[len];
        if std::mem::replace(&mut marked[cell], true) {
            continue;
        }
        for value in &cells[cell] {
            if let Some(address) = value.address()
                && !marked[address]
            {
                grey[len] = address;
                len += 1;
            }
        }
    }
    for (cell, _) in cells.iter_mut().zip(marked).filter(|(_, live)| !live) {
        cell.fill(Value::Nil);
    }
    (cells, marked.iter().filter(|&&live| !live).count())
}

#[test]
fn mark_and_sweep_matches() {
    let value = |byte: u8| match byte {
        0..40 => Value::Nil,
        40..100 => Value::Int(byte.into()),
        _ => Value::Pointer(byte % 12),
    };
    let inputs = random(80, |rng| {
        let cells = rng.random::<[[u8; 2]; 12]>().map(|cell| cell.map(value));
        (cells, rng.random::<[u8; 3]>().map(value))
    });
    check(MarkAndSweep::new, mark_and_sweep, &inputs);
}
