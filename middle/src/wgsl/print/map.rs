//! The entry point of a map kernel.

use super::{attempts, kernel::Kernel};
use crate::wgsl::build::{Address, Array, Builder, Location, Shader, Value, Words};
use naga::{BinaryOperator as Op, BuiltIn};
use twinkernel_ir::shader::{LaunchWord, MAP_GROUP_SIZE, Setting};
use twinkernel_ir::{Item, Operand, Scalar, Type, walk};

const LIGHT_ITEMS: usize = crate::passes::LIGHT_ITEMS as usize;

/// The entry point, and its workgroup size.
pub fn entry_point(
    shader: &mut Shader,
    kernel: &mut Kernel,
    items: &[Item],
) -> (naga::Function, [u32; 3]) {
    let output = shader.element_type(Array::Output);
    let output_variable = shader.program.output_variable();
    let fills_words = output_variable.is_none();
    let per_thread = if fills_words { 4 >> output.size().trailing_zeros().min(2) } else { 1 };
    (shader.interface.is_map, shader.interface.items_per_thread) = (true, per_thread);
    let vector = shader.words_type(naga::VectorSize::Tri);

    let mut b = Builder::entry_point(shader);
    let id = b.argument("id", vector, Some(BuiltIn::GlobalInvocationId));
    let (column, row) = (b.part(id, 0), b.part(id, 1));
    let row_threads = b.launch_word(LaunchWord::RowThreads);
    let earlier = b.apply(Op::Multiply, row, row_threads);
    let thread = b.apply(Op::Add, earlier, column);

    let load = |b: &mut Builder, index: Value| arguments(b, items, index);
    let call = |b: &mut Builder, kernel: &Kernel, index: Value, arguments| {
        kernel.run(b, arguments, |b| in_whole_map(b, index))
    };
    let compute = |b: &mut Builder, kernel: &Kernel, index: Value| match kernel.patience {
        Some(patience) => {
            let in_map = in_whole_map(b, index);
            attempts::run_item(b, kernel, patience, in_map, |b| load(b, index))
        }
        None => {
            let arguments = load(b, index);
            call(b, kernel, index, arguments)
        }
    };
    let store = |b: &mut Builder, index: Value, result| {
        let location = b.locate(Array::Output, index);
        if let Some(result) = result {
            b.write(location, output, result);
        } else {
            let variable = b.private(output_variable.expect("what is not returned is there"));
            b.copy(Some(variable), location, output);
        }
    };
    let map_one = |b: &mut Builder, kernel: &mut Kernel, index: Value| {
        let count = b.len(Array::Output);
        let has_item = b.apply(Op::Less, index, count);
        b.when(has_item, |b| {
            let result = compute(b, kernel, index);
            store(b, index, result);
            kernel.report_cut(b, |b| in_whole_map(b, index));
        });
    };
    if per_thread > 1 {
        fill_words(&mut b, kernel, thread, |b, kernel, index| {
            compute(b, kernel, index).expect("a small output is returned")
        });
    } else if kernel.is_light_map {
        b.shader.interface.items_per_thread = LIGHT_ITEMS as u32;
        let indices = light_indices(&mut b, thread);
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

/// A workgroup takes consecutive items: a run for each thread, or rows of one for each thread.
fn light_indices(b: &mut Builder, thread: Value) -> [Value; LIGHT_ITEMS] {
    let group = b.apply_word(Op::Divide, thread, MAP_GROUP_SIZE);
    let skipped = b.apply_word(Op::Multiply, group, MAP_GROUP_SIZE * (LIGHT_ITEMS as u32 - 1));
    let in_rows = [b.apply(Op::Add, thread, skipped), b.word(MAP_GROUP_SIZE)];
    let in_runs = [b.apply_word(Op::Multiply, thread, LIGHT_ITEMS as u32), b.word(1)];
    let takes_neighbours = b.setting(Setting::TakesNeighbours);
    let [first, step] = [0, 1].map(|at| b.select(takes_neighbours, in_runs[at], in_rows[at]));
    let mut next = first;
    std::array::from_fn(|_| {
        let after = b.apply(Op::Add, next, step);
        std::mem::replace(&mut next, after)
    })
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

/// The entry's arguments. The items that it takes in variables are put there.
fn arguments(b: &mut Builder, items: &[Item], index: Value) -> Vec<Value> {
    let program = b.shader.program;
    let (mut parameters, mut arguments) = (program.entry().parameters.iter(), Vec::new());
    for (item, Item { ty, .. }) in (0..).zip(items) {
        if let Some(variable) = program.item_variable(item) {
            if b.shader.uses_private(variable) || program.output_variable() == Some(variable) {
                let variable = b.private(variable);
                fetch(b, item, index, &|b, from| b.copy(Some(from), variable, ty));
            }
            continue;
        }
        let parameter = Operand::Value(*parameters.next().expect("each other item is a parameter"));
        let mut is_used = false;
        walk(&program.entry().body, &mut |s| s.operands(&mut |o| is_used |= *o == parameter));
        arguments.push(if is_used { argument(b, item, ty, index) } else { b.zero(ty) });
    }
    arguments
}

fn argument(b: &mut Builder, item: u32, ty: &Type, index: Value) -> Value {
    let variable = b.local("item", ty);
    let from_buffer = b.nested(|b| {
        fetch(b, item, index, &|b, from| {
            let value = b.read(from, ty);
            b.store(variable, value);
        });
    });
    if let Some(scalar) = ty.as_scalar().filter(|scalar| scalar.is_integer()) {
        let condition = b.setting(Setting::IsRange(item));
        let accept = b.nested(|b| {
            let value = range_value(b, item, scalar, index);
            b.store(variable, value);
        });
        b.push(naga::Statement::If { condition, accept, reject: from_buffer });
    } else {
        b.extend(from_buffer);
    }
    b.load(variable)
}

/// Has `take` read an item from its buffer, or from the output if the pipeline works in place.
fn fetch(b: &mut Builder, item: u32, index: Value, take: &dyn Fn(&mut Builder, Location)) {
    let from = |b: &mut Builder, array| {
        b.nested(|b| {
            let location = b.locate(array, index);
            take(b, location);
        })
    };
    let reject = from(b, Array::Item(item));
    if b.shader.element_type(Array::Item(item)) != b.shader.element_type(Array::Output) {
        return b.extend(reject);
    }
    let (condition, accept) = (b.setting(Setting::IsInPlace(item)), from(b, Array::Output));
    b.push(naga::Statement::If { condition, accept, reject });
}

fn range_value(b: &mut Builder, item: u32, scalar: Scalar, index: Value) -> Value {
    let start = b.launch_word(LaunchWord::RangeLow(item));
    let low = b.apply(Op::Add, start, index);
    if scalar.size() < 8 {
        return b.scalar_in(low, scalar);
    }
    let (high, carries) =
        (b.launch_word(LaunchWord::RangeHigh(item)), b.apply(Op::Less, low, start));
    let carry = b.cast(carries, Scalar::Bool, Scalar::U32);
    let high = b.apply(Op::Add, high, carry);
    b.join_halves([low, high], scalar)
}
