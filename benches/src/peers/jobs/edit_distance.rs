//! Levenshtein's distance from each word to one query.

use super::prelude::*;

const LETTERS: usize = 16;

#[gpu_kernel]
#[inline(always)]
fn edit_distance(word: [u8; LETTERS], query: &[u8]) -> u32 {
    let mut row: [u32; LETTERS + 1] = std::array::from_fn(|at| at as u32);
    for &wanted in query {
        let mut diagonal = row[0];
        row[0] += 1;
        for (at, &letter) in word.iter().enumerate() {
            let replaced = diagonal + u32::from(letter != wanted);
            diagonal = row[at + 1];
            row[at + 1] = replaced.min(diagonal + 1).min(row[at] + 1);
        }
    }
    row[LETTERS]
}

pub struct Data {
    words: Vec<[u8; LETTERS]>,
    query: Vec<u8>,
}

impl Job for Data {
    type Output = u32;

    const ISPC: &str = include_str!("edit_distance.ispc");

    fn new(scale: Scale) -> Self {
        let words = random(1, scale.items(1 << 16), |r| {
            [(); LETTERS].map(|()| r.random_range(b'a'..=b'e'))
        });
        Self { words, query: b"abcadebbacdeed".to_vec() }
    }

    fn items(&self) -> usize {
        self.words.len()
    }

    fn size(&self) -> usize {
        self.query.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.words), cast_slice(&self.query)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [u32]) {
        for (slot, &item) in output.iter_mut().zip(&self.words[first..]) {
            *slot = edit_distance(item, &self.query);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let (words, kernel) =
            (context.upload(&self.words)?, EditDistance::new(context, &self.query));
        Ok(move |output: &mut Buffer<u32>| kernel.map(&words, output))
    }
}
