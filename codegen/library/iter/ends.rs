//! `DoubleEndedIterator` and `ExactSizeIterator`.
//!
//! Users' iterators implement these. The library's own have the same members in their `Iterator`
//! impl, since rustc has checked which of them may be called.

trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;

    fn nth_back(&mut self, skipped: usize) -> Option<Self::Item> {
        if Self::advance_back(self, skipped) == 0 { Self::next_back(self) } else { None }
    }

    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, initial: B, combine: F) -> B {
        let mut total = initial;
        Self::drive_back(self, |item| total = combine(total, item));
        total
    }

    #[resumable]
    fn try_rfold<B, F: FnMut(B, Self::Item) -> R, R: Try<Value = B>>(
        self,
        initial: B,
        combine: F,
    ) -> R {
        Rev(self).try_fold(initial, combine)
    }

    #[resumable]
    fn rfind<F: FnMut(&Self::Item) -> bool>(self, test: F) -> Option<Self::Item> {
        Rev(self).find(test)
    }
}

trait ExactSizeIterator: Iterator {
    fn len(&self) -> usize {
        let (least, most) = Self::size_hint(self);
        assert_eq!(most, Some(least));
        least
    }
}

#[forwards]
impl<I: Provided + Iterator> DoubleEndedIterator for I {}

#[forwards]
impl<I: Provided + Iterator> ExactSizeIterator for I {}
