//! The function through which a template gets its input: from a buffer, a range or a map kernel.

use super::link::Linker;
use crate::analysis::Effects;
use crate::builder::Builder;
use crate::edit::{new_value, walk_mut};
use twinkernel_ir::{
    BinaryOp, Comparison, FunctionId, Item, KernelForm, Memory, MemorySpace, Operand, Operation,
    Program, Root, Scalar, Site, SiteId, Statement, Type,
};

/// Where one column of items comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Supply {
    /// It adds a slice.
    Buffer,
    /// It adds a uniform for its first integer, as a part by itself.
    Range,
}

pub struct Feed<'a> {
    /// Without it, the one column is the input.
    pub map: Option<&'a Program>,
    pub supplies: &'a [Supply],
    /// How many items in a row each thread takes. A fault names its item all the same.
    pub run: u32,
}

impl Feed<'_> {
    /// Gives a function from a `U32` position to an `element`.
    pub(super) fn link(&self, linker: &mut Linker, element: &Type) -> FunctionId {
        let plain = [Item { name: "values".to_owned(), ty: element.clone() }];
        let (items, map) = match self.map {
            Some(map @ Program { form: KernelForm::Map { items, .. }, .. }) if self.run > 1 => {
                (&items[..], Some(linker.link(&naming_items(map, self.run))))
            }
            Some(map @ Program { form: KernelForm::Map { items, .. }, .. }) => {
                (&items[..], Some(linker.link(map)))
            }
            _ => (&plain[..], None),
        };
        let mut b = Builder::default();
        let position = b.parameter(Scalar::U32.into());
        let column = |(item, supply): (&Item, &Supply)| match supply {
            Supply::Buffer => load(&mut b, linker, item, position),
            Supply::Range => count(&mut b, linker, item, position),
        };
        let mut values: Vec<_> = items.iter().zip(self.supplies).map(column).collect();
        if let Some(map) = map {
            let parameters = linker.program.functions[map.index()].parameters.len();
            values.resize(parameters, position);
            values = vec![b.emit(Operation::Call(map, values), element.clone())];
        }
        b.push(Statement::Return(values.pop()));
        (b.function.name, b.function.result) = ("input".to_owned(), Some(element.clone()));
        linker.function(b.finish())
    }
}

/// A template asks only for what is there. So a test that cannot fail does for a check, which would
/// cost a kernel with barriers its guards.
fn load(b: &mut Builder, linker: &mut Linker, item: &Item, index: Operand) -> Operand {
    let (name, element) = (item.name.clone(), item.ty.clone());
    let memory = linker.memory(Memory { name, element, space: MemorySpace::Table, atomic: false });
    let site = SiteId::new(linker.program.sites.len());
    linker.program.sites.push(Site::default());
    let (len, loaded) = (b.emit(Operation::Len(memory), Scalar::U32), b.local(item.ty.clone()));
    let is_inside = b.compare(Comparison::Less, index, len);
    b.when(is_inside, |b| {
        let value = b.load(&Root::Element { memory, index, site }.into(), item.ty.clone());
        b.store(&loaded, value);
    });
    b.load(&loaded, item.ty.clone())
}

fn count(b: &mut Builder, linker: &mut Linker, item: &Item, position: Operand) -> Operand {
    let uniform = linker.uniform(&item.name, item.ty.clone());
    let start = b.load(&Root::Uniform(uniform).into(), item.ty.clone());
    let steps = b.cast(position, b.scalar_of(start));
    b.binary(BinaryOp::Add, start, steps)
}

/// Gives each function that can fault a last parameter for the item's position, which its checks
/// add to their values.
fn naming_items(map: &Program, run: u32) -> Program {
    let (mut map, effects) = (map.clone(), Effects::of_functions(map));
    for (function, _) in map.functions.iter_mut().zip(&effects).filter(|(_, own)| own.faults) {
        let position = new_value(&mut function.values, Scalar::U32.into());
        function.parameters.push(position);
        walk_mut(&mut function.body, &mut |statement| match statement {
            Statement::Check { site, values, .. } => {
                map.sites[site.index()].run = Some(run);
                values.push(Operand::Value(position));
            }
            Statement::Let(_, Operation::Call(callee, arguments))
            | Statement::Run(Operation::Call(callee, arguments))
                if effects[callee.index()].faults =>
            {
                arguments.push(Operand::Value(position));
            }
            _ => {}
        });
    }
    map
}
