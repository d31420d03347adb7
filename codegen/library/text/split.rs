//! The parts of a `str` between separators.

impl str {
    pub fn split<P: Pattern>(&self, separator: P) -> TextSplit<P> {
        TextSplit {
            separators: self.match_indices(separator),
            left: 0..self.len(),
            keeps_empty_last: true,
            keeps_separator: false,
            is_done: false,
        }
    }

    pub fn rsplit<P: Pattern>(&self, separator: P) -> Rev<TextSplit<P>> {
        Rev(self.split(separator))
    }

    pub fn split_terminator<P: Pattern>(&self, terminator: P) -> TextSplit<P> {
        TextSplit { keeps_empty_last: false, ..self.split(terminator) }
    }

    pub fn rsplit_terminator<P: Pattern>(&self, terminator: P) -> Rev<TextSplit<P>> {
        Rev(self.split_terminator(terminator))
    }

    pub fn split_inclusive<P: Pattern>(&self, terminator: P) -> TextSplit<P> {
        TextSplit { keeps_separator: true, ..self.split_terminator(terminator) }
    }

    pub fn splitn<P: Pattern>(&self, count: usize, separator: P) -> TextSplitN<P> {
        TextSplitN { parts: self.split(separator), count, is_from_end: false }
    }

    pub fn rsplitn<P: Pattern>(&self, count: usize, separator: P) -> TextSplitN<P> {
        TextSplitN { parts: self.split(separator), count, is_from_end: true }
    }

    pub fn lines(&self) -> Lines {
        Lines(self.split_inclusive('\n'))
    }

    pub fn split_whitespace(&self) -> Words {
        Words { rest: self, space: Whitespace { is_ascii: false } }
    }

    pub fn split_ascii_whitespace(&self) -> Words {
        Words { rest: self, space: Whitespace { is_ascii: true } }
    }
}

#[derive(Clone)]
pub struct TextSplit<P> {
    separators: MatchIndices<P>,
    /// What it has not given yet.
    left: Range<usize>,
    keeps_empty_last: bool,
    keeps_separator: bool,
    is_done: bool,
}

impl<P> TextSplit<P> {
    fn take_rest(&mut self) -> Option<&str> {
        let rest = self.separators.text.between(self.left.start, self.left.end);
        let was_done = mem_replace(&mut self.is_done, true);
        (!was_done & (self.keeps_empty_last | !rest.is_empty())).then_some(rest)
    }

    /// Where the part before a separator ends.
    fn end_at(&self, start: usize, separator: &str) -> usize {
        if self.keeps_separator { start + separator.len() } else { start }
    }
}

impl<P: Pattern> Iterator for TextSplit<P> {
    type Item = &str;

    fn next(&mut self) -> Option<&str> {
        if self.is_done {
            return None;
        }
        let Some((at, separator)) = self.separators.next() else { return self.take_rest() };
        let start = mem_replace(&mut self.left.start, at + separator.len());
        Some(self.separators.text.between(start, self.end_at(at, separator)))
    }

    fn next_back(&mut self) -> Option<&str> {
        while !self.is_done {
            let Some((at, separator)) = self.separators.next_back() else { break };
            let end = mem_replace(&mut self.left.end, self.end_at(at, separator));
            let part = self.separators.text.between(at + separator.len(), end);
            if mem_replace(&mut self.keeps_empty_last, true) | !part.is_empty() {
                return Some(part);
            }
        }
        self.take_rest()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, None)
    }
}

#[derive(Clone)]
pub struct TextSplitN<P> {
    parts: TextSplit<P>,
    count: usize,
    is_from_end: bool,
}

impl<P: Pattern> Iterator for TextSplitN<P> {
    type Item = &str;

    fn next(&mut self) -> Option<&str> {
        self.count = self.count.checked_sub(1)?;
        if self.count == 0 {
            self.parts.take_rest()
        } else if self.is_from_end {
            self.parts.next_back()
        } else {
            self.parts.next()
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, None)
    }
}

#[derive(Clone)]
pub struct Lines(TextSplit<char>);

fn without_line_end(line: &str) -> &str {
    match line.as_bytes() {
        [rest @ .., b'\r', b'\n'] | [rest @ .., b'\n'] => as_text(rest),
        _ => line,
    }
}

impl Iterator for Lines {
    type Item = &str;

    fn next(&mut self) -> Option<&str> {
        self.0.next().map(without_line_end)
    }

    fn next_back(&mut self) -> Option<&str> {
        self.0.next_back().map(without_line_end)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, None)
    }
}

#[derive(Clone)]
pub struct Words {
    rest: &str,
    space: Whitespace,
}

impl Iterator for Words {
    type Item = &str;

    const IS_PURE: bool = true;

    fn next(&mut self) -> Option<&str> {
        let rest = self.rest.without_prefixes(&self.space);
        let end = rest.find(self.space).unwrap_or(rest.len());
        self.rest = rest.after(end);
        (end > 0).then_some(rest.between(0, end))
    }

    fn next_back(&mut self) -> Option<&str> {
        let rest = self.rest.without_suffixes(&self.space);
        let start = self.space.last_match(rest).map_or(0, |space| space.end);
        self.rest = rest.between(0, start);
        (start < rest.len()).then_some(rest.after(start))
    }
}
