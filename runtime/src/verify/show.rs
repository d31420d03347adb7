//! Shows device bytes as the Rust values that they stand for.

use twinkernel_ir::{Leaf, Naming, Scalar, Type, Variant};

/// How many elements of an array are shown.
pub(super) const SHOWN: usize = 8;

/// A type with its names.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub ty: &'a Type,
    naming: &'a Naming,
}

/// A field with its name, if it has one, and its offset.
type Field<'a> = (Option<&'a str>, Named<'a>, usize);

impl<'a> Named<'a> {
    pub fn new(ty: &'a Type, naming: &'a Naming) -> Self {
        Self { ty, naming }
    }

    /// The value at the start of `bytes`.
    pub fn show(self, bytes: &[u8]) -> String {
        match (self.naming, self.ty) {
            (Naming::Char, _) => {
                format!("{:?}", char::from_u32(word(bytes)).unwrap_or(char::REPLACEMENT_CHARACTER))
            }
            (&Naming::Int128 { is_signed }, _) => {
                let bits =
                    bytes[..16].iter().rfold(0u128, |high, low| high << 8 | u128::from(*low));
                if is_signed { (bits as i128).to_string() } else { bits.to_string() }
            }
            (_, &Type::Scalar(scalar)) => Leaf { offset: 0, scalar }.read(bytes).to_string(),
            (_, Type::Array(_, len)) => self.element().show_all(*len as usize, bytes),
            (_, Type::Struct(_)) => {
                let (name, fields) = self.fields(bytes);
                let show = |(label, field, offset): &Field| {
                    label.map(|label| format!("{label}: ")).unwrap_or_default()
                        + &field.show(&bytes[*offset..])
                };
                let shown = fields.iter().map(show).collect::<Vec<_>>().join(", ");
                match fields[..] {
                    [] if !name.is_empty() => name.to_owned(),
                    [(Some(_), ..), ..] => format!("{name} {{ {shown} }}"),
                    [_] if name.is_empty() => format!("({shown},)"),
                    _ => format!("{name}({shown})"),
                }
            }
        }
    }

    /// So many values in a row.
    pub fn show_all(self, len: usize, bytes: &[u8]) -> String {
        let shown =
            (0..len.min(SHOWN)).map(|index| self.show(&bytes[index * self.ty.size() as usize..]));
        let rest = (len > SHOWN).then(|| format!("and {} more", len - SHOWN));
        format!("[{}]", shown.chain(rest).collect::<Vec<_>>().join(", "))
    }

    /// The path to what holds the byte at `offset`, such as `.rows[20]`, with its type and its start.
    /// An enum is not entered, since two values may be different variants.
    pub fn find(self, offset: usize) -> (String, Self, usize) {
        let (step, part, start) = match (self.naming, self.ty) {
            (Naming::Array(_), Type::Array(element, _)) => {
                let (index, size) = (offset / element.size() as usize, element.size() as usize);
                (format!("[{index}]"), self.element(), index * size)
            }
            (Naming::Struct(_), _) => {
                let mut fields = self.fields(&[]).1.into_iter().enumerate();
                let Some((index, (name, field, start))) =
                    fields.rfind(|(_, field)| field.2 <= offset)
                else {
                    return (String::new(), self, 0);
                };
                (name.map_or_else(|| format!(".{index}"), |name| format!(".{name}")), field, start)
            }
            _ => return (String::new(), self, 0),
        };
        let (rest, found, inner) = part.find(offset - start);
        (step + &rest, found, start + inner)
    }

    /// Copies only what a Rust value holds, which the fields of an enum's other variants are not.
    pub fn copy_in_use(self, from: &[u8], to: &mut [u8]) {
        let size = self.ty.size() as usize;
        match (self.naming, self.ty) {
            (Naming::Array(_), Type::Array(element, _)) => (0..size)
                .step_by(element.size().max(1) as usize)
                .for_each(|start| self.element().copy_in_use(&from[start..], &mut to[start..])),
            (Naming::Struct(_) | Naming::Enum(_), _) => {
                let tag = if let Naming::Enum(_) = self.naming { size.min(4) } else { 0 };
                to[..tag].copy_from_slice(&from[..tag]);
                for (_, field, start) in self.fields(from).1 {
                    field.copy_in_use(&from[start..], &mut to[start..]);
                }
            }
            _ => to[..size].copy_from_slice(&from[..size]),
        }
    }

    fn element(self) -> Self {
        let naming = if let Naming::Array(element) = self.naming { element } else { self.naming };
        Self { ty: self.ty.part(0), naming }
    }

    /// The name and the fields of a struct, or of the variant that `bytes` hold.
    fn fields(self, bytes: &[u8]) -> (&'a str, Vec<Field<'a>>) {
        let (variant, first) = match self.naming {
            Naming::Struct(only) => (Some(only), 0),
            Naming::Enum(variants) => {
                let position = (word(bytes) as usize).min(variants.len().saturating_sub(1));
                let earlier: usize = variants[..position].iter().map(|it| it.fields.len()).sum();
                (variants.get(position), 1 + earlier as u32)
            }
            _ => (None, 0),
        };
        let Some(Variant { name, fields }) = variant else { return ("", Vec::new()) };
        let field = |(position, (label, naming)): (u32, &'a (Option<String>, Naming))| {
            (
                label.as_deref(),
                Self { ty: self.ty.part(position), naming },
                self.ty.offset_of(position) as usize,
            )
        };
        (name, (first..).zip(fields).map(field).collect())
    }
}

fn word(bytes: &[u8]) -> u32 {
    Leaf { offset: 0, scalar: Scalar::U32 }.read(bytes).bits() as u32
}
