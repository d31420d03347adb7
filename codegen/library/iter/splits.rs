//! The parts of a slice between separators.

impl<T> [T] {
    pub fn split<F: FnMut(&T) -> bool>(&self, is_separator: F) -> Split<T, F> {
        Split { rest: self, is_separator, is_done: false }
    }

    pub fn rsplit<F: FnMut(&T) -> bool>(&self, is_separator: F) -> Rev<Split<T, F>> {
        Rev(self.split(is_separator))
    }

    pub fn splitn<F: FnMut(&T) -> bool>(&self, count: usize, is_separator: F) -> SplitN<T, F> {
        SplitN { parts: self.split(is_separator), count, is_from_end: false }
    }

    pub fn rsplitn<F: FnMut(&T) -> bool>(&self, count: usize, is_separator: F) -> SplitN<T, F> {
        SplitN { parts: self.split(is_separator), count, is_from_end: true }
    }

    pub fn split_inclusive<F: FnMut(&T) -> bool>(&self, is_last: F) -> SplitInclusive<T, F> {
        SplitInclusive { rest: self, is_last }
    }

    pub fn chunk_by<F: FnMut(&T, &T) -> bool>(&self, belong_together: F) -> ChunkBy<T, F> {
        ChunkBy { rest: self, belong_together }
    }
}

#[derive(Clone)]
pub struct Split<T, F> {
    rest: &[T],
    is_separator: F,
    is_done: bool,
}

impl<T, F> Iterator for Split<T, F> {
    type Item = &[T];

    fn next(&mut self) -> Option<&[T]> {
        if self.is_done {
            return None;
        }
        let rest = self.rest;
        let end = rest.iter().position(|item| (self.is_separator)(item));
        match end {
            Some(end) => self.rest = rest.between(end + 1, rest.len()),
            None => self.is_done = true,
        }
        Some(rest.between(0, end.unwrap_or(rest.len())))
    }

    fn next_back(&mut self) -> Option<&[T]> {
        if self.is_done {
            return None;
        }
        let rest = self.rest;
        let before = rest.iter().rposition(|item| (self.is_separator)(item));
        match before {
            Some(before) => self.rest = rest.between(0, before),
            None => self.is_done = true,
        }
        Some(rest.between(before.map_or(0, |before| before + 1), rest.len()))
    }
}

#[derive(Clone)]
pub struct SplitN<T, F> {
    parts: Split<T, F>,
    count: usize,
    is_from_end: bool,
}

impl<T, F> Iterator for SplitN<T, F> {
    type Item = &[T];

    fn next(&mut self) -> Option<&[T]> {
        self.count = self.count.checked_sub(1)?;
        if self.count == 0 {
            (!self.parts.is_done).then_some(self.parts.rest)
        } else if self.is_from_end {
            self.parts.next_back()
        } else {
            self.parts.next()
        }
    }
}

#[derive(Clone)]
pub struct SplitInclusive<T, F> {
    rest: &[T],
    is_last: F,
}

impl<T, F> Iterator for SplitInclusive<T, F> {
    type Item = &[T];

    fn next(&mut self) -> Option<&[T]> {
        let last = self.rest.len().checked_sub(1)?;
        let end = self.rest.iter().position(&self.is_last).unwrap_or(last) + 1;
        Some(cut_off(&mut self.rest, end))
    }
}

#[derive(Clone)]
pub struct ChunkBy<T, F> {
    rest: &[T],
    belong_together: F,
}

impl<T, F> Iterator for ChunkBy<T, F> {
    type Item = &[T];

    fn next(&mut self) -> Option<&[T]> {
        let last = self.rest.len().checked_sub(1)?;
        let end = self.rest.windows(2).position(|pair| !(self.belong_together)(&pair[0], &pair[1]));
        Some(cut_off(&mut self.rest, end.unwrap_or(last) + 1))
    }
}

fn cut_off<T>(rest: &mut &[T], count: usize) -> &[T] {
    let whole = *rest;
    *rest = whole.between(count, whole.len());
    whole.between(0, count)
}
