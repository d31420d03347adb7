//! `ControlFlow`.

#[derive(Clone, Copy, PartialEq, Hash, Debug)]
pub enum ControlFlow<B, C = ()> {
    Continue(C),
    Break(B),
}

impl<B, C> ControlFlow<B, C> {
    pub fn is_break(&self) -> bool {
        matches!(self, ControlFlow::Break(_))
    }

    pub fn is_continue(&self) -> bool {
        matches!(self, ControlFlow::Continue(_))
    }

    pub fn break_value(self) -> Option<B> {
        if let ControlFlow::Break(value) = self { Some(value) } else { None }
    }

    pub fn continue_value(self) -> Option<C> {
        if let ControlFlow::Continue(value) = self { Some(value) } else { None }
    }
}

impl<B, C> Try for ControlFlow<B, C> {
    type Value = C;

    fn value(self) -> Option<C> {
        self.continue_value()
    }

    fn from_value(value: C) -> ControlFlow<B, C> {
        ControlFlow::Continue(value)
    }
}
