//! Looking through a slice.

impl<T> [T] {
    pub fn contains(&self, wanted: &T) -> bool {
        self.iter().any(|item| *item == *wanted)
    }

    pub fn starts_with(&self, prefix: &[T]) -> bool {
        prefix.len() <= self.len() && self.between(0, prefix.len()) == prefix
    }

    pub fn ends_with(&self, suffix: &[T]) -> bool {
        suffix.len() <= self.len() && self.between(self.len() - suffix.len(), self.len()) == suffix
    }

    pub fn strip_prefix(&self, prefix: &[T]) -> Option<&[T]> {
        if self.starts_with(prefix) { Some(self.between(prefix.len(), self.len())) } else { None }
    }

    pub fn strip_suffix(&self, suffix: &[T]) -> Option<&[T]> {
        if self.ends_with(suffix) { Some(self.between(0, self.len() - suffix.len())) } else { None }
    }

    pub fn is_sorted(&self) -> bool {
        self.iter().is_sorted()
    }

    pub fn is_sorted_by<F: FnMut(&T, &T) -> bool>(&self, is_in_order: F) -> bool {
        self.windows(2).all(|pair| is_in_order(&pair[0], &pair[1]))
    }

    pub fn is_sorted_by_key<F: FnMut(&T) -> K, K>(&self, key: F) -> bool {
        self.iter().map(key).is_sorted()
    }

    pub fn binary_search(&self, wanted: &T) -> Result<usize, usize> {
        self.binary_search_by(|item| <T as Ord>::cmp(item, wanted))
    }

    pub fn binary_search_by_key<K, F: FnMut(&T) -> K>(
        &self,
        wanted: &K,
        key: F,
    ) -> Result<usize, usize> {
        self.binary_search_by(|item| <K as Ord>::cmp(&key(item), wanted))
    }

    /// Of equal elements this finds the last, as `core` does.
    pub fn binary_search_by<F: FnMut(&T) -> Ordering>(&self, compare: F) -> Result<usize, usize> {
        if self.is_empty() {
            return Err(0);
        }
        let (mut low, mut span) = (0, self.len());
        while span > 1 {
            let step = span >> 1;
            if !compare(intrinsic::element(self, low + step)).is_gt() {
                low += step;
            }
            span -= step;
        }
        match compare(intrinsic::element(self, low)) {
            Less => Err(low + 1),
            Equal => Ok(low),
            Greater => Err(low),
        }
    }

    pub fn partition_point<F: FnMut(&T) -> bool>(&self, is_before: F) -> usize {
        let (Ok(point) | Err(point)) =
            self.binary_search_by(|item| if is_before(item) { Less } else { Greater });
        point
    }
}

impl [u8] {
    pub fn is_ascii(&self) -> bool {
        self.iter().all(|byte| *byte < 128)
    }

    pub fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        self.len() == other.len()
            && self.iter().zip(other).all(|(left, right)| left.eq_ignore_ascii_case(right))
    }

    pub fn trim_ascii_start(&self) -> &[u8] {
        self.between(self.iter().take_while(|byte| byte.is_ascii_whitespace()).count(), self.len())
    }

    pub fn trim_ascii_end(&self) -> &[u8] {
        self.between(
            0,
            self.len() - self.iter().rev().take_while(|byte| byte.is_ascii_whitespace()).count(),
        )
    }

    pub fn trim_ascii(&self) -> &[u8] {
        self.trim_ascii_start().trim_ascii_end()
    }
}
