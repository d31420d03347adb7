//! Table-filling algorithms over short sequences.

use twinkernel_tests::prelude::*;

#[gpu]
const MAX_WORD: usize = 12;

#[gpu]
fn levenshtein<T: PartialEq>(left: &[T], right: &[T]) -> usize {
    let mut previous: [usize; MAX_WORD + 1] = std::array::from_fn(|j| j);
    let mut current = [0; MAX_WORD + 1];
    for (i, a) in left.iter().enumerate() {
        current[0] = i + 1;
        for (j, b) in right.iter().enumerate() {
            let substitute = previous[j] + usize::from(a != b);
            current[j + 1] = substitute.min(previous[j + 1] + 1).min(current[j] + 1);
        }
        std::mem::swap(&mut previous, &mut current);
    }
    previous[right.len()]
}

/// The closest dictionary entry and its distance. Words are padded with spaces.
#[gpu_kernel]
fn suggest_spelling(word: [u8; MAX_WORD], dictionary: &[[u8; MAX_WORD]]) -> Option<(usize, usize)> {
    let typed = word.trim_ascii_end();
    dictionary
        .iter()
        .map(|entry| levenshtein(typed, entry.trim_ascii_end()))
        .enumerate()
        .filter(|&(_, distance)| distance <= 2)
        .min_by_key(|&(_, distance)| distance)
}

#[test]
fn suggest_spelling_matches() {
    let words =
        [*b"receive     ", *b"recipe      ", *b"separate    ", *b"occasionally", *b"the         "];
    let inputs = random(80, |rng| {
        let word = words[rng.random_range(0..words.len())];
        word.map(|b| if rng.random_bool(0.12) { rng.random_range(b'a'..=b'z') } else { b })
    });
    check(
        |context| SuggestSpelling::new(context, &words),
        |word| suggest_spelling(word, &words),
        &inputs,
    );
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Parcel {
    weight: u8,
    value: u32,
}

#[gpu_kernel]
fn pack_knapsack(parcels: [Parcel; 8], capacity: usize) -> (u32, [bool; 8]) {
    const LIMIT: usize = 40;
    assert!(capacity <= LIMIT, "capacity is too large");
    let mut best = [[0u32; LIMIT + 1]; 9];
    for (i, &Parcel { weight, value }) in parcels.iter().enumerate() {
        best[i + 1] = best[i];
        for room in weight as usize..=capacity {
            best[i + 1][room] = u32::max(best[i][room], best[i][room - weight as usize] + value);
        }
    }
    let mut packed = [false; 8];
    let mut room = capacity;
    for (i, parcel) in parcels.iter().enumerate().rev() {
        if best[i + 1][room] != best[i][room] {
            packed[i] = true;
            room -= parcel.weight as usize;
        }
    }
    (best[parcels.len()][capacity], packed)
}

#[test]
fn pack_knapsack_matches() {
    let inputs = random(80, |rng| {
        let parcels = std::array::from_fn(|_| Parcel {
            weight: rng.random_range(1..15),
            value: rng.random_range(1..500),
        });
        (parcels, rng.random_range(0..=40))
    });
    check(PackKnapsack::new, pack_knapsack, &inputs);
}

#[gpu_kernel]
fn longest_increasing_subsequence(values: [i32; 20]) -> usize {
    let mut tails = [0; 20];
    let mut len = 0;
    for value in values {
        let slot = tails[..len].partition_point(|&tail| tail < value);
        tails[slot] = value;
        if slot == len {
            len += 1;
        }
    }
    len
}

#[test]
fn longest_increasing_subsequence_matches() {
    let inputs = random(100, |rng| std::array::from_fn(|_| rng.random_range(-30..30)));
    check(LongestIncreasingSubsequence::new, longest_increasing_subsequence, &inputs);
}

#[gpu_kernel]
fn fewest_coins(amount: u32, coins: &[u32]) -> Option<u8> {
    let mut fewest: [Option<u8>; 128] = [None; 128];
    fewest[0] = Some(0);
    for target in 1..=amount {
        fewest[target as usize] = coins
            .iter()
            .filter_map(|&coin| target.checked_sub(coin))
            .filter_map(|rest| fewest[rest as usize])
            .min()
            .map(|count| count + 1);
    }
    fewest[amount as usize]
}

#[test]
fn fewest_coins_matches() {
    const COINS: [u32; 4] = [4, 9, 15, 50];
    let inputs: Vec<u32> = (0..128).collect();
    check(
        |context| FewestCoins::new(context, &COINS),
        |amount| fewest_coins(amount, &COINS),
        &inputs,
    );
}

#[gpu]
const STATES: usize = 3;
#[gpu]
const TRANSITION_COST: [[u32; STATES]; STATES] = [[3, 16, 23], [12, 7, 15], [25, 11, 5]];
#[gpu]
const EMISSION_COST: [[u32; 4]; STATES] = [[5, 14, 22, 30], [17, 9, 10, 19], [31, 20, 12, 6]];

/// The cheapest sequence of hidden states. Costs are scaled negative log probabilities.
#[gpu_kernel]
fn viterbi(observations: [u8; 10]) -> ([u8; 10], u32) {
    let mut cost = EMISSION_COST.map(|row| row[usize::from(observations[0])]);
    let mut came_from = [[0; STATES]; 10];
    for (step, &seen) in observations.iter().enumerate().skip(1) {
        let mut next = [0; STATES];
        for (state, emission) in EMISSION_COST.iter().enumerate() {
            let (cheapest, from) = (0..STATES)
                .map(|from| (cost[from] + TRANSITION_COST[from][state], from))
                .min()
                .expect("there is a state");
            next[state] = cheapest + emission[usize::from(seen)];
            came_from[step][state] = from;
        }
        cost = next;
    }
    let mut state = (0..STATES).min_by_key(|&state| cost[state]).unwrap_or_default();
    let total = cost[state];
    let mut path = [0; 10];
    for (slot, links) in path.iter_mut().zip(&came_from).rev() {
        *slot = state as u8;
        state = links[state];
    }
    (path, total)
}

#[test]
fn viterbi_matches() {
    check(Viterbi::new, viterbi, &random(100, |rng| rng.random::<[u8; 10]>().map(|b| b % 4)));
}
