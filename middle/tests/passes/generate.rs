//! Seeded programs that are rich in what the passes look for: loops, jumps, and checks near an edge.

use twinkernel_ir::{
    BinaryOp, Block, Comparison, Function, Intrinsic, Item, KernelForm, Label, Literal, LocalId,
    Memory, MemoryId, MemorySpace, Operand, Operation, Place, Program, Root, Scalar, Site, SiteId,
    Statement, Step, Type, ValueId,
};

const SCALARS: u32 = 3;
const ARRAY: Root = Root::Local(LocalId(SCALARS));
const ARRAY_LEN: u32 = 12;

/// Xorshift.
pub struct Random {
    state: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1 }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state >> 20) as usize % limit
    }
}

/// A map kernel from two `u32`s and a table of them to a `u32`. Its variables, counters and most of
/// its arithmetic have the type `usual`, which is `U32` or `U64`.
pub fn program(seed: u64, usual: Scalar) -> Program {
    let word = Type::from(Scalar::U32);
    let mut locals = vec![usual.into(); SCALARS as usize];
    locals.push(Type::Array(Type::from(usual).into(), ARRAY_LEN));
    let parameters = vec![ValueId(0), ValueId(1)];
    let mut writer = Writer {
        random: Random::new(seed),
        usual,
        words: Vec::new(),
        function: Function {
            parameters,
            result: Some(word.clone()),
            values: vec![word.clone(); 2],
            locals,
            ..Function::default()
        },
        targets: Vec::new(),
        sites: 0,
    };
    for item in [ValueId(0), ValueId(1)] {
        let word = writer.convert(Operand::Value(item), Scalar::U32, usual);
        writer.words.push(word);
    }
    for _ in 0..5 {
        writer.statement(0);
    }
    writer.finish();
    let item = Item { name: "item".into(), ty: word.clone() };
    let site = |line| Site { line, ..Site::default() };
    Program {
        form: KernelForm::Map { items: vec![item; 2], output: word.clone() },
        memories: vec![Memory {
            name: "table".into(),
            element: word,
            space: MemorySpace::Table,
            atomic: false,
        }],
        sites: (0..writer.sites).map(site).collect(),
        functions: vec![writer.function],
        ..Program::default()
    }
}

/// The function's body is the block that is being written.
struct Writer {
    random: Random,
    function: Function,
    usual: Scalar,
    /// The numbers of that type in scope.
    words: Vec<Operand>,
    targets: Vec<Statement>,
    sites: u32,
}

impl Writer {
    fn below(&mut self, limit: usize) -> usize {
        self.random.below(limit)
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    fn site(&mut self) -> SiteId {
        self.sites += 1;
        SiteId(self.sites - 1)
    }

    fn value(&mut self, scalar: Scalar) -> ValueId {
        self.function.values.push(scalar.into());
        ValueId::new(self.function.values.len() - 1)
    }

    fn push(&mut self, statement: Statement) {
        self.function.body.push(statement);
    }

    fn define(&mut self, scalar: Scalar, operation: Operation) -> Operand {
        let value = self.value(scalar);
        self.push(Statement::Let(value, operation));
        Operand::Value(value)
    }

    fn binary(&mut self, scalar: Scalar, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.define(scalar, Operation::Binary { op, left, right, overflow: None })
    }

    fn compare(&mut self, comparison: Comparison, a: Operand, b: Operand) -> Operand {
        self.define(Scalar::Bool, Operation::Compare(comparison, a, b))
    }

    fn check(&mut self, condition: Operand) {
        let site = self.site();
        self.push(Statement::check(condition, site));
    }

    fn literal(&self, bits: u64) -> Operand {
        Literal::from_bits(self.usual, bits).into()
    }

    fn load(&mut self, place: impl Into<Place>) -> Operand {
        self.define(self.usual, Operation::Load(place.into()))
    }

    fn word(&mut self, depth: u32) -> Operand {
        use BinaryOp::{
            Add, And, Divide, Multiply, Or, Remainder, ShiftLeft, ShiftRight, Subtract,
        };
        let word = match self.below(if depth == 0 { 6 } else { 13 }) {
            0 => {
                let large = self.pick(&[1 << 16, 1 << 31, u32::MAX.into(), 1 << 32, u64::MAX]);
                let bits = self.pick(&[0, 1, 1, 2, 3, 8, 11, 12, large, large]);
                return self.literal(bits);
            }
            1..=4 => {
                let recent = self.below(self.words.len()).min(self.below(self.words.len()));
                return self.words[self.words.len() - 1 - recent];
            }
            5 => {
                let local = LocalId::new(self.below(SCALARS as usize));
                self.load(Root::Local(local))
            }
            6 => {
                let operands = vec![self.word(depth - 1), self.word(depth - 1)];
                let intrinsic = self.pick(&[Intrinsic::Min, Intrinsic::Max]);
                self.define(self.usual, Operation::Intrinsic(intrinsic, operands))
            }
            kind => {
                let ops = [Add, Add, Add, Subtract, Multiply, Divide, Remainder, And, Or];
                let op =
                    if kind == 7 { self.pick(&[ShiftLeft, ShiftRight]) } else { self.pick(&ops) };
                let scalar = match self.below(4) {
                    0 => {
                        self.pick(&[Scalar::I32, Scalar::U8, Scalar::I8, Scalar::I64, Scalar::I64])
                    }
                    _ => self.usual,
                };
                let left = self.number(scalar, depth - 1);
                let right = self.number(if kind == 7 { Scalar::U32 } else { scalar }, depth - 1);
                if matches!(op, Divide | Remainder) {
                    let divides =
                        self.compare(Comparison::Greater, right, Literal::zero(scalar).into());
                    self.check(divides);
                }
                let result = self.binary(scalar, op, left, right);
                self.convert(result, scalar, self.usual)
            }
        };
        self.words.push(word);
        word
    }

    fn convert(&mut self, operand: Operand, from: Scalar, to: Scalar) -> Operand {
        if from == to { operand } else { self.define(to, Operation::Cast(operand, to)) }
    }

    fn number(&mut self, scalar: Scalar, depth: u32) -> Operand {
        let word = self.word(depth);
        self.convert(word, self.usual, scalar)
    }

    fn condition(&mut self) -> Operand {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        if self.below(5) == 0 {
            let (a, b) = (self.condition(), self.condition());
            let op = self.pick(&[BinaryOp::And, BinaryOp::Or]);
            return self.binary(Scalar::Bool, op, a, b);
        }
        let scalar = self.pick(&[self.usual, self.usual, self.usual, Scalar::I32, Scalar::I64]);
        let (a, b) = (self.number(scalar, 1), self.number(scalar, 1));
        let comparison = self.pick(&[Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual]);
        self.compare(comparison, a, b)
    }

    fn index(&mut self, len: Operand) -> Operand {
        let index = self.word(2);
        let len = self.convert(len, Scalar::U32, self.usual);
        let is_inside = self.compare(Comparison::Less, index, len);
        self.check(is_inside);
        // Always a value, since a literal index must be in range.
        self.define(Scalar::U32, Operation::Cast(index, Scalar::U32))
    }

    fn mix(&mut self, word: Operand) {
        let local = Root::Local(LocalId::new(self.below(SCALARS as usize)));
        let old = self.load(local);
        let op = self.pick(&[BinaryOp::Xor, BinaryOp::Add]);
        let new = self.binary(self.usual, op, old, word);
        self.push(Statement::Store(local.into(), new));
    }

    fn statement(&mut self, depth: u32) {
        let label = Label(self.site().0);
        match self.below(if depth < 3 { 11 } else { 5 }) {
            0 | 1 => {
                let word = self.word(2);
                self.mix(word);
            }
            2 | 3 => {
                let len = self.define(Scalar::U32, Operation::Len(MemoryId(0)));
                let (index, site) = (self.index(len), self.site());
                let place = Root::Element { memory: MemoryId(0), index, site }.into();
                let element = self.define(Scalar::U32, Operation::Load(place));
                let element = self.convert(element, Scalar::U32, self.usual);
                self.mix(element);
            }
            4 => {
                let steps = vec![Step::Index(self.index(ARRAY_LEN.into()))];
                let (place, word) = (Place { root: ARRAY, steps }, self.word(1));
                let old = self.load(place.clone());
                self.push(Statement::Store(place, word));
                self.mix(old);
            }
            5 | 6 => {
                let condition = self.condition();
                let [then, otherwise] = [(); 2].map(|()| self.block(depth, Vec::new(), |_| {}));
                self.push(Statement::If { condition, then, otherwise, site: None });
            }
            7 => {
                let body = self.block(depth, vec![Statement::Break(label)], |_| {});
                self.push(Statement::Block { label, body });
            }
            kind => self.repeat(label, depth, kind == 8),
        }
    }

    fn repeat(&mut self, label: Label, depth: u32, is_while: bool) {
        let (start, count) = (self.word(0), self.word(1));
        let count = self.binary(self.usual, BinaryOp::Remainder, count, self.literal(6));
        let end = self.binary(self.usual, BinaryOp::Add, start, count);
        let (site, jumps) =
            (self.site(), vec![Statement::Break(label), Statement::Continue(label)]);
        if !is_while {
            let (counter, inclusive) = (self.value(self.usual), self.below(3) == 0);
            let body =
                self.block(depth, jumps, |this| this.words.extend([Operand::Value(counter); 3]));
            return self.push(Statement::For { label, counter, start, end, inclusive, body, site });
        }
        let counter = Root::Local(LocalId::new(self.function.locals.len()));
        self.function.locals.push(self.usual.into());
        self.push(Statement::Store(counter.into(), start));
        let body = self.block(depth, jumps, |this| {
            let current = this.load(counter);
            let condition = this.compare(Comparison::Less, current, end);
            let otherwise = vec![Statement::Break(label)];
            this.push(Statement::If { condition, then: Vec::new(), otherwise, site: None });
            let next = this.binary(this.usual, BinaryOp::Add, current, this.literal(1));
            this.push(Statement::Store(counter.into(), next));
            this.words.extend([current; 3]);
        });
        self.push(Statement::Loop { label, body, site });
        let last = self.load(counter);
        self.mix(last);
    }

    fn block(&mut self, depth: u32, jumps: Block, start: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.function.body);
        let (words, targets) = (self.words.len(), self.targets.len());
        let is_branch = jumps.is_empty();
        self.targets.extend(jumps);
        start(self);
        for _ in 0..self.below(3) + usize::from(!is_branch) {
            self.statement(depth + 1);
        }
        match self.below(if is_branch { 12 } else { 60 }) {
            0 => self.finish(),
            1 => self.check(false.into()),
            2..=6 if !self.targets.is_empty() => {
                let jump = self.pick(&self.targets.clone());
                self.push(jump);
            }
            _ => {}
        }
        self.words.truncate(words);
        self.targets.truncate(targets);
        std::mem::replace(&mut self.function.body, outer)
    }

    fn finish(&mut self) {
        let mut hash = self.literal(0);
        for local in 0..SCALARS {
            let scaled = self.binary(self.usual, BinaryOp::Multiply, hash, self.literal(1_000_003));
            let word = self.load(Root::Local(LocalId(local)));
            hash = self.binary(self.usual, BinaryOp::Add, scaled, word);
        }
        // Otherwise only the low words matter, which the passes also look for.
        if self.below(2) == 0 {
            hash = self.binary(self.usual, BinaryOp::Remainder, hash, self.literal(0xffff_fffb));
        }
        let hash = self.convert(hash, self.usual, Scalar::U32);
        self.push(Statement::Return(Some(hash)));
    }
}
