//! Keeps what the back end has made of a kernel, among the compiler's other outputs.
//!
//! An entry holds its whole key, so a stale one never matches. It is replaced by a rename, and has
//! a checksum. If anything goes wrong the work is just done again.

use crate::source::Invocation;
use serde::{Serialize, de::DeserializeOwned};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

const FOLDER: &str = "twinkernel-cache";

/// Gives what `compute` gives, which `key` must decide. Each `slot` keeps only its last value.
pub(crate) fn cached<T: Serialize + DeserializeOwned, E>(
    slot: impl Hash,
    key: &impl Serialize,
    compute: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let Some(Invocation { outputs, unit, compiler }) = Invocation::current() else {
        return compute();
    };
    let file = outputs.join(FOLDER).join(format!("{:016x}", hash((unit, slot))));
    cached_in(&file, &(compiler, key), compute)
}

fn cached_in<T: Serialize + DeserializeOwned, E>(
    file: &Path,
    key: &impl Serialize,
    compute: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let Ok(key) = postcard::to_allocvec(key) else { return compute() };
    if let Some(value) = read(file, &key) {
        return Ok(value);
    }
    let value = compute()?;
    write(file, key, &value);
    Ok(value)
}

fn read<T: DeserializeOwned>(file: &Path, key: &[u8]) -> Option<T> {
    let bytes = fs::read(file).ok()?;
    let (entry, checksum) = bytes.split_last_chunk()?;
    let value = entry.strip_prefix(key).filter(|_| hash(entry).to_le_bytes() == *checksum)?;
    postcard::from_bytes(value).ok()
}

fn write(file: &Path, key: Vec<u8>, value: &impl Serialize) -> Option<()> {
    let mut entry = postcard::to_extend(value, key).ok()?;
    entry.extend(hash(&entry[..]).to_le_bytes());
    let draft = file.with_extension(std::process::id().to_string());
    fs::create_dir_all(file.parent()?).ok()?;
    let written = fs::write(&draft, entry).and_then(|()| fs::rename(&draft, file));
    written.or_else(|_| fs::remove_file(&draft)).ok()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::PathBuf;

    /// The value for a key, and whether it was computed.
    fn ask(file: &Path, key: u32) -> (String, bool) {
        let mut is_computed = false;
        let value = cached_in(file, &key, || {
            is_computed = true;
            Ok::<_, ()>(key.to_string().repeat(1000))
        });
        (value.unwrap(), is_computed)
    }

    fn scratch(name: &str) -> PathBuf {
        std::env::temp_dir().join(format!("twinkernel-{name}-{}", std::process::id()))
    }

    #[test]
    fn an_entry_serves_its_own_key_while_it_is_whole() {
        let file = &scratch("entry").join("slot");
        let computed = [1, 1, 2, 2, 1].map(|key| ask(file, key).1);
        assert_eq!(computed, [true, false, true, false, true]);
        let whole = fs::read(file).unwrap();
        let mut changed = whole.clone();
        changed[500] = b'7';
        for damaged in [&whole[..0], &whole[..whole.len() - 1], &changed] {
            fs::write(file, damaged).unwrap();
            assert_eq!(ask(file, 1), ("1".repeat(1000), true));
        }
        fs::remove_dir_all(file.parent().unwrap()).unwrap();
    }

    #[test]
    fn a_folder_that_cannot_be_written_only_costs_time() {
        let blocker = scratch("blocker");
        fs::write(&blocker, "").unwrap();
        for _ in 0..2 {
            assert_eq!(ask(&blocker.join("slot"), 3), ("3".repeat(1000), true));
        }
        fs::remove_file(blocker).unwrap();
    }

    #[test]
    fn builds_that_share_a_slot_each_get_their_own_value() {
        let file = &scratch("shared").join("slot");
        std::thread::scope(|scope| {
            for key in 0..4 {
                let expected = key.to_string().repeat(1000);
                scope.spawn(move || (0..100).for_each(|_| assert_eq!(ask(file, key).0, expected)));
            }
        });
        fs::remove_dir_all(file.parent().unwrap()).unwrap();
    }
}
