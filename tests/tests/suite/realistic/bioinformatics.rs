//! Alignment and analysis of short DNA sequences.

use twinkernel_tests::prelude::*;

fn sequences<const N: usize>(count: usize, alphabet: &[u8]) -> Vec<[u8; N]> {
    random(count, |rng| std::array::from_fn(|_| alphabet[rng.random_range(0..alphabet.len())]))
}

#[gpu]
mod dna {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(u8)]
    pub enum Base {
        A = 0,
        C = 1,
        G = 2,
        T = 3,
    }

    impl Base {
        pub fn complement(self) -> Self {
            use Base::*;
            match self {
                A => T,
                C => G,
                G => C,
                T => A,
            }
        }
    }

    impl TryFrom<u8> for Base {
        type Error = u8;

        fn try_from(letter: u8) -> Result<Self, Self::Error> {
            match letter {
                b'A' | b'a' => Ok(Self::A),
                b'C' | b'c' => Ok(Self::C),
                b'G' | b'g' => Ok(Self::G),
                b'T' | b't' => Ok(Self::T),
                other => Err(other),
            }
        }
    }
}
use dna::Base;

/// The smallest hash of a canonical k-mer, and where that k-mer starts.
#[gpu_kernel]
fn minimizer(read: [u8; 40]) -> Option<(u64, usize)> {
    const K: usize = 11;
    const MASK: u64 = (1 << (2 * K)) - 1;
    let (mut forward, mut reverse, mut valid) = (0u64, 0u64, 0);
    let mut best = None;
    for (i, &letter) in read.iter().enumerate() {
        let Ok(base) = Base::try_from(letter) else {
            valid = 0;
            continue;
        };
        forward = (forward << 2 | base as u64) & MASK;
        reverse = reverse >> 2 | (base.complement() as u64) << (2 * (K - 1));
        valid += 1;
        if valid >= K {
            let hash = forward.min(reverse).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            if best.is_none_or(|(lowest, _)| hash < lowest) {
                best = Some((hash, i + 1 - K));
            }
        }
    }
    best
}

#[test]
fn minimizer_matches() {
    check(Minimizer::new, minimizer, &sequences(120, b"ACGTACGTacgtN"));
}

#[gpu]
#[derive(Clone, Copy, Debug, Default)]
struct Alignment {
    score: i32,
    query_end: usize,
    target_end: usize,
}

/// Local alignment with affine gaps.
#[gpu_kernel]
fn smith_waterman(query: [u8; 16], target: &[u8]) -> Alignment {
    const OPEN: i32 = 3;
    const EXTEND: i32 = 1;
    let mut scores = [0; 17];
    let mut deletions = [i32::MIN / 2; 17];
    let mut best = Alignment::default();
    for (target_end, t) in (1..).zip(target) {
        let (mut diagonal, mut insertion) = (0, i32::MIN / 2);
        for j in 1..=query.len() {
            deletions[j] = (deletions[j] - EXTEND).max(scores[j] - OPEN);
            insertion = (insertion - EXTEND).max(scores[j - 1] - OPEN);
            let substitution = diagonal + if query[j - 1] == *t { 2 } else { -2 };
            let score = substitution.max(deletions[j]).max(insertion).max(0);
            diagonal = std::mem::replace(&mut scores[j], score);
            if score > best.score {
                best = Alignment { score, query_end: j, target_end };
            }
        }
    }
    best
}

#[test]
fn smith_waterman_matches() {
    let target = b"GATTACAGGCTTAACGTCCATGAGTCAAGCTTGCA";
    check(
        |context| SmithWaterman::new(context, target),
        |query| smith_waterman(query, target),
        &sequences(80, b"ACGT"),
    );
}

#[gpu]
const GENETIC_CODE: &[u8; 64] = b"KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF";

/// Translates from the first start codon to the next stop. An error holds the bad letter.
#[gpu_kernel]
fn translate_orf(gene: [u8; 48]) -> Result<Option<[u8; 16]>, u8> {
    let Some(start) = gene.windows(3).position(|codon| codon == b"ATG") else {
        return Ok(None);
    };
    let mut protein = [b'-'; 16];
    for (residue, codon) in protein.iter_mut().zip(gene[start..].chunks_exact(3)) {
        let mut index = 0;
        for &letter in codon {
            let base: Base = letter.try_into()?;
            index = index * 4 + base as usize;
        }
        match GENETIC_CODE[index] {
            b'*' => break,
            amino_acid => *residue = amino_acid,
        }
    }
    Ok(Some(protein))
}

#[test]
fn translate_orf_matches() {
    check(TranslateOrf::new, translate_orf, &sequences(150, b"AATTGGCAATTGGCAATTGGCAATTGGCN"));
}

/// Trims a read's poor ends. Returns the kept span and its expected number of errors.
#[gpu_kernel]
fn trim_by_quality(qualities: [u8; 36], threshold: u8) -> Option<(usize, usize, f64)> {
    const WINDOW: usize = 4;
    let phred = qualities.map(|symbol| symbol - b'!');
    let start = phred.iter().position(|&q| q >= threshold)?;
    let poor = |window: &[u8]| {
        window.iter().map(|&q| usize::from(q)).sum::<usize>() < WINDOW * usize::from(threshold)
    };
    let mut kept = &phred[start..];
    if let Some(cut) = kept.windows(WINDOW).position(poor) {
        kept = &kept[..cut];
    }
    while let [rest @ .., last] = kept
        && *last < threshold
    {
        kept = rest;
    }
    let errors = kept.iter().map(|&q| 10f64.powf(-f64::from(q) / 10.0)).sum();
    (kept.len() >= 8).then_some((start, start + kept.len(), errors))
}

#[test]
fn trim_by_quality_matches() {
    let inputs = pairs(&sequences(50, b"#+5:?ACFII"), &[15, 20]);
    Check::ulps(256).or_within(1e-9).run(TrimByQuality::new, trim_by_quality, &inputs);
}

/// Which bases lie in a GC-rich region, by the Viterbi path of a two-state model.
#[gpu_kernel]
fn gc_islands(sequence: [u8; 32]) -> [bool; 32] {
    const TRANSITION: [[f64; 2]; 2] = [[0.91, 0.09], [0.17, 0.83]];
    const GC_SHARE: [f64; 2] = [0.31, 0.77];
    let mut scores = [0.6f64.ln(), 0.4f64.ln()];
    let mut from_island = [[false; 2]; 32];
    for (letter, back) in sequence.iter().zip(&mut from_island) {
        scores = [0, 1].map(|state| {
            let share = GC_SHARE[state];
            let emission = if b"GC".contains(letter) { share } else { 1.0 - share };
            let [plain, island] = [0, 1].map(|from| scores[from] + TRANSITION[from][state].ln());
            // The margin settles ties between paths that differ only in order.
            back[state] = island > plain + 1e-9;
            plain.max(island) + emission.ln()
        });
    }
    let mut path = [false; 32];
    let mut island = scores[1] > scores[0];
    for (step, back) in path.iter_mut().zip(from_island).rev() {
        *step = island;
        island = back[usize::from(island)];
    }
    path
}

#[test]
fn gc_islands_matches() {
    check(GcIslands::new, gc_islands, &sequences(100, b"ACGT"));
}
