//! A hash that is the same in every process of one compiler.

use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
