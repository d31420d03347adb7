//! An iterator that is lent, and can be used again afterwards.

impl<I: Iterator> Iterator for &mut I {
    type Item = I::Item;

    const IS_FUSED: bool = I::IS_FUSED;
    const HAS_TRUSTED_LEN: bool = I::HAS_TRUSTED_LEN;

    fn next(&mut self) -> Option<I::Item> {
        I::next(*self)
    }

    fn next_back(&mut self) -> Option<I::Item> {
        I::next_back(*self)
    }

    fn len(&self) -> usize {
        I::len(*self)
    }

    fn advance(&mut self, count: usize) -> usize {
        I::advance(*self, count)
    }

    fn advance_back(&mut self, count: usize) -> usize {
        I::advance_back(*self, count)
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        I::nth(*self, skipped)
    }

    fn nth_back(&mut self, skipped: usize) -> Option<I::Item> {
        I::nth_back(*self, skipped)
    }

    fn drive_in_turn<F: FnMut(I::Item)>(self, is_fold: bool, each: F) {
        if is_fold && intrinsic::lends_take::<Self>() {
            drive_by_search(self, each);
        } else {
            drive_by_next(self, each);
        }
    }
}
