//! The names and types of a CUDA kernel's parameters, from the DWARF that NVRTC writes with `-G`.

use super::ptx;
use crate::backend::foreign::{Declared, Passing};
use crate::signature::Shape;
use gimli::{AttributeValue, DwAt, DwTag, EndianSlice, LittleEndian, UnitOffset, constants::*};
use std::collections::HashMap;
use twinkernel_ir::Scalar;

/// Types inside types.
const MOST_DEPTH: usize = 64;
/// Members of one type, with those of the structs in it.
const MOST_MEMBERS: usize = 65_536;

/// What is used of a debugging information entry.
struct Node {
    tag: DwTag,
    name: Option<String>,
    symbol: Option<String>,
    ty: Option<UnitOffset>,
    /// The declaration that this defines.
    origin: Option<UnitOffset>,
    size: Option<usize>,
    /// Of a member that is neither static nor a bit field.
    offset: Option<usize>,
    /// Of an array's axis.
    len: Option<usize>,
    encoding: Option<gimli::DwAte>,
    children: Vec<UnitOffset>,
}

pub struct DebugInfo(HashMap<UnitOffset, Node>);

impl DebugInfo {
    pub fn read(ptx: &str) -> gimli::Result<Self> {
        let [info, abbreviations] =
            [".debug_info", ".debug_abbrev"].map(|name| ptx::section(ptx, name));
        let mut nodes = HashMap::<_, Node>::new();
        let Some(unit) = gimli::DebugInfo::new(&info, LittleEndian).units().next()? else {
            return Ok(Self(nodes));
        };
        let abbreviations =
            unit.abbreviations(&gimli::DebugAbbrev::new(&abbreviations, LittleEndian))?;
        let (mut entries, mut ancestors) = (unit.entries(&abbreviations), Vec::new());
        while let Some(entry) = entries.next_dfs()? {
            ancestors.truncate(entry.depth().max(0) as usize);
            if let Some(parent) = ancestors.last().and_then(|parent| nodes.get_mut(parent)) {
                parent.children.push(entry.offset());
            }
            ancestors.push(entry.offset());
            nodes.insert(entry.offset(), Node::of(entry));
        }
        Ok(Self(nodes))
    }

    /// Those that describe the function with this symbol: its definition, and any declaration.
    fn functions(&self, symbol: &str) -> impl Iterator<Item = &Node> {
        let has_symbol = move |node: &Node| {
            node.symbol.as_ref().or(node.name.as_ref()).is_some_and(|it| it == symbol)
        };
        let functions = self.0.values().filter(|node| node.tag == DW_TAG_subprogram);
        functions
            .filter(move |node| has_symbol(node) || self.get(node.origin).is_some_and(has_symbol))
    }

    pub fn name(&self, symbol: &str) -> Option<&str> {
        self.functions(symbol).find_map(|function| function.name.as_deref())
    }

    /// A parameter with no name has its position for one.
    pub fn parameters(&self, symbol: &str) -> Option<Vec<Declared>> {
        let list = |function| Vec::from_iter(self.children(function, &[DW_TAG_formal_parameter]));
        let named =
            |list: &Vec<&Node>| (list.len(), list.iter().filter(|it| it.name.is_some()).count());
        let parameters = self.functions(symbol).map(list).max_by_key(named)?;
        let declare = |(position, parameter): (usize, &Node)| {
            let parameter = self.get(parameter.origin).unwrap_or(parameter);
            let (passing, ty) = match self.resolved(parameter.ty) {
                (Some(pointer), _) if is_pointer(pointer) => {
                    (Passing::Pointer { is_const: self.resolved(pointer.ty).1 }, pointer.ty)
                }
                _ => (Passing::Value, parameter.ty),
            };
            let (shape, size) = self.shape(ty, MOST_DEPTH, &mut { MOST_MEMBERS })?;
            let name = parameter.name.clone().filter(|name| !name.is_empty());
            let ty = self.spelling(parameter.ty, MOST_DEPTH);
            Some(Declared { name: name.unwrap_or(position.to_string()), ty, passing, shape, size })
        };
        parameters.into_iter().enumerate().map(declare).collect()
    }

    fn get(&self, offset: Option<UnitOffset>) -> Option<&Node> {
        self.0.get(&offset?)
    }

    fn children<'a>(&'a self, node: &'a Node, tags: &'a [DwTag]) -> impl Iterator<Item = &'a Node> {
        node.children
            .iter()
            .filter_map(|child| self.0.get(child))
            .filter(|child| tags.contains(&child.tag))
    }

    /// The type behind any typedefs and qualifiers, and whether one of those is `const`.
    #[expect(non_upper_case_globals)]
    fn resolved(&self, ty: Option<UnitOffset>) -> (Option<&Node>, bool) {
        let (mut node, mut is_const) = (self.get(ty), false);
        while let Some(Node {
            tag:
                tag @ (DW_TAG_typedef | DW_TAG_const_type | DW_TAG_volatile_type | DW_TAG_restrict_type),
            ty,
            ..
        }) = node
        {
            (node, is_const) = (self.get(*ty), is_const || *tag == DW_TAG_const_type);
        }
        (node, is_const)
    }

    /// With the size. `None` if it is past a limit.
    #[expect(non_upper_case_globals)]
    fn shape(
        &self,
        ty: Option<UnitOffset>,
        depth: usize,
        budget: &mut usize,
    ) -> Option<(Shape, usize)> {
        let depth = depth.checked_sub(1)?;
        *budget = budget.checked_sub(1)?;
        // `void`, and a struct that is only declared, may be anything.
        let Some(node) = self.resolved(ty).0 else { return Some((Shape::Any(1), 1)) };
        let size = if is_pointer(node) { 8 } else { node.size.unwrap_or(1).max(1) };
        let shape = match node.tag {
            _ if is_pointer(node) => Shape::Integer(size),
            DW_TAG_base_type => node.number(size),
            DW_TAG_enumeration_type => Shape::Integer(size),
            DW_TAG_array_type => {
                let (element, stride) = self.shape(node.ty, depth, budget)?;
                let axes = self.children(node, &[DW_TAG_subrange_type]);
                let len = axes.map(|axis| axis.len.unwrap_or(0)).try_fold(1, usize::checked_mul)?;
                return Some((
                    Shape::Array { element: element.into(), stride, len },
                    stride.checked_mul(len)?,
                ));
            }
            DW_TAG_structure_type | DW_TAG_class_type => {
                let mut fields = Vec::new();
                for member in self.children(node, &[DW_TAG_inheritance, DW_TAG_member]) {
                    if let Some(offset) = member.offset {
                        fields.push((offset, self.shape(member.ty, depth, budget)?.0));
                    }
                }
                if fields.is_empty() { Shape::Any(size) } else { Shape::Struct(fields) }
            }
            _ => Shape::Any(size),
        };
        Some((shape, size))
    }

    #[expect(non_upper_case_globals)]
    fn spelling(&self, ty: Option<UnitOffset>, depth: usize) -> String {
        let Some(node) = self.get(ty).filter(|_| depth > 0) else { return "void".into() };
        let inner = || self.spelling(node.ty, depth - 1);
        match (node.tag, &node.name) {
            _ if is_pointer(node) => inner() + "*",
            (DW_TAG_const_type, _) if !self.get(node.ty).is_some_and(is_pointer) => {
                format!("const {}", inner())
            }
            (DW_TAG_array_type, _) => inner() + "[]",
            (_, Some(name)) => name.clone(),
            (DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type, _) => "struct".into(),
            _ => inner(),
        }
    }
}

fn is_pointer(node: &Node) -> bool {
    [DW_TAG_pointer_type, DW_TAG_reference_type].contains(&node.tag)
}

impl Node {
    fn of(entry: &gimli::DebuggingInformationEntry<EndianSlice<'_, LittleEndian>>) -> Self {
        let text = |name: DwAt| match entry.attr_value(name)? {
            AttributeValue::String(text) => Some(text.to_string_lossy().into_owned()),
            _ => None,
        };
        let reference = |name: DwAt| match entry.attr_value(name)? {
            AttributeValue::UnitRef(offset) => Some(offset),
            _ => None,
        };
        let number = |name: DwAt| usize::try_from(entry.attr(name)?.udata_value()?).ok();
        // DWARF 2 gives an offset as the expression `DW_OP_plus_uconst offset`.
        let computed_offset = || {
            let expression = entry.attr(DW_AT_data_member_location)?.exprloc_value()?.0;
            let mut operand =
                EndianSlice::new(expression.strip_prefix(&[DW_OP_plus_uconst.0])?, LittleEndian);
            usize::try_from(gimli::leb128::read::unsigned(&mut operand).ok()?).ok()
        };
        let offset = number(DW_AT_data_member_location).or_else(computed_offset);
        Self {
            tag: entry.tag(),
            name: text(DW_AT_name),
            symbol: text(DW_AT_linkage_name).or(text(DW_AT_MIPS_linkage_name)),
            ty: reference(DW_AT_type),
            origin: reference(DW_AT_specification).or(reference(DW_AT_abstract_origin)),
            size: number(DW_AT_byte_size),
            offset: offset.filter(|_| entry.attr(DW_AT_bit_size).is_none()),
            len: number(DW_AT_count).or(number(DW_AT_upper_bound).map(|last| last.wrapping_add(1))),
            encoding: match entry.attr_value(DW_AT_encoding) {
                Some(AttributeValue::Encoding(encoding)) => Some(encoding),
                _ => None,
            },
            children: Vec::new(),
        }
    }

    #[expect(non_upper_case_globals)]
    fn number(&self, size: usize) -> Shape {
        use Scalar::*;
        let candidates: &[Scalar] = match self.encoding {
            Some(DW_ATE_float) => &[F32, F64],
            // A plain `char` is signed on some hosts only.
            _ if self.name.as_deref() == Some("char") => return Shape::Integer(size),
            Some(DW_ATE_signed | DW_ATE_signed_char) => &[I8, I16, I32, I64],
            Some(DW_ATE_unsigned | DW_ATE_unsigned_char | DW_ATE_boolean) => &[U8, U16, U32, U64],
            _ => &[],
        };
        let found = candidates.iter().find(|scalar| scalar.size() as usize == size);
        found.map_or(Shape::Any(size), |scalar| Shape::Number(*scalar))
    }
}
