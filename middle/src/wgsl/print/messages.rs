//! Writes printed records and the numbers of a panic to the [`MessageArea`].

use crate::wgsl::build::{Builder, Callee, Shader, Update, Value, Variable};
use naga::{AtomicFunction, BinaryOperator as Op, MathFunction};
use twinkernel_ir::shader::{LaunchWord, MessageArea};
use twinkernel_ir::{AtomicOp, Operand, PrivateId, Program, RecordId, Scalar};

/// The functions that the shader has for its messages.
pub struct Messages {
    area: MessageArea,
    /// Takes a record's length and whether it is a message's last. Gives where it goes, or 0.
    reserve: Option<Callee>,
    /// One takes a ticket if the thread is the lowest so far. The other takes a position and a word.
    notes: Option<[Callee; 2]>,
    /// An item may start again, and must not print the same twice.
    has_attempts: bool,
}

impl Messages {
    pub fn new(shader: &mut Shader, area: MessageArea, has_attempts: bool) -> Self {
        shader.interface.messages = area;
        let reserve = area.has_log.then(|| reserve(shader, area, has_attempts));
        let notes = area.has_notes().then(|| [take_ticket(shader, area), note(shader, area)]);
        Self { area, reserve, notes, has_attempts }
    }

    /// Starts an item or a thread.
    pub fn start(&self, b: &mut Builder, index: impl FnOnce(&mut Builder) -> Value) {
        if self.area.has_log || self.area.record_words > 0 {
            let index = index(b);
            b.set(Variable::Index, index);
        }
        if self.area.has_log && self.has_attempts {
            clear(b, Variable::RecordsLogged);
        }
    }

    pub fn start_attempt(&self, b: &mut Builder) {
        if self.area.has_log {
            clear(b, Variable::RecordsMet);
        }
        self.forget_notes(b);
    }

    pub fn show(&self, b: &mut Builder, program: &Program, record: RecordId, words: Vec<Value>) {
        let index = b.get(Variable::Index);
        if !program.is_printed(record) {
            let [take_ticket, note] = self.notes.as_ref().expect("a record has room");
            b.call(take_ticket, vec![index]);
            for word in [b.word(record.0)].into_iter().chain(words) {
                let noted = b.get(Variable::WordsNoted);
                let position = b.apply_word(Op::Add, noted, 1 + self.area.value_words);
                b.call(note, vec![position, word]);
                let (next, most) =
                    (b.apply_word(Op::Add, noted, 1), b.word(self.area.record_words));
                let next = b.math(MathFunction::Min, [next, most]);
                b.set(Variable::WordsNoted, next);
            }
            return;
        }
        let all: Vec<_> = [b.word(record.0 + 1), index].into_iter().chain(words).collect();
        let is_last = program.formats.records[record.index()].is_last;
        let arguments = vec![b.word(all.len() as u32), b.word(is_last.into())];
        let reserve = self.reserve.as_ref().expect("a kernel that prints has a log");
        let start = b.call(reserve, arguments).expect("it has a result");
        let has_room = b.apply_word(Op::NotEqual, start, 0);
        b.when(has_room, |b| {
            for (offset, word) in (0..).zip(all) {
                let pointer = word_at(b, start, offset);
                b.store(pointer, word);
            }
        });
    }

    /// Ends the notes of a thread that has stopped with `code`, and whose check left `values`.
    pub fn finish_notes(&self, b: &mut Builder, index: Value, code: Value, values: &[PrivateId]) {
        let Some([take_ticket, note]) = &self.notes else { return };
        b.call(take_ticket, vec![index]);
        let values: Vec<_> = values.iter().map(|value| b.get(Variable::Private(*value))).collect();
        for (position, word) in (0..).zip([code].into_iter().chain(values)) {
            let position = b.word(position);
            b.call(note, vec![position, word]);
        }
        self.forget_notes(b);
    }

    fn forget_notes(&self, b: &mut Builder) {
        if self.area.has_notes() {
            clear(b, Variable::Ticket);
        }
        if self.area.record_words > 0 {
            clear(b, Variable::WordsNoted);
        }
    }
}

/// An index as a fault word has it, which is never 0.
pub fn complement(b: &mut Builder, index: Value) -> Value {
    let highest = b.word(u32::MAX - 1);
    let index = b.math(MathFunction::Min, [index, highest]);
    b.apply_word(Op::ExclusiveOr, index, u32::MAX)
}

fn clear(b: &mut Builder, variable: Variable) {
    let zero = b.word(0);
    b.set(variable, zero);
}

/// Where a part starts that lies so many words before the fault slot.
fn before_slot(b: &mut Builder, words: u32) -> Value {
    let slot = b.launch_word(LaunchWord::FaultSlot);
    b.apply_word(Op::Subtract, slot, words)
}

fn has_area(b: &mut Builder) -> Value {
    let slot = b.launch_word(LaunchWord::FaultSlot);
    b.apply_word(Op::NotEqual, slot, 0)
}

fn word_at(b: &mut Builder, start: Value, offset: u32) -> Value {
    let (position, words) =
        (b.apply_word(Op::Add, start, offset), b.variable(Variable::FaultSlots));
    b.element(words, position)
}

/// Gives the old word.
fn update(b: &mut Builder, pointer: Value, op: fn(Operand) -> AtomicOp, value: Value) -> Value {
    let (op, operands) = (op(0u32.into()), &[value]);
    let update = Update { op, scalar: Scalar::U32, operands, wants_result: true };
    b.atomic(pointer, &update).expect("its result is wanted")
}

fn reserve(shader: &mut Shader, area: MessageArea, has_attempts: bool) -> Callee {
    let word = shader.word_type();
    let mut b = Builder::new(shader, "reserve_record");
    let (len, is_last) = (b.argument("len", word, None), b.argument("is_last", word, None));
    b.function.result = Some(naga::FunctionResult { ty: word, binding: None });
    let (found, mut is_wanted) = (b.local("start", &Scalar::U32.into()), has_area(&mut b));
    if has_attempts {
        let (met, logged) = (b.get(Variable::RecordsMet), b.get(Variable::RecordsLogged));
        let is_new = b.apply(Op::GreaterEqual, met, logged);
        is_wanted = b.apply(Op::And, is_wanted, is_new);
        let met = b.apply_word(Op::Add, met, 1);
        let logged = b.math(MathFunction::Max, [met, logged]);
        b.set(Variable::RecordsMet, met);
        b.set(Variable::RecordsLogged, logged);
    }
    b.when(is_wanted, |b| {
        let log = before_slot(b, area.words());
        let counter = word_at(b, log, MessageArea::LOG_USED);
        // A full log counts no further, so the counter cannot wrap.
        let (seen, zero) = (b.load(counter), b.word(0));
        let is_open = b.apply_word(Op::LessEqual, seen, MessageArea::LOG_CAPACITY);
        let asked = b.select(is_open, len, zero);
        let used = update(b, counter, AtomicOp::Add, asked);
        let end = b.apply(Op::Add, used, len);
        let condition = b.apply_word(Op::LessEqual, end, MessageArea::LOG_CAPACITY);
        let accept = b.nested(|b| {
            let records = b.apply_word(Op::Add, log, MessageArea::LOG_RECORDS);
            let start = b.apply(Op::Add, records, used);
            b.store(found, start);
        });
        let reject = b.nested(|b| {
            let [low, high] = [0, 1].map(|half| word_at(b, log, MessageArea::LOG_LOST + half));
            let before = update(b, low, AtomicOp::Add, is_last);
            let carries = b.apply_word(Op::Equal, before, u32::MAX);
            b.when(carries, |b| b.atomic_statement(high, AtomicFunction::Add, is_last, None));
        });
        b.push(naga::Statement::If { condition, accept, reject });
    });
    let value = Some(b.load(found));
    b.push(naga::Statement::Return { value });
    b.declare()
}

/// A ticket counts only if its thread is still the lowest once it has it. A lower thread then comes
/// later, and so takes a higher one. The second look depends on the ticket, to keep that order.
fn take_ticket(shader: &mut Shader, area: MessageArea) -> Callee {
    let word = shader.word_type();
    let mut b = Builder::new(shader, "take_ticket");
    let index = b.argument("index", word, None);
    let (held, has_area) = (b.get(Variable::Ticket), has_area(&mut b));
    let has_none = b.apply_word(Op::Equal, held, 0);
    let is_due = b.apply(Op::And, has_area, has_none);
    b.when(is_due, |b| {
        let (notes, own) = (before_slot(b, area.notes_words()), complement(b, index));
        let lowest = word_at(b, notes, MessageArea::LOWEST);
        let before = update(b, lowest, AtomicOp::Max, own);
        let is_lowest = b.apply(Op::LessEqual, before, own);
        b.when(is_lowest, |b| {
            let (tickets, one) = (word_at(b, notes, MessageArea::TICKETS), b.word(1));
            let taken = update(b, tickets, AtomicOp::Add, one);
            let nothing = b.apply_word(Op::ShiftRight, taken, 31);
            let now = update(b, lowest, AtomicOp::Max, nothing);
            let is_still_lowest = b.apply(Op::Equal, now, own);
            b.when(is_still_lowest, |b| {
                let ticket = b.apply(Op::Add, taken, one);
                let ticket = b.apply_word(Op::ShiftLeft, ticket, MessageArea::TICKET_SHIFT);
                b.set(Variable::Ticket, ticket);
            });
        });
    });
    b.declare()
}

fn note(shader: &mut Shader, area: MessageArea) -> Callee {
    let word = shader.word_type();
    let mut b = Builder::new(shader, "note_word");
    let (position, value) = (b.argument("position", word, None), b.argument("value", word, None));
    let ticket = b.get(Variable::Ticket);
    let has_ticket = b.apply_word(Op::NotEqual, ticket, 0);
    let has_room = b.apply_word(Op::Less, position, 1 + area.value_words + area.record_words);
    let is_wanted = b.apply(Op::And, has_ticket, has_room);
    b.when(is_wanted, |b| {
        let (notes, offset) =
            (before_slot(b, area.notes_words()), b.apply(Op::Add, position, position));
        let start = b.apply(Op::Add, notes, offset);
        let halves = [
            b.apply_word(Op::And, value, (1 << MessageArea::TICKET_SHIFT) - 1),
            b.apply_word(Op::ShiftRight, value, MessageArea::TICKET_SHIFT),
        ];
        for (offset, half) in (MessageArea::HALVES..).zip(halves) {
            let (pointer, marked) =
                (word_at(b, start, offset), b.apply(Op::InclusiveOr, ticket, half));
            b.atomic_statement(pointer, AtomicFunction::Max, marked, None);
        }
    });
    b.declare()
}
