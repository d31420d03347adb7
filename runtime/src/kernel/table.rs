//! The slices that all items of a map kernel share.

use crate::buffer::{RawBuffer, Region, Window};
use crate::bytes::AlignedBytes;
use crate::element::{BytesMut, Element, Encoder, check_fits};
use crate::{AsBuffer, Buffer, BufferSlice, ComputeContext, Result, backend::View, task::WaitMode};
use crate::{Error, fallible};
use std::any::Any;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

/// What can be given for a map kernel's `&[T]` parameter.
///
/// The kernel keeps a copy of a slice, an array or a `Vec`, and uploads it when first needed. It
/// takes over a [`Buffer`] or an `Arc` of one, or borrows a buffer or a view for `'a`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a table of `{T}`",
    label = "expected a slice, a `Vec` or a `Buffer` of `{T}`"
)]
pub trait IntoTable<'a, T> {
    #[doc(hidden)]
    fn into_table(self) -> Table<'a>;
}

/// A table with its element type erased.
#[derive(Clone)]
pub struct Table<'a> {
    shared: Arc<Shared>,
    borrow: PhantomData<&'a ()>,
}

struct Shared {
    contents: Contents,
    /// Copies on the kernel's context, and on the one that it falls back to.
    copies: [OnceLock<RawBuffer>; 2],
}

enum Contents {
    Host(Box<dyn HostValues>),
    /// There was no memory for a copy of so many values, which every use reports.
    Uncopied(usize),
    Device {
        buffer: RawBuffer,
        window: Window,
        /// Keeps `Arc::get_mut` from letting anyone write the buffer.
        _owner: Option<Arc<dyn Any + Send + Sync>>,
    },
}

trait HostValues: Send + Sync {
    fn encoder(&self) -> Box<dyn Encoder + '_>;
}

impl<T: Element> HostValues for Vec<T> {
    fn encoder(&self) -> Box<dyn Encoder + '_> {
        Box::new(&self[..])
    }
}

impl Table<'_> {
    fn new(contents: Contents) -> Self {
        let shared = Arc::new(Shared { contents, copies: Default::default() });
        Self { shared, borrow: PhantomData }
    }

    fn copy_of<T: Element>(values: &[T]) -> Self {
        let Ok(mut copy) = fallible::with_capacity(values.len()) else {
            return Self::new(Contents::Uncopied(values.len()));
        };
        copy.extend_from_slice(values);
        Self::new(Contents::Host(Box::new(copy)))
    }

    pub(super) fn on_device(region: Region<'_>, owner: Option<Arc<dyn Any + Send + Sync>>) -> Self {
        let Region { buffer, window } = region;
        Self::new(Contents::Device { buffer: buffer.clone(), window, _owner: owner })
    }

    /// The same table. What it borrows must outlive the result.
    pub(super) fn relent<'other>(&self) -> Table<'other> {
        Table { shared: Arc::clone(&self.shared), borrow: PhantomData }
    }

    pub(crate) fn len(&self) -> usize {
        match &self.shared.contents {
            Contents::Host(values) => values.encoder().count(),
            Contents::Uncopied(len) => *len,
            Contents::Device { window, .. } => window.len(),
        }
    }

    /// Whether this can be the parameter `name` of a kernel on the context `home`.
    pub(super) fn check(&self, home: &ComputeContext, name: &str) -> Result<()> {
        match &self.shared.contents {
            Contents::Host(values) => check_fits(&*values.encoder(), &format!("`{name}`")),
            Contents::Uncopied(_) => Err(Error::OutOfMemory),
            Contents::Device { buffer, window, .. } => {
                Region { buffer, window: *window }.view_on(home, name).map(drop)
            }
        }
    }

    /// The table on `target`, which is `home` or its fallback.
    pub(crate) async fn region_on(
        &self,
        target: &ComputeContext,
        home: &ComputeContext,
        name: &str,
        mode: WaitMode,
    ) -> Result<Region<'_>> {
        let copy = &self.shared.copies[usize::from(!target.is(home))];
        if let Some(copy) = copy.get() {
            return Ok(copy.region());
        }
        self.check(home, name)?;
        let made = match &self.shared.contents {
            Contents::Host(values) => RawBuffer::upload(target, &*values.encoder(), mode).await?,
            Contents::Uncopied(_) => return Err(Error::OutOfMemory),
            Contents::Device { buffer, window, .. } => {
                let region = Region { buffer, window: *window };
                if target.is(home) {
                    return Ok(region);
                }
                copy_to(target, region, mode).await?
            }
        };
        Ok(copy.get_or_init(|| made).region())
    }
}

async fn copy_to(target: &ComputeContext, from: Region<'_>, mode: WaitMode) -> Result<RawBuffer> {
    let View { element_size, len, .. } = from.view()?;
    let mut bytes = AlignedBytes::zeroed(len * element_size)?;
    from.read_into(&mut BytesMut { bytes: &mut bytes, element_size }, len, mode).await?;
    let mut copy = RawBuffer::upload(target, &&bytes[..], mode).await?;
    (copy.view.element_size, copy.view.len) = (element_size, len);
    Ok(copy)
}

impl<'a, T: Element> IntoTable<'a, T> for Vec<T> {
    fn into_table(self) -> Table<'a> {
        Table::new(Contents::Host(Box::new(self)))
    }
}

macro_rules! copied {
    ($($values:ty $(where $len:ident)?),+) => {$(
        impl<'a, T: Element $(, const $len: usize)?> IntoTable<'a, T> for $values {
            fn into_table(self) -> Table<'a> {
                Table::copy_of(&self[..])
            }
        }
    )+};
}

copied!(&[T], &Vec<T>, &[T; N] where N, [T; N] where N);

impl<'a, T: Element> IntoTable<'a, T> for Arc<Buffer<T>> {
    fn into_table(self) -> Table<'a> {
        Table::on_device(self.region(), Some(self.clone()))
    }
}

impl<'a, T: Element> IntoTable<'a, T> for &Arc<Buffer<T>> {
    fn into_table(self) -> Table<'a> {
        Arc::clone(self).into_table()
    }
}

macro_rules! on_device {
    ($($buffer:ty),+) => {$(
        impl<'a, T: Element> IntoTable<'a, T> for $buffer {
            fn into_table(self) -> Table<'a> {
                Table::on_device(self.region(), None)
            }
        }
    )+};
}

on_device!(Buffer<T>, &'a Buffer<T>, BufferSlice<'a, T>, &BufferSlice<'a, T>);
