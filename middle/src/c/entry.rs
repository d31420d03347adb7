//! The entry point, which makes the context and runs the entry for each item or thread.

use super::context::Prologue;
use super::module::{Field, Module};
use super::out::{Emit, Out, identifier};
use super::{Language, Parameter, types::WIDEST_ACCESS};
use crate::passes::{LIGHT_ITEMS, Patience};
use twinkernel_ir::shader::{LaunchWord, MAP_GROUP_SIZE, Stop};
use twinkernel_ir::{Axis, Initial, Item, KernelForm, PrivateId, ThreadQuery, Type};

pub fn print(module: &mut Module, code: &mut Out) {
    let mut prologue = Prologue::default();
    let size = match &module.program.form {
        KernelForm::Map { items, output } => {
            Map::new(module, &mut prologue, items, output).print(module);
            None
        }
        KernelForm::Grid { workgroup_size } => {
            run_thread(module);
            *workgroup_size
        }
    };
    let body = std::mem::take(&mut module.out).finish();
    // One field may ask for another.
    let mut supplied = 0;
    while let Some(&field) = module.fields.get(supplied) {
        module.supply(&mut prologue, field);
        supplied += 1;
    }
    let Prologue { parameters, statements, shared } = prologue;
    clear_shared_memory(module, &shared);

    let name = &module.interface.entry_point;
    code.line(format!("{} {name}(", qualifiers(module, size)));
    code.line(format!("    {}", parameters.join(",\n    ")));
    code.block(")", |code| {
        if supplied > 0 {
            code.line("Context context, *c = &context;");
        }
        code.append(&statements.finish());
        code.append(&std::mem::take(&mut module.out).finish());
        code.append(&body);
    });
}

fn qualifiers(module: &Module, fixed: Option<[u32; 3]>) -> String {
    if module.dialect.language == Language::OpenCl {
        let required =
            fixed.map(|[x, y, z]| format!(" __attribute__((reqd_work_group_size({x}, {y}, {z})))"));
        return format!("__kernel{} void", required.unwrap_or_default());
    }
    let most = match module.program.form {
        KernelForm::Map { .. } => Some(MAP_GROUP_SIZE),
        KernelForm::Grid { .. } => {
            fixed.map(|size| size.iter().product()).or(module.dialect.most_threads)
        }
    };
    let bounds = most.map(|threads| format!(" __launch_bounds__({threads})"));
    format!("extern \"C\" __global__ void{}", bounds.unwrap_or_default())
}

fn clear_shared_memory(module: &mut Module, arrays: &[(String, String)]) {
    let (own, threads) =
        (module.thread(ThreadQuery::LocalIndex), module.product(ThreadQuery::GroupSize));
    for (array, words) in arrays {
        // With the same rounds for all threads, a compiler unrolls it.
        let header = format!("for (u32 first = 0u; first < {words}; first += {threads})");
        module.block(header, |module| {
            module.line(format_args!("u32 word = first + {own};"));
            module.line(format_args!("if (word < {words}) ((SHARED u32*){array})[word] = 0u;"));
        });
    }
    if !arrays.is_empty() {
        module.line("BARRIER(false);");
    }
}

fn run_thread(module: &mut Module) {
    let run = |module: &mut Module| {
        let index = module.thread(ThreadQuery::Index);
        module.start_item(&index);
        module.clear_privates();
        let call = module.call(module.program.entry_id(), Vec::new());
        module.line(format_args!("{call};"));
        module.report_fault(&index, None);
    };
    if module.program.is_padded {
        return run(module);
    }
    let header = format!("if {}", module.is_in_grid());
    module.block(header, run);
}

impl Module<'_> {
    pub fn private(&mut self, id: PrivateId) -> String {
        let field = self.reach(Field::Private(id));
        let is_scalar = self.program.privates[id.index()].ty.as_scalar().is_some();
        if is_scalar { field } else { format!("(*{field})") }
    }

    fn clear_privates(&mut self) {
        for (id, private) in (0..).map(PrivateId).zip(&self.program.privates) {
            if private.initial == Initial::Zeros && self.fields.contains(&Field::Private(id)) {
                let variable = self.private(id);
                self.copy(&variable, None, &private.ty);
            }
        }
    }
}

/// A map kernel's items and its output, each with the name of its pointer.
struct Map<'p> {
    items: Vec<(String, &'p Type)>,
    output: &'p Type,
}

impl<'p> Map<'p> {
    /// No pointer is `restrict`, since an item's is the output's if the map works in place.
    fn new(
        module: &mut Module,
        prologue: &mut Prologue,
        items: &'p [Item],
        output: &'p Type,
    ) -> Self {
        let names = (0..)
            .zip(items)
            .map(|(index, item)| (identifier(&item.name, format!("i{index}")), &item.ty));
        let map = Self { items: names.collect(), output };
        let columns = map.items.iter().map(|(name, ty)| (&**name, *ty, "GLOBAL const"));
        for (index, (name, ty, qualifier)) in
            (0..).zip(columns.chain([("output", output, "GLOBAL")]))
        {
            if ty.size() > 0 {
                let pointer = format!("{qualifier} {}*", module.types.slot(ty).0);
                module.take_pointer(prologue, Parameter::Buffer(index), &pointer, name, false);
            }
        }
        let mut word = |parameter, name: &str| module.take_value(prologue, parameter, "u32", name);
        word(Parameter::Word(LaunchWord::Len(items.len() as u32)), "count");
        word(Parameter::Word(LaunchWord::FirstItem), "first_item");
        for (index, (name, _)) in (0..).zip(&map.items).filter(|(_, (_, ty))| is_integer(ty)) {
            word(Parameter::IsRange(index), &format!("{name}_is_range"));
            word(Parameter::Word(LaunchWord::RangeLow(index)), &format!("{name}_low"));
            word(Parameter::Word(LaunchWord::RangeHigh(index)), &format!("{name}_high"));
        }
        map
    }

    fn print(&self, module: &mut Module) {
        let per_thread = if module.lowered.is_light_map() { LIGHT_ITEMS } else { 1 };
        module.interface.items_per_thread = per_thread;
        let [own, threads] =
            [ThreadQuery::LocalId, ThreadQuery::GroupSize].map(|it| module.thread(it(Axis::X)));
        let group = module.group_in_dispatch(Axis::X);
        if per_thread == 1 {
            module.line(format_args!("u32 item = {group} * {threads} + {own};"));
            return module.block("if (item < count)", |module| self.one(module));
        }
        module.line(format_args!("u32 first = {group} * {threads} * {per_thread}u;"));
        module.line(format_args!("u32 end = first + {threads} * {per_thread}u;"));
        let pointers = self.columns().map(|(name, _)| format!("(u64){name} | "));
        let is_aligned = format!("({}0u) % {WIDEST_ACCESS}u == 0u", String::from_iter(pointers));
        module.block(format_args!("if (end <= count && {is_aligned})"), |module| {
            module.line(format_args!("u32 item = first + {own} * {per_thread}u;"));
            self.neighbours(module);
        });
        let each = format!("u32 item = first + {own}; item < min(end, count); item += {threads}");
        module.block(format_args!("else for ({each})"), |module| self.one(module));
    }

    /// The items and the output that have bytes.
    fn columns(&self) -> impl Iterator<Item = (&str, &Type)> {
        let items = self.items.iter().map(|(name, ty)| (&**name, *ty));
        items.chain([("output", self.output)]).filter(|(_, ty)| ty.size() > 0)
    }

    /// Maps the items from `item` on, with one wide access for each buffer.
    fn neighbours(&self, module: &mut Module) {
        let mut store = None;
        for (name, ty) in self.columns() {
            let (run, value) = module.types.slot(&Type::Array(ty.clone().into(), LIGHT_ITEMS));
            let all = format!("(*(GLOBAL {run}*)({name} + item))");
            module.line(format_args!("{run} {name}_run;"));
            match name {
                "output" => store = Some(format!("{all} = output_run;")),
                _ if is_integer(ty) => {
                    module.line(format_args!("if (!{name}_is_range) {name}_run = {all};"))
                }
                _ => module.line(format_args!("{name}_run = {all};")),
            }
            let element = module.types.stored(ty);
            module.line(format_args!("{element}* {name}_each = {name}_run{value}.e;"));
        }
        for at in 0..LIGHT_ITEMS {
            let item = Position { index: &format!("(item + {at}u)"), in_run: Some(at) };
            module.block("", |module| self.run(module, item));
        }
        store.into_iter().for_each(|store| module.line(store));
    }

    fn one(&self, module: &mut Module) {
        match module.lowered.patience {
            Some(patience) => self.attempts(module, patience),
            None => self.run(module, Position::OWN),
        }
    }

    fn run(&self, module: &mut Module, at: Position) {
        let arguments = self.load(module, at);
        let in_map = format!("first_item + {}", at.index);
        module.start_item(&in_map);
        module.start_attempt();
        module.clear_privates();
        let result = self.call(module, arguments);
        self.store(module, at, &result);
        module.report_fault(&in_map, None);
    }

    /// Between two attempts, the items that run in lockstep with this one get to their own ends.
    fn attempts(&self, module: &mut Module, Patience { spent, round_cost }: Patience) {
        module.interface.stops.push(Stop::AnyCheck);
        let (any_check, in_map) =
            (format!("{}u", module.interface.stops.len()), "first_item + item");
        module.start_item(in_map);
        module.line(format_args!(
            "u32 cost = {}u + unknown_zero();",
            Patience::LIMIT / Patience::FIRST_ROUNDS
        ));
        module.line("bool is_open = true;");
        let lowest = format!("ATOMIC_LOAD_32({})", module.fault_word(&any_check));
        module.block(
            format_args!("while (is_open && {lowest} <= complement({in_map}))"),
            |module| {
                let [spent, round_cost] = [spent, round_cost].map(|id| module.private(id));
                module.start_attempt();
                module.clear_privates();
                module.line(format_args!("{round_cost} = cost;"));
                let arguments = self.load(module, Position::OWN);
                let result = self.call(module, arguments);
                module.line(format_args!("is_open = {spent} >= {}u;", Patience::LIMIT));
                module.block("if (!is_open)", |module| {
                    self.store(module, Position::OWN, &result);
                    module.report_fault(in_map, Some(&any_check));
                });
                module.line(format_args!(
                    "cost = (cost >> {}u) + unknown_zero();",
                    Patience::GROWTH_BITS
                ));
            },
        );
    }

    /// The entry's arguments. The items that it takes in variables are put there.
    fn load(&self, module: &mut Module, at: Position) -> Vec<String> {
        let index = at.index;
        let mut arguments = Vec::new();
        for (item, (name, ty)) in (0..).zip(&self.items).filter(|(_, (_, ty))| ty.size() > 0) {
            let mut source = at.element(module, name, ty);
            if let Some(variable) = module.program.item_variable(item) {
                let variable = module.private(variable);
                module.copy(&variable, Some(&source), ty);
                continue;
            }
            let declared = module.types.value(ty);
            if is_integer(ty) {
                let counted =
                    format!("({declared})(((u64){name}_high << 32 | {name}_low) + {index})");
                source = format!("{name}_is_range ? {counted} : {source}");
            }
            module.line(format_args!("{declared} {name}_own = {source};"));
            arguments.push(format!("{name}_own"));
        }
        arguments
    }

    /// Gives where the result is.
    fn call(&self, module: &mut Module, arguments: Vec<String>) -> String {
        let call = module.call(module.program.entry_id(), arguments);
        let variable = module.program.output_variable().map(|variable| module.private(variable));
        if variable.is_some() || self.output.size() == 0 {
            module.line(format_args!("{call};"));
        } else {
            let ty = module.types.value(self.output);
            module.line(format_args!("{ty} result = {call};"));
        }
        variable.unwrap_or("result".into())
    }

    fn store(&self, module: &mut Module, at: Position, result: &str) {
        if self.output.size() > 0 {
            let target = at.element(module, "output", self.output);
            module.copy(&target, Some(result), self.output);
        }
    }
}

/// Where an item and its result are.
#[derive(Clone, Copy)]
struct Position<'a> {
    index: &'a str,
    /// Its place among the neighbours that the thread has loaded together.
    in_run: Option<u32>,
}

impl Position<'_> {
    const OWN: Self = Self { index: "item", in_run: None };

    fn element(self, module: &mut Module, column: &str, ty: &Type) -> String {
        match self.in_run {
            Some(at) => format!("{column}_each[{at}]"),
            None => format!("{column}[{}]{}", self.index, module.types.slot(ty).1),
        }
    }
}

fn is_integer(ty: &Type) -> bool {
    ty.as_scalar().is_some_and(|scalar| scalar.is_integer())
}
