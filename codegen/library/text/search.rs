//! Searching and trimming a `str`.

impl str {
    pub fn contains<P: Pattern>(&self, pattern: P) -> bool {
        P::first_match(&pattern, self).is_some()
    }

    pub fn find<P: Pattern>(&self, pattern: P) -> Option<usize> {
        Some(P::first_match(&pattern, self)?.start)
    }

    pub fn rfind<P: Pattern>(&self, pattern: P) -> Option<usize> {
        Some(P::last_match(&pattern, self)?.start)
    }

    pub fn starts_with<P: Pattern>(&self, pattern: P) -> bool {
        P::prefix_len(&pattern, self).is_some()
    }

    pub fn ends_with<P: Pattern>(&self, pattern: P) -> bool {
        P::suffix_len(&pattern, self).is_some()
    }

    pub fn strip_prefix<P: Pattern>(&self, pattern: P) -> Option<&str> {
        Some(self.after(P::prefix_len(&pattern, self)?))
    }

    pub fn strip_suffix<P: Pattern>(&self, pattern: P) -> Option<&str> {
        Some(self.between(0, self.len() - P::suffix_len(&pattern, self)?))
    }

    pub fn split_once<P: Pattern>(&self, pattern: P) -> Option<(&str, &str)> {
        let found = P::first_match(&pattern, self)?;
        Some((self.between(0, found.start), self.after(found.end)))
    }

    pub fn rsplit_once<P: Pattern>(&self, pattern: P) -> Option<(&str, &str)> {
        let found = P::last_match(&pattern, self)?;
        Some((self.between(0, found.start), self.after(found.end)))
    }

    pub fn trim_start_matches<P: Pattern>(&self, pattern: P) -> &str {
        self.without_prefixes(&pattern)
    }

    pub fn trim_end_matches<P: Pattern>(&self, pattern: P) -> &str {
        self.without_suffixes(&pattern)
    }

    pub fn trim_matches<P: Pattern>(&self, pattern: P) -> &str {
        let rest = self.without_prefixes(&pattern);
        // The first character that is left has been tested.
        let tested = first_char(rest.as_bytes()).map_or(0, |(_, width)| width);
        rest.between(0, tested + rest.after(tested).without_suffixes(&pattern).len())
    }

    pub fn trim(&self) -> &str {
        self.trim_start().trim_end()
    }

    pub fn trim_start(&self) -> &str {
        self.without_prefixes(&Whitespace { is_ascii: false })
    }

    pub fn trim_end(&self) -> &str {
        self.without_suffixes(&Whitespace { is_ascii: false })
    }

    pub fn trim_ascii(&self) -> &str {
        as_text(self.as_bytes().trim_ascii())
    }

    pub fn trim_ascii_start(&self) -> &str {
        as_text(self.as_bytes().trim_ascii_start())
    }

    pub fn trim_ascii_end(&self) -> &str {
        as_text(self.as_bytes().trim_ascii_end())
    }

    fn without_prefixes<P: Pattern>(&self, pattern: &P) -> &str {
        let mut rest = self;
        while let Some(len @ 1..) = P::prefix_len(pattern, rest) {
            rest = rest.after(len);
        }
        rest
    }

    fn without_suffixes<P: Pattern>(&self, pattern: &P) -> &str {
        let mut rest = self;
        while let Some(len @ 1..) = P::suffix_len(pattern, rest) {
            rest = rest.between(0, rest.len() - len);
        }
        rest
    }

    pub fn match_indices<P: Pattern>(&self, pattern: P) -> MatchIndices<P> {
        MatchIndices { text: self, left: 0..self.len(), pattern, is_after_empty: false }
    }

    pub fn rmatch_indices<P: Pattern>(&self, pattern: P) -> Rev<MatchIndices<P>> {
        Rev(self.match_indices(pattern))
    }

    pub fn matches<P: Pattern>(&self, pattern: P) -> Matches<P> {
        Matches(self.match_indices(pattern))
    }

    pub fn rmatches<P: Pattern>(&self, pattern: P) -> Rev<Matches<P>> {
        Rev(self.matches(pattern))
    }
}

#[derive(Clone)]
pub struct MatchIndices<P> {
    text: &str,
    /// What has not been searched yet.
    left: Range<usize>,
    pattern: P,
    /// The empty string matches between any two characters. It is searched from one end only.
    is_after_empty: bool,
}

impl<P> MatchIndices<P> {
    fn rest(&self) -> &str {
        self.text.between(self.left.start, self.left.end)
    }

    fn matched(&mut self, found: Option<Range<usize>>) -> Option<(usize, &str)> {
        let Some(found) = found else {
            self.left.end = self.left.start;
            return None;
        };
        self.is_after_empty = found.start == found.end;
        Some((self.left.start + found.start, self.rest().between(found.start, found.end)))
    }
}

impl<P: Pattern> Iterator for MatchIndices<P> {
    type Item = (usize, &str);

    fn next(&mut self) -> Option<(usize, &str)> {
        if P::CAN_BE_EMPTY && self.is_after_empty {
            self.left.start += first_char(self.rest().as_bytes())?.1;
        }
        let (start, found) = self.matched(P::first_match(&self.pattern, self.rest()))?;
        self.left.start = start + found.len();
        Some((start, found))
    }

    fn next_back(&mut self) -> Option<(usize, &str)> {
        if P::CAN_BE_EMPTY && self.is_after_empty {
            self.left.end -= last_char(self.rest().as_bytes())?.1;
        }
        let (start, found) = self.matched(P::last_match(&self.pattern, self.rest()))?;
        self.left.end = start;
        Some((start, found))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, None)
    }
}

#[derive(Clone)]
pub struct Matches<P>(MatchIndices<P>);

impl<P: Pattern> Iterator for Matches<P> {
    type Item = &str;

    fn next(&mut self) -> Option<&str> {
        Some(self.0.next()?.1)
    }

    fn next_back(&mut self) -> Option<&str> {
        Some(self.0.next_back()?.1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, None)
    }
}
