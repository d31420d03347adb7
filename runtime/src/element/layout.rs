//! Where the bytes of an element lie on a device, and how that compares with the host.

/// The device layout of a type. It mirrors [`twinkernel_ir::Type`] at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub(crate) size: usize,
    pub(crate) align: usize,
    /// A host value is its own device bytes: no padding, enough alignment, and any bits valid.
    pub(crate) direct: bool,
    /// All zeros are a valid host value.
    pub(crate) zeroable: bool,
    /// Some host values do not fit the device's type.
    pub(crate) narrowed: bool,
}

impl Layout {
    pub(crate) const fn of_number<T>() -> Self {
        let size = size_of::<T>();
        let direct = cfg!(target_endian = "little") && align_of::<T>() == size;
        Self { size, align: size, direct, zeroable: true, narrowed: false }
    }

    /// The same on the device, but something else on the host.
    pub(crate) const fn converted(self) -> Self {
        Self { direct: false, ..self }
    }

    pub(crate) const fn of_array(element: Self, len: usize) -> Self {
        Self { size: element.size * len, ..element }
    }

    /// `fields` must be all of `T`'s fields, which start at `host_offsets`.
    pub const fn of_struct<T>(fields: &[Self], host_offsets: &[usize]) -> Self {
        let mut layout = Self::of_enum(fields);
        layout.direct = size_of::<T>() == layout.size && align_of::<T>() >= layout.align;
        layout.zeroable = true;
        let (mut index, mut end) = (0, 0);
        while index < fields.len() {
            layout.direct &= fields[index].direct && host_offsets[index] == end;
            layout.zeroable &= fields[index].zeroable;
            end += fields[index].size;
            index += 1;
        }
        layout.direct &= end == layout.size;
        layout
    }

    /// `fields` starts with the tag.
    pub const fn of_enum(fields: &[Self]) -> Self {
        let (mut index, mut end, mut align, mut narrowed) = (0, 0usize, 1, false);
        while index < fields.len() {
            let field = fields[index];
            end = end.next_multiple_of(field.align) + field.size;
            align = if field.align > align { field.align } else { align };
            narrowed |= field.narrowed;
            index += 1;
        }
        Self { size: end.next_multiple_of(align), align, direct: false, zeroable: false, narrowed }
    }

    /// Where one of `fields` starts.
    pub const fn offset(fields: &[Self], field: usize) -> usize {
        let (mut index, mut end) = (0, 0usize);
        while index < field {
            end = end.next_multiple_of(fields[index].align) + fields[index].size;
            index += 1;
        }
        end.next_multiple_of(fields[field].align)
    }
}
