//! The entry point of a map kernel.

use super::kernel::Kernel;
use crate::wgsl::build::{Address, Array, Builder, Shader, Value, Words};
use naga::{BinaryOperator as Op, BuiltIn};
use twinkernel_ir::shader::{LaunchWord, MAP_GROUP_SIZE, Setting};
use twinkernel_ir::{Item, Operand, Program, Scalar, Statement, Type, walk};

const LIGHT_ITEMS: usize = 4;
const MOST_LIGHT_STATEMENTS: usize = 32;

/// The entry point, and its workgroup size.
pub fn entry_point(
    shader: &mut Shader,
    kernel: &mut Kernel,
    items: &[Item],
) -> (naga::Function, [u32; 3]) {
    let output = shader.element_type(Array::Output);
    let per_thread = 4 >> output.size().trailing_zeros().min(2);
    shader.interface.items_per_thread = per_thread;
    let vector = shader.words_type(naga::VectorSize::Tri);

    let mut b = Builder::entry_point(shader);
    let id = b.argument("id", vector, Some(BuiltIn::GlobalInvocationId));
    let (column, row) = (b.part(id, 0), b.part(id, 1));
    let row_threads = b.launch_word(LaunchWord::RowThreads);
    let earlier = b.apply(Op::Multiply, row, row_threads);
    let thread = b.apply(Op::Add, earlier, column);

    let load = |b: &mut Builder, index: Value| -> Vec<Value> {
        (0..).zip(items).map(|(id, item)| argument(b, id, &item.ty, index)).collect()
    };
    let call = |b: &mut Builder, kernel: &Kernel, index: Value, arguments| {
        kernel.run(b, arguments, |b| in_whole_map(b, index)).expect("a map has a result")
    };
    let store = |b: &mut Builder, index: Value, result| {
        let location = b.locate(Array::Output, index);
        b.write(location, output, result);
    };
    let map_one = |b: &mut Builder, kernel: &mut Kernel, index: Value| {
        let count = b.len(Array::Output);
        let has_item = b.apply(Op::Less, index, count);
        b.when(has_item, |b| {
            let arguments = load(b, index);
            let result = call(b, kernel, index, arguments);
            store(b, index, result);
            kernel.report_cut(b, |b| in_whole_map(b, index));
        });
    };
    if per_thread > 1 {
        fill_words(&mut b, kernel, thread, |b, kernel, index| {
            let arguments = load(b, index);
            call(b, kernel, index, arguments)
        });
    } else if is_light(b.shader.program, items, output) {
        b.shader.interface.items_per_thread = LIGHT_ITEMS as u32;
        let indices = striped_indices(&mut b, thread);
        let count = b.len(Array::Output);
        let condition = b.apply(Op::Less, indices[LIGHT_ITEMS - 1], count);
        let accept = b.nested(|b| {
            for (index, arguments) in indices.map(|index| (index, load(b, index))) {
                let result = call(b, kernel, index, arguments);
                store(b, index, result);
            }
        });
        let reject =
            b.nested(|b| indices[..LIGHT_ITEMS - 1].iter().for_each(|&at| map_one(b, kernel, at)));
        b.push(naga::Statement::If { condition, accept, reject });
    } else {
        map_one(&mut b, kernel, thread);
    }
    (b.take_function(), [MAP_GROUP_SIZE, 1, 1])
}

/// Whether memory bounds the kernel's speed, which then takes several loads in flight to reach.
fn is_light(program: &Program, items: &[Item], output: &Type) -> bool {
    let (mut statements, mut loops) = (0, false);
    for function in &program.functions {
        walk(&function.body, &mut |statement| {
            statements += 1;
            loops |= matches!(statement, Statement::Loop { .. } | Statement::For { .. });
        });
    }
    let is_small = |ty: &Type| ty.size() <= 8 && ty.scalar_count() <= 2;
    !loops
        && statements <= MOST_LIGHT_STATEMENTS
        // Anything larger is copied by a loop.
        && program.constants.is_empty()
        && program.memories.iter().all(|table| table.element.scalar_count() <= 4)
        && program.uniforms.iter().all(|uniform| uniform.ty.scalar_count() <= 4)
        && items.iter().map(|item| &item.ty).chain([output]).all(is_small)
}

/// A workgroup takes consecutive items, in rows of one for each thread.
fn striped_indices(b: &mut Builder, thread: Value) -> [Value; LIGHT_ITEMS] {
    let group = b.apply_word(Op::Divide, thread, MAP_GROUP_SIZE);
    let skipped = b.apply_word(Op::Multiply, group, MAP_GROUP_SIZE * (LIGHT_ITEMS as u32 - 1));
    let first = b.apply(Op::Add, thread, skipped);
    std::array::from_fn(|row| b.apply_word(Op::Add, first, row as u32 * MAP_GROUP_SIZE))
}

fn in_whole_map(b: &mut Builder, index: Value) -> Value {
    let first = b.launch_word(LaunchWord::FirstItem);
    b.apply(Op::Add, first, index)
}

/// Each thread computes as many small results as make whole words, so that it needs no atomics.
/// Positions here count elements from the start of the binding, which is on a word's edge.
fn fill_words(
    b: &mut Builder,
    kernel: &mut Kernel,
    thread: Value,
    compute: impl FnOnce(&mut Builder, &Kernel, Value) -> Value,
) {
    let output = b.shader.element_type(Array::Output);
    let per_thread = b.shader.interface.items_per_thread;
    let word_count = per_thread * output.size() / 4;

    let (start, count) = (b.offset(Array::Output).expect("it is a buffer"), b.len(Array::Output));
    let end = b.apply(Op::Add, start, count);
    let skipped = b.apply_word(Op::Divide, start, per_thread);
    let run = b.apply(Op::Add, skipped, thread);
    let first = b.apply_word(Op::Multiply, run, per_thread);
    let has_items = b.apply(Op::Less, first, end);
    b.when(has_items, |b| {
        let words = b.local("words", &Type::Array(Type::from(Scalar::U32).into(), word_count));
        let first_word = b.apply_word(Op::Multiply, run, word_count);
        let end_byte = b.apply_word(Op::Multiply, end, output.size());
        // Gives pointers to each of the thread's words in the buffer, and to its copy.
        let each_word = |b: &mut Builder, copy: fn(&mut Builder, Value, Value)| {
            b.repeat(word_count, |b, word| {
                let position = b.apply(Op::Add, first_word, word);
                let byte = b.apply_word(Op::Multiply, position, 4);
                let is_bound = b.apply(Op::Less, byte, end_byte);
                b.when(is_bound, |b| {
                    let buffer = b.whole(Array::Output);
                    let pointers = (b.element(buffer, position), b.element(words, word));
                    copy(b, pointers.0, pointers.1);
                });
            });
        };

        let after = b.apply_word(Op::Add, first, per_thread);
        let (before_start, past_end) =
            (b.apply(Op::Less, first, start), b.apply(Op::Less, end, after));
        let is_at_edge = b.apply(Op::InclusiveOr, before_start, past_end);
        b.when(is_at_edge, |b| each_word(b, transfer));
        b.repeat(per_thread, |b, step| {
            let position = b.apply(Op::Add, first, step);
            // Before the start, it wraps to far past the count.
            let index = b.apply(Op::Subtract, position, start);
            let is_item = b.apply(Op::Less, index, count);
            b.when(is_item, |b| {
                let result = compute(b, kernel, index);
                let address = b.advance(Address::default(), step, output.size());
                b.write_words(Words::Plain(words), address, output, result);
            });
        });
        each_word(b, |b, buffer, copy| transfer(b, copy, buffer));
        kernel.report_cut(b, |b| {
            let position = b.math(naga::MathFunction::Max, [first, start]);
            let index = b.apply(Op::Subtract, position, start);
            in_whole_map(b, index)
        });
    });
}

fn transfer(b: &mut Builder, from: Value, to: Value) {
    let value = b.load(from);
    b.store(to, value);
}

/// An item, from whichever source the pipeline is set to.
fn argument(b: &mut Builder, item: u32, ty: &Type, index: Value) -> Value {
    let entry = b.shader.program.entry();
    let parameter = Operand::Value(entry.parameters[item as usize]);
    let mut is_used = false;
    walk(&entry.body, &mut |statement| statement.operands(&mut |o| is_used |= *o == parameter));
    if !is_used {
        return b.zero(ty);
    }

    let variable = b.local("item", ty);
    let from_buffer = |b: &mut Builder, array| {
        let location = b.locate(array, index);
        let value = b.read(location, ty);
        b.store(variable, value);
    };
    let mut choice = b.nested(|b| from_buffer(b, Array::Item(item)));
    let mut prefer = |b: &mut Builder, setting, accept| {
        let (condition, reject) = (b.setting(setting), std::mem::take(&mut choice));
        choice = b.nested(|b| b.push(naga::Statement::If { condition, accept, reject }));
    };
    if ty == b.shader.element_type(Array::Output) {
        let in_place = b.nested(|b| from_buffer(b, Array::Output));
        prefer(b, Setting::IsInPlace(item), in_place);
    }
    if let Some(scalar) = ty.as_scalar().filter(|scalar| scalar.is_integer()) {
        let from_range = b.nested(|b| {
            let value = range_value(b, item, scalar, index);
            b.store(variable, value);
        });
        prefer(b, Setting::IsRange(item), from_range);
    }
    b.extend(choice);
    b.load(variable)
}

fn range_value(b: &mut Builder, item: u32, scalar: Scalar, index: Value) -> Value {
    let start = b.launch_word(LaunchWord::RangeLow(item));
    if scalar.size() < 8 {
        let sum = b.apply(Op::Add, start, index);
        return b.scalar_in(sum, scalar);
    }
    let high = b.launch_word(LaunchWord::RangeHigh(item));
    let (start, index) = (b.join_halves([start, high], scalar), b.cast(index, Scalar::U32, scalar));
    b.apply(Op::Add, start, index)
}
