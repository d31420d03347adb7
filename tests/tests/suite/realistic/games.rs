//! Rules and scoring of board and card games.

use std::cmp::Reverse;
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Card {
    rank: u8,
    suit: Suit,
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hand {
    HighCard(u8),
    Pair,
    TwoPair,
    Trips,
    Straight(u8),
    Flush(Suit),
    FullHouse,
    Quads,
    StraightFlush(u8),
}

#[gpu_kernel]
fn rank_poker_hand(mut cards: [Card; 5]) -> Hand {
    cards.sort_unstable_by_key(|card| Reverse(card.rank));
    let ranks = cards.map(|card| card.rank);
    let flush = cards.iter().all(|card| card.suit == cards[0].suit);
    let straight = match ranks {
        [14, 5, 4, 3, 2] => Some(5),
        [top, ..] => ranks.windows(2).all(|pair| pair[0] == pair[1] + 1).then_some(top),
    };
    let mut counts = [0u8; 15];
    for rank in ranks {
        counts[rank as usize] += 1;
    }
    let groups_of = |size| counts.iter().filter(|&&count| count == size).count();
    match (straight, groups_of(3), groups_of(2)) {
        (Some(top), ..) if flush => Hand::StraightFlush(top),
        _ if counts.contains(&4) => Hand::Quads,
        (_, 1, 1) => Hand::FullHouse,
        _ if flush => Hand::Flush(cards[0].suit),
        (Some(top), ..) => Hand::Straight(top),
        (_, 1, _) => Hand::Trips,
        (_, _, 2) => Hand::TwoPair,
        (_, _, 1) => Hand::Pair,
        _ => Hand::HighCard(ranks[0]),
    }
}

#[test]
fn rank_poker_hand_matches() {
    let suits = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades];
    let inputs = random(200, |rng| {
        let (lowest, suits_used) = (rng.random_range(2..=9u8), rng.random_range(1..=4usize));
        std::array::from_fn(|_| Card {
            rank: rng.random_range(lowest..lowest + 6),
            suit: suits[rng.random_range(0..suits_used)],
        })
    });
    check(RankPokerHand::new, rank_poker_hand, &inputs);
}

/// Slides a 2048 board to the left. Gives the new board and the points, if anything moved.
#[gpu_kernel]
fn slide_left(board: [[u16; 4]; 4]) -> Option<([[u16; 4]; 4], u32)> {
    let mut next = [[0; 4]; 4];
    let mut points = 0;
    for (row, target) in board.iter().zip(&mut next) {
        let mut tiles = row.iter().copied().filter(|&tile| tile != 0).peekable();
        let mut column = 0;
        while let Some(mut tile) = tiles.next() {
            if tiles.peek() == Some(&tile) {
                tiles.next();
                tile *= 2;
                points += u32::from(tile);
            }
            target[column] = tile;
            column += 1;
        }
    }
    (next != board).then_some((next, points))
}

#[test]
fn slide_left_matches() {
    let mut inputs = random(100, |rng| {
        rng.random::<[[u8; 4]; 4]>().map(|row| row.map(|b| [0, 2, 4, 8][usize::from(b % 4)]))
    });
    inputs.push([[2, 4, 0, 0]; 4]);
    check(SlideLeft::new, slide_left, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hint {
    Absent,
    Misplaced,
    Correct,
}

#[gpu_kernel]
fn score_word_guess(guess: [u8; 5], answer: [u8; 5]) -> [Hint; 5] {
    let mut hints = [Hint::Absent; 5];
    let mut unmatched = answer.map(Some);
    for (i, (guessed, actual)) in guess.iter().zip(answer.iter()).enumerate() {
        if guessed == actual {
            hints[i] = Hint::Correct;
            unmatched[i] = None;
        }
    }
    for (hint, letter) in hints.iter_mut().zip(guess) {
        if *hint != Hint::Correct
            && let Some(slot) = unmatched.iter_mut().find(|slot| **slot == Some(letter))
        {
            *slot = None;
            *hint = Hint::Misplaced;
        }
    }
    hints
}

#[test]
fn score_word_guess_matches() {
    let words = [b"speed", b"erase", b"crane", b"eerie", b"allay", b"llama", b"robot", b"floor"]
        .map(|word| *word);
    check(ScoreWordGuess::new, score_word_guess, &pairs(&words, &words));
}

#[gpu]
const KNIGHT_JUMPS: [(i8, i8); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

#[gpu]
fn shifted(square: u8, (files, ranks): (i8, i8)) -> Option<u8> {
    let file = (square % 8).checked_add_signed(files)?;
    let rank = (square / 8).checked_add_signed(ranks)?;
    (file < 8 && rank < 8).then(|| rank * 8 + file)
}

#[gpu_kernel]
fn knight_distance(from: u8, to: u8, blocked: u64) -> Option<u32> {
    let mut frontier = 1u64 << from;
    let mut seen = frontier | blocked;
    for moves in 0.. {
        if frontier & (1 << to) != 0 {
            return Some(moves);
        }
        let mut reached = 0u64;
        while frontier != 0 {
            let square = frontier.trailing_zeros() as u8;
            frontier &= frontier - 1;
            for target in KNIGHT_JUMPS.iter().filter_map(|&jump| shifted(square, jump)) {
                reached |= 1 << target;
            }
        }
        frontier = reached & !seen;
        seen |= reached;
        if frontier == 0 {
            break;
        }
    }
    None
}

#[test]
fn knight_distance_matches() {
    let inputs = random(100, |rng| {
        (
            rng.random_range(0..64),
            rng.random_range(0..64),
            rng.random::<u64>() & rng.random::<u64>(),
        )
    });
    check(KnightDistance::new, knight_distance, &inputs);
}

/// The running total after each frame, or the frame that has too many pins.
#[gpu_kernel]
fn bowling_scorecard(rolls: [u8; 21]) -> Result<[u16; 10], u8> {
    let mut card = [0; 10];
    let mut total = 0;
    let mut rest = rolls.as_slice();
    for (frame, entry) in (1..).zip(card.iter_mut()) {
        let (pins, used) = match *rest {
            [10, first, second, ..] => (10 + first + second, 1),
            [first, second, bonus, ..] if first + second == 10 => (10 + bonus, 2),
            [first, second, ..] if first + second < 10 => (first + second, 2),
            _ => return Err(frame),
        };
        total += pins as u16;
        *entry = total;
        rest = &rest[used..];
    }
    Ok(card)
}

#[test]
fn bowling_scorecard_matches() {
    let mut inputs = random(120, |rng| {
        std::array::from_fn(|_| if rng.random_bool(0.1) { 10 } else { rng.random_range(0..=5) })
    });
    inputs.extend([[10; 21], [5; 21], [0; 21]]);
    check(BowlingScorecard::new, bowling_scorecard, &inputs);
}
