//! `Formatter`, and the builders of `Debug`. The host keeps track of commas and indentation, so
//! none of these has any state.

/// The words of `twinkernel_ir::format::Options`.
pub struct Formatter {
    flags: u32,
    width: u32,
    precision: u32,
}

/// No kernel can make one, so formatting never fails.
pub struct FmtError {
    private: (),
}

type FmtResult = Result<(), FmtError>;

impl Formatter {
    pub fn write_str(&mut self, text: &str) -> FmtResult {
        Ok(intrinsic::write_str(text))
    }

    pub fn write_char(&mut self, character: char) -> FmtResult {
        write!(self, "{character}")
    }

    pub fn pad(&mut self, text: &str) -> FmtResult {
        Ok(intrinsic::show_display(text, self))
    }

    pub fn sign_plus(&self) -> bool {
        self.flags & (1 << 21) != 0
    }

    pub fn alternate(&self) -> bool {
        self.flags & (1 << 22) != 0
    }

    pub fn sign_aware_zero_pad(&self) -> bool {
        self.flags & (1 << 23) != 0
    }

    pub fn width(&self) -> Option<usize> {
        (self.width != u32::MAX).then_some(self.width as usize)
    }

    pub fn precision(&self) -> Option<usize> {
        (self.precision != u32::MAX).then_some(self.precision as usize)
    }

    pub fn debug_struct(&mut self, name: &str) -> DebugStruct {
        intrinsic::open_struct(name, self);
        DebugStruct(*self)
    }

    pub fn debug_tuple(&mut self, name: &str) -> DebugTuple {
        intrinsic::open_tuple(name, self);
        DebugTuple(*self)
    }

    pub fn debug_list(&mut self) -> DebugList {
        intrinsic::open_list("", self);
        DebugList(*self)
    }

    pub fn debug_set(&mut self) -> DebugList {
        intrinsic::open_set("", self);
        DebugList(*self)
    }
}

fn debug_entry<T>(name: &str, value: &T, f: &Formatter) {
    intrinsic::entry(name);
    <T as Debug>::fmt(value, intrinsic::reborrow(f));
}

pub struct DebugStruct(Formatter);

impl DebugStruct {
    pub fn field<T>(&mut self, name: &str, value: &T) -> &mut DebugStruct {
        debug_entry(name, value, &self.0);
        self
    }

    pub fn finish(&mut self) -> FmtResult {
        Ok(intrinsic::close())
    }

    pub fn finish_non_exhaustive(&mut self) -> FmtResult {
        Ok(intrinsic::close_non_exhaustive())
    }
}

pub struct DebugTuple(Formatter);

impl DebugTuple {
    pub fn field<T>(&mut self, value: &T) -> &mut DebugTuple {
        debug_entry("", value, &self.0);
        self
    }

    pub fn finish(&mut self) -> FmtResult {
        Ok(intrinsic::close())
    }
}

/// It also stands for `DebugSet`.
pub struct DebugList(Formatter);

impl DebugList {
    pub fn entry<T>(&mut self, value: &T) -> &mut DebugList {
        debug_entry("", value, &self.0);
        self
    }

    pub fn entries<I: IntoIterator>(&mut self, values: I) -> &mut DebugList {
        for value in values {
            debug_entry("", &value, &self.0);
        }
        self
    }

    pub fn finish(&mut self) -> FmtResult {
        Ok(intrinsic::close())
    }
}
