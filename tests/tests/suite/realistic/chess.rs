//! Move generation, notation and evaluation for chess.

use twinkernel_tests::prelude::*;

#[gpu]
const fn knight_table() -> [u64; 64] {
    let mut table = [0; 64];
    let mut from = 0usize;
    while from < 64 {
        let mut to = 0;
        while to < 64 {
            if (from % 8).abs_diff(to % 8) * (from / 8).abs_diff(to / 8) == 2 {
                table[from] |= 1 << to;
            }
            to += 1;
        }
        from += 1;
    }
    table
}

#[gpu]
const KNIGHT_ATTACKS: [u64; 64] = knight_table();

/// The squares from which one of `knights` can attack two or more `targets` after one move.
#[gpu_kernel]
fn knight_forks(mut knights: u64, own: u64, targets: u64) -> u64 {
    let mut reachable = 0;
    while knights != 0 {
        reachable |= KNIGHT_ATTACKS[knights.trailing_zeros() as usize];
        knights &= knights - 1;
    }
    reachable &= !own;
    (0..64)
        .filter(|&square| reachable & (1 << square) != 0)
        .filter(|&square| (KNIGHT_ATTACKS[square] & targets).count_ones() >= 2)
        .fold(0, |forks, square| forks | 1 << square)
}

#[test]
fn knight_forks_matches() {
    let inputs = random(100, |rng| {
        let [a, b, c] = rng.random::<[u64; 3]>();
        (1 << (a % 64) | 1 << (b % 64), a & b, !a & b & c)
    });
    check(KnightForks::new, knight_forks, &inputs);
}

#[gpu]
mod board {
    use std::ops::{BitAnd, BitOrAssign, Not};

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Square(pub u8);

    impl Square {
        pub fn offset(self, files: i8, ranks: i8) -> Option<Self> {
            let file = (self.0 % 8).checked_add_signed(files)?;
            let rank = (self.0 / 8).checked_add_signed(ranks)?;
            (file < 8 && rank < 8).then(|| Self(rank * 8 + file))
        }
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Bitboard(pub u64);

    impl Bitboard {
        pub const EMPTY: Self = Self(0);

        pub fn contains(self, square: Square) -> bool {
            self & square.into() != Self::EMPTY
        }
    }

    impl From<Square> for Bitboard {
        fn from(square: Square) -> Self {
            Self(1 << square.0)
        }
    }

    impl BitAnd for Bitboard {
        type Output = Self;
        fn bitand(self, other: Self) -> Self {
            Self(self.0 & other.0)
        }
    }

    impl BitOrAssign for Bitboard {
        fn bitor_assign(&mut self, other: Self) {
            self.0 |= other.0;
        }
    }

    impl Not for Bitboard {
        type Output = Self;
        fn not(self) -> Self {
            Self(!self.0)
        }
    }
}
use board::{Bitboard, Square};

#[gpu_kernel]
fn queen_moves(from: Square, own: Bitboard, enemy: Bitboard) -> Bitboard {
    const STRAIGHT: [(i8, i8); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
    const DIAGONAL: [(i8, i8); 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
    let mut attacks = Bitboard::EMPTY;
    for (files, ranks) in STRAIGHT.into_iter().chain(DIAGONAL) {
        let mut square = from;
        while let Some(next) = square.offset(files, ranks) {
            attacks |= Bitboard::from(next);
            if own.contains(next) || enemy.contains(next) {
                break;
            }
            square = next;
        }
    }
    attacks & !own
}

#[test]
fn queen_moves_matches() {
    let inputs = random(150, |rng| {
        let [a, b, c] = rng.random::<[u64; 3]>();
        (Square(rng.random_range(0..64)), Bitboard(a & b & c), Bitboard(a & b & !c))
    });
    check(QueenMoves::new, queen_moves, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Piece {
    role: Role,
    white: bool,
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum FenError {
    UnknownPiece(u8),
    TooLong,
    TooShort,
}

/// One rank of a FEN record, padded with spaces.
#[gpu_kernel]
fn parse_fen_rank(text: [u8; 8]) -> Result<[Option<Piece>; 8], FenError> {
    let mut rank = [None; 8];
    let mut file = 0;
    for &symbol in text.trim_ascii_end() {
        let role = match symbol.to_ascii_lowercase() {
            digit @ b'1'..=b'8' => {
                file += usize::from(digit - b'0');
                continue;
            }
            b'p' => Role::Pawn,
            b'n' => Role::Knight,
            b'b' => Role::Bishop,
            b'r' => Role::Rook,
            b'q' => Role::Queen,
            b'k' => Role::King,
            _ => return Err(FenError::UnknownPiece(symbol)),
        };
        *rank.get_mut(file).ok_or(FenError::TooLong)? =
            Some(Piece { role, white: symbol.is_ascii_uppercase() });
        file += 1;
    }
    match file {
        ..8 => Err(FenError::TooShort),
        8 => Ok(rank),
        _ => Err(FenError::TooLong),
    }
}

#[test]
fn parse_fen_rank_matches() {
    let symbols = b"pnbrqkPNBRQKpP112x";
    let inputs = random(150, |rng| {
        let mut text = [b' '; 8];
        let length = rng.random_range(6..=8);
        text[..length].fill_with(|| symbols[rng.random_range(0..symbols.len())]);
        text
    });
    check(ParseFenRank::new, parse_fen_rank, &inputs);
}

#[gpu]
const VALUES: [i32; 6] = [100, 320, 330, 500, 900, 20_000];

/// What the first side wins by starting captures on a square, each side using its cheapest piece.
#[gpu_kernel]
fn static_exchange(target: Role, mut attackers: [[u8; 6]; 2]) -> i32 {
    let mut gains = [0; 25];
    let mut depth = 0;
    let mut exposed = VALUES[target as usize];
    while let Some(role) = attackers[depth % 2].iter().position(|&count| count > 0) {
        attackers[depth % 2][role] -= 1;
        gains[depth] = std::mem::replace(&mut exposed, VALUES[role]);
        depth += 1;
    }
    gains[..depth].split_first().map_or(0, |(first, rest)| {
        first - rest.iter().rfold(0, |reply, gain| (gain - reply).max(0))
    })
}

#[test]
fn static_exchange_matches() {
    let roles = [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen];
    let inputs = random(150, |rng| {
        let attackers = rng.random::<[[u8; 6]; 2]>().map(|side| side.map(|n| n / 200));
        (roles[rng.random_range(0..5)], attackers)
    });
    check(StaticExchange::new, static_exchange, &inputs);
}

#[gpu]
const FILE_A: u64 = 0x0101_0101_0101_0101;

/// Scores pawns that move up the board.
#[gpu]
fn score_pawns(ours: u64, theirs: u64) -> i32 {
    let mut score = 0;
    for file in 0..8 {
        let mask = FILE_A << file;
        let neighbours = ((mask << 1) & !FILE_A) | ((mask & !FILE_A) >> 1);
        let Some(front) = (ours & mask).checked_ilog2() else { continue };
        score -= 12 * ((ours & mask).count_ones() as i32 - 1);
        if ours & neighbours == 0 {
            score -= 15;
        }
        let rank = front / 8;
        let ahead = u64::MAX.checked_shl(8 * (rank + 1)).unwrap_or_default();
        if theirs & (mask | neighbours) & ahead == 0 {
            score += [0, 5, 10, 20, 35, 60, 100, 0][rank as usize];
        }
    }
    score
}

#[gpu_kernel]
fn pawn_structure(white: u64, black: u64) -> i32 {
    score_pawns(white, black) - score_pawns(black.swap_bytes(), white.swap_bytes())
}

#[test]
fn pawn_structure_matches() {
    let inputs = random(150, |rng| {
        let [a, b, c] = rng.random::<[u64; 3]>();
        let pawns = a & b & 0x00FF_FFFF_FFFF_FF00;
        (pawns & c, pawns & !c)
    });
    check(PawnStructure::new, pawn_structure, &inputs);
}
