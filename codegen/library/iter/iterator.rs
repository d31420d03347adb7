//! `Iterator`.
//!
//! A `for` loop calls `drive` with its body, which may jump out. So each iterator chooses the form
//! of its own loop: a counted one wherever it can, and calls of `next` otherwise.
//!
//! What `core`'s adapters take from an iterator, and so how often they call a closure, depends on
//! whether it has the traits `TrustedLen` and `TrustedRandomAccess`, and on whether they are folded
//! or stepped. Two constants and an argument of `drive` tell the same here.
//!
//! Users' iterators have all the defaults. `ends.rs` has `next_back` and `len` as users see them.

trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;

    /// How many items each value of the type has, if that is one number.
    #[internal]
    const FIXED_LEN: Option<usize> = None;

    fn into_iter(self) -> Self::IntoIter;
}

impl<I: Iterator> IntoIterator for I {
    type Item = <I as Iterator>::Item;
    type IntoIter = I;

    fn into_iter(self) -> I {
        self
    }
}

trait Iterator {
    type Item;

    /// Whether `at` gives each of the `len` items that are left, and running past them does nothing.
    #[internal]
    const IS_INDEXED: bool = false;
    /// Whether an item that is not asked for can be left out without anyone noticing. Such an
    /// iterator also stays at its end.
    #[internal]
    const IS_PURE: bool = false;
    /// As `core`'s `TrustedLen`. Then `len` is exact, or `ENDLESS` for that many items or more.
    #[internal]
    const HAS_TRUSTED_LEN: bool = false;
    /// As `core`'s `TrustedRandomAccess`. Then `len` is zero just at the end.
    #[internal]
    const IS_RANDOM_ACCESS: bool = false;
    /// As `core`'s `FusedIterator`. `fuse` then asks it again after its end, as a `zip` can tell.
    #[internal]
    const IS_FUSED: bool = false;
    /// Whether it is a range with two ends, which are its least and its greatest item.
    #[internal]
    const IS_ASCENDING: bool = false;

    fn next(&mut self) -> Option<Self::Item>;
    #[internal]
    fn next_back(&mut self) -> Option<Self::Item>;
    #[internal]
    fn len(&self) -> usize;

    fn size_hint(&self) -> (usize, Option<usize>) {
        if intrinsic::is_users::<Self>() { (0, None) } else { <Self as SizeHint>::hint(self) }
    }

    #[internal]
    fn at(&self, index: usize) -> Self::Item;

    /// Drops `count` items, and gives how many of them there were not.
    #[internal]
    fn advance(&mut self, count: usize) -> usize {
        drop_items(count, || search::<Self>(self))
    }

    #[internal]
    fn advance_back(&mut self, count: usize) -> usize {
        drop_items(count, || Self::next_back(self))
    }

    /// `is_fold` says that `core` would use `fold`, and not `next` or `try_fold`.
    #[internal]
    fn drive<F: FnMut(Self::Item)>(self, is_fold: bool, each: F) {
        if Self::IS_INDEXED {
            intrinsic::counted(0, Self::len(&self), false, |index| each(Self::at(&self, index)));
        } else if is_fold && intrinsic::is_users::<Self>() {
            Self::fold(self, (), |_, item| each(item));
        } else {
            Self::drive_in_turn(self, is_fold, each);
        }
    }

    #[internal]
    fn drive_in_turn<F: FnMut(Self::Item)>(self, is_fold: bool, each: F) {
        drive_by_next(self, each);
    }

    #[internal]
    fn drive_back<F: FnMut(Self::Item)>(self, each: F) {
        if Self::IS_INDEXED && Self::IS_PURE {
            let len = Self::len(&self);
            intrinsic::counted(0, len, false, |done| each(Self::at(&self, mirrored(done, len))));
        } else {
            let mut rest = self;
            while let Some(item) = Self::next_back(&mut rest) {
                each(item);
            }
        }
    }

    /// Only for an iterator that is pure.
    #[internal]
    fn drive_stepped<F: FnMut(Self::Item)>(self, step: usize, each: F) {
        let mut rest = self;
        while let Some(item) = Self::next(&mut rest) {
            each(item);
            Self::advance(&mut rest, step - 1);
        }
    }

    fn by_ref(&mut self) -> &mut Self {
        self
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        if Self::advance(self, skipped) == 0 || Self::IS_PURE { Self::next(self) } else { None }
    }

    #[internal]
    fn nth_back(&mut self, skipped: usize) -> Option<Self::Item> {
        if Self::advance_back(self, skipped) == 0 || Self::IS_PURE {
            Self::next_back(self)
        } else {
            None
        }
    }

    fn fuse(self) -> Fuse<Self> {
        Fuse { inner: self, is_done: false }
    }

    fn map<B, F: FnMut(Self::Item) -> B>(self, convert: F) -> Map<Self, F, B> {
        Map { inner: self, convert }
    }

    fn copied<T>(self) -> Referents<Self, T, ByCopy>
    where
        Self: Iterator<Item = &T>,
    {
        Referents(self)
    }

    fn cloned<T>(self) -> Referents<Self, T, ByClone>
    where
        Self: Iterator<Item = &T>,
    {
        Referents(self)
    }

    fn inspect<F: FnMut(&Self::Item)>(self, look: F) -> Inspect<Self, F> {
        Inspect { inner: self, look }
    }

    fn filter<F: FnMut(&Self::Item) -> bool>(self, keep: F) -> Filter<Self, F> {
        Filter { inner: self, keep }
    }

    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, convert: F) -> FilterMap<Self, F, B> {
        FilterMap { inner: self, convert }
    }

    fn take_while<F: FnMut(&Self::Item) -> bool>(self, keep: F) -> TakeWhile<Self, F> {
        TakeWhile { inner: self, keep, is_done: false }
    }

    fn skip_while<F: FnMut(&Self::Item) -> bool>(self, skip: F) -> SkipWhile<Self, F> {
        SkipWhile { inner: self, skip, has_started: false }
    }

    fn map_while<B, F: FnMut(Self::Item) -> Option<B>>(self, convert: F) -> MapWhile<Self, F, B> {
        MapWhile { inner: self, convert }
    }

    fn scan<S, B, F: FnMut(&mut S, Self::Item) -> Option<B>>(
        self,
        state: S,
        step: F,
    ) -> Scan<Self, S, F, B> {
        Scan { inner: self, state, step }
    }

    fn rev(self) -> Rev<Self> {
        Rev(self)
    }

    fn enumerate(self) -> Enumerate<Self> {
        Enumerate { inner: self, count: 0 }
    }

    fn take(self, count: usize) -> Take<Self> {
        Take { inner: self, count }
    }

    fn skip(self, count: usize) -> Skip<Self> {
        Skip { inner: self, count }
    }

    fn step_by(self, step: usize) -> StepBy<Self> {
        assert!(step != 0, "assertion failed: step != 0");
        StepBy { inner: self, step, has_started: false }
    }

    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> {
        Zip(self, U::into_iter(other))
    }

    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter> {
        Chain {
            first: self,
            second: U::into_iter(other),
            is_first_done: false,
            is_second_done: false,
        }
    }

    fn flatten(self) -> Flatten<Self, <Self::Item as IntoIterator>::IntoIter> {
        Flatten { outer: Self::fuse(self), front: None, back: None }
    }

    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(
        self,
        expand: F,
    ) -> Flatten<Map<Self, F, U>, U::IntoIter> {
        Self::map(self, expand).flatten()
    }

    fn cycle(self) -> Cycle<Self> {
        Cycle { original: Self::clone(&self), rest: self }
    }

    fn peekable(self) -> Peekable<Self> {
        Peekable { inner: self, peeked: None }
    }

    fn for_each<F: FnMut(Self::Item)>(self, each: F) {
        Self::drive(self, true, &each);
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, initial: B, combine: F) -> B {
        let mut total = initial;
        // For a user's iterator, `drive` would come back here.
        Self::drive(self, !intrinsic::is_users::<Self>(), |item| total = combine(total, item));
        total
    }

    #[resumable]
    fn try_fold<B, F: FnMut(B, Self::Item) -> R, R: Try<Value = B>>(
        self,
        initial: B,
        combine: F,
    ) -> R {
        let mut total = initial;
        for item in self {
            let outcome = combine(total, item);
            match R::value(outcome) {
                Some(value) => total = value,
                None => return outcome,
            }
        }
        R::from_value(total)
    }

    #[resumable]
    fn try_for_each<F: FnMut(Self::Item) -> R, R: Try<Value = ()>>(self, each: F) -> R {
        Self::try_fold(self, (), |_, item| each(item))
    }

    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(
        self,
        combine: F,
    ) -> Option<Self::Item> {
        if intrinsic::has_overrides::<Self>() {
            let mut rest = self;
            let first = Self::next(&mut rest)?;
            return Some(Self::fold(rest, first, &combine));
        }
        // `core` takes the first item with `next`, which may have effects even if there is none.
        if Self::HAS_TRUSTED_LEN && !Self::IS_PURE && !Self::IS_INDEXED && Self::len(&self) == 0 {
            let mut rest = self;
            return Self::next(&mut rest);
        }
        Self::fold(self, None, |total, item| match total {
            None => Some(item),
            Some(total) => Some(combine(total, item)),
        })
    }

    #[converts]
    fn collect<B: FromIterator<Self::Item>>(self) -> B {
        <B as FromIterator<Self::Item>>::from_iter(self)
    }

    fn partition<B: Default + Extend<Self::Item>, F: FnMut(&Self::Item) -> bool>(
        self,
        test: F,
    ) -> (B, B) {
        let mut sides: (B, B) = Default::default();
        Self::for_each(self, |item| {
            let side = if test(&item) { &mut sides.0 } else { &mut sides.1 };
            <B as Extend<Self::Item>>::extend(side, Some(item));
        });
        sides
    }

    fn unzip<A, B, Left: Default + Extend<A>, Right: Default + Extend<B>>(self) -> (Left, Right)
    where
        Self: Iterator<Item = (A, B)>,
    {
        <(Left, Right) as FromIterator<(A, B)>>::from_iter(self)
    }

    fn sum<S: Sum<Self::Item>>(self) -> S {
        <S as Sum<Self::Item>>::sum(self)
    }

    fn product<P: Product<Self::Item>>(self) -> P {
        <P as Product<Self::Item>>::product(self)
    }

    fn count(self) -> usize {
        if Self::HAS_TRUSTED_LEN && Self::IS_PURE {
            let len = Self::len(&self);
            assert!(Self::IS_INDEXED || len != ENDLESS, "the count does not fit a `usize`");
            len
        } else if Self::IS_INDEXED && Self::IS_PURE {
            Self::len(&self)
        } else if intrinsic::has_overrides::<Self>() {
            <Self as Delegating>::count_inside(self)
        } else {
            Self::fold(self, 0, |count, _| count + 1)
        }
    }

    fn last(self) -> Option<Self::Item> {
        if Self::IS_ASCENDING {
            Self::next_back(&mut { self })
        } else if Self::IS_PURE
            && (Self::IS_INDEXED || (Self::HAS_TRUSTED_LEN && Self::len(&self) != ENDLESS))
        {
            let mut rest = self;
            Self::nth(&mut rest, Self::len(&self).saturating_sub(1))
        } else if intrinsic::has_overrides::<Self>() {
            <Self as Delegating>::last_inside(self)
        } else {
            Self::fold(self, None, |_, item| Some(item))
        }
    }

    fn min(self) -> Option<Self::Item> {
        if Self::IS_ASCENDING {
            return Self::next(&mut { self });
        }
        Self::reduce(self, |least, item| Ord::min(least, item))
    }

    fn max(self) -> Option<Self::Item> {
        if Self::IS_ASCENDING {
            return Self::last(self);
        }
        Self::reduce(self, |most, item| Ord::max(most, item))
    }

    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        compare: F,
    ) -> Option<Self::Item> {
        Self::reduce(self, |least, item| if compare(&least, &item).is_gt() { item } else { least })
    }

    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        compare: F,
    ) -> Option<Self::Item> {
        Self::reduce(self, |most, item| if compare(&most, &item).is_gt() { most } else { item })
    }

    fn min_by_key<K, F: FnMut(&Self::Item) -> K>(self, key: F) -> Option<Self::Item> {
        Some(Self::map(self, |item| (key(&item), item)).min_by(|a, b| Ord::cmp(&a.0, &b.0))?.1)
    }

    fn max_by_key<K, F: FnMut(&Self::Item) -> K>(self, key: F) -> Option<Self::Item> {
        Some(Self::map(self, |item| (key(&item), item)).max_by(|a, b| Ord::cmp(&a.0, &b.0))?.1)
    }

    #[resumable]
    fn any<F: FnMut(Self::Item) -> bool>(self, test: F) -> bool {
        for item in self {
            if test(item) {
                return true;
            }
        }
        false
    }

    #[resumable]
    fn all<F: FnMut(Self::Item) -> bool>(self, test: F) -> bool {
        for item in self {
            if !test(item) {
                return false;
            }
        }
        true
    }

    #[resumable]
    fn find<F: FnMut(&Self::Item) -> bool>(self, test: F) -> Option<Self::Item> {
        for item in self {
            if test(&item) {
                return Some(item);
            }
        }
        None
    }

    #[resumable]
    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(self, convert: F) -> Option<B> {
        for item in self {
            if let Some(found) = convert(item) {
                return Some(found);
            }
        }
        None
    }

    #[resumable]
    fn position<F: FnMut(Self::Item) -> bool>(self, test: F) -> Option<usize> {
        for (index, item) in Self::enumerate(self) {
            if test(item) {
                return Some(index);
            }
        }
        None
    }

    #[resumable]
    fn rposition<F: FnMut(Self::Item) -> bool>(self, test: F) -> Option<usize> {
        let len = Self::len(&self);
        Some(mirrored(Rev(self).position(test)?, len))
    }

    fn is_sorted(self) -> bool {
        let mut previous = None;
        Self::IS_ASCENDING
            || Self::all(self, |item| previous.replace(item).is_none_or(|before| before <= item))
    }

    fn is_sorted_by<F: FnMut(&Self::Item, &Self::Item) -> bool>(self, is_in_order: F) -> bool {
        let mut previous: Option<Self::Item> = None;
        Self::all(self, |item| {
            previous.replace(item).is_none_or(|before| is_in_order(&before, &item))
        })
    }

    fn is_sorted_by_key<F: FnMut(Self::Item) -> K, K>(self, key: F) -> bool {
        Self::map(self, key).is_sorted()
    }

    fn eq<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialEq<U::Item>,
    {
        let mut rest = U::into_iter(other);
        if Self::HAS_TRUSTED_LEN
            && U::IntoIter::HAS_TRUSTED_LEN
            && Self::len(&self) != U::IntoIter::len(&rest)
        {
            return false;
        }
        Self::all(self, |left| rest.next().is_some_and(|right| left == right))
            && rest.next().is_none()
    }

    fn ne<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialEq<U::Item>,
    {
        !<Self as Iterator>::eq(self, other)
    }

    fn cmp<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Ordering {
        let mut rest = U::into_iter(other);
        for left in self {
            let Some(right) = rest.next() else { return Greater };
            match Ord::cmp(&left, &right) {
                Equal => {}
                unequal => return unequal,
            }
        }
        if rest.next().is_some() { Less } else { Equal }
    }

    fn partial_cmp<U: IntoIterator>(self, other: U) -> Option<Ordering>
    where
        Self::Item: PartialOrd<U::Item>,
    {
        let mut rest = U::into_iter(other);
        for left in self {
            let Some(right) = rest.next() else { return Some(Greater) };
            match PartialOrd::partial_cmp(&left, &right) {
                Some(Equal) => {}
                unequal => return unequal,
            }
        }
        Some(if rest.next().is_some() { Less } else { Equal })
    }

    fn lt<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialOrd<U::Item>,
    {
        <Self as Iterator>::partial_cmp(self, other).is_some_and(Ordering::is_lt)
    }

    fn le<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialOrd<U::Item>,
    {
        <Self as Iterator>::partial_cmp(self, other).is_some_and(Ordering::is_le)
    }

    fn gt<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialOrd<U::Item>,
    {
        <Self as Iterator>::partial_cmp(self, other).is_some_and(Ordering::is_gt)
    }

    fn ge<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialOrd<U::Item>,
    {
        <Self as Iterator>::partial_cmp(self, other).is_some_and(Ordering::is_ge)
    }
}
