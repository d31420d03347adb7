//! Keeps what the stages have made of a kernel, among the compiler's other outputs.
//!
//! A file holds its whole key, so a stale one never matches. It is replaced by a rename, and has
//! a checksum. If anything goes wrong the work is just done again.

use crate::{hash::hash, source::Invocation};
use serde::{Serialize, de::DeserializeOwned};
use std::fs;
use std::hash::Hash;
use std::path::PathBuf;

const FOLDER: &str = "twinkernel-cache";

/// Where the value for one key is, or would be.
pub(crate) struct Entry {
    file: PathBuf,
    key: Vec<u8>,
}

impl Entry {
    /// Each `slot` keeps only its last value. `None` if this build has no cache.
    pub(crate) fn new(slot: impl Hash, key: &impl Serialize) -> Option<Self> {
        let Invocation { outputs, unit, compiler } = Invocation::current()?;
        let file = outputs.join(FOLDER).join(format!("{:016x}", hash((unit, slot))));
        Some(Self { file, key: postcard::to_allocvec(&(compiler, key)).ok()? })
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let bytes = fs::read(&self.file).ok()?;
        let (entry, checksum) = bytes.split_last_chunk()?;
        let is_whole = hash(entry).to_le_bytes() == *checksum;
        postcard::from_bytes(entry.strip_prefix(&self.key[..]).filter(|_| is_whole)?).ok()
    }

    pub(crate) fn write(&self, value: &impl Serialize) {
        let Ok(mut entry) = postcard::to_extend(value, self.key.clone()) else { return };
        entry.extend(hash(&entry[..]).to_le_bytes());
        let draft = self.file.with_extension(std::process::id().to_string());
        let folder = self.file.parent().map_or(Ok(()), fs::create_dir_all);
        let written = folder.and_then(|()| fs::write(&draft, entry));
        if written.and_then(|()| fs::rename(&draft, &self.file)).is_err() {
            _ = fs::remove_file(&draft);
        }
    }
}

/// Gives what `compute` gives, which the entry's key must decide.
pub(crate) fn cached<T: Serialize + DeserializeOwned, E>(
    entry: Option<Entry>,
    compute: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let Some(entry) = entry else { return compute() };
    entry.read().map_or_else(|| compute().inspect(|value| entry.write(value)), Ok)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    /// The value for a key, and whether it was computed.
    fn ask(file: &Path, key: u32) -> (String, bool) {
        let mut is_computed = false;
        let value =
            cached(Some(Entry { file: file.into(), key: key.to_le_bytes().into() }), || {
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
