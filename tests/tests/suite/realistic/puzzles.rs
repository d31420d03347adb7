//! Solvers and rules for grid and word puzzles.

use twinkernel_tests::prelude::*;

#[gpu]
type Grid = [[u8; 9]; 9];

#[gpu]
fn candidates(grid: &Grid, row: usize, column: usize) -> u16 {
    let (top, left) = (row - row % 3, column - column % 3);
    let in_column = grid.iter().map(|cells| &cells[column]);
    let in_box = grid[top..top + 3].iter().flat_map(|cells| &cells[left..left + 3]);
    let used =
        grid[row].iter().chain(in_column).chain(in_box).fold(0, |set, digit| set | 1 << digit);
    !used & 0b11_1111_1110
}

/// Fills the cells that have one candidate, or names a cell that has none.
#[gpu_kernel]
fn sudoku_singles(mut grid: Grid) -> Result<Grid, (usize, usize)> {
    let mut progress = true;
    while std::mem::take(&mut progress) {
        for cell in 0..81 {
            let (row, column) = (cell / 9, cell % 9);
            if grid[row][column] != 0 {
                continue;
            }
            let options = candidates(&grid, row, column);
            if options == 0 {
                return Err((row, column));
            } else if options.is_power_of_two() {
                grid[row][column] = options.ilog2() as u8;
                progress = true;
            }
        }
    }
    Ok(grid)
}

#[test]
fn sudoku_singles_matches() {
    let inputs = random(50, |rng| {
        let mut grid: Grid = std::array::from_fn(|r| {
            std::array::from_fn(|c| {
                if rng.random_bool(0.35) { 0 } else { ((r * 3 + r / 3 + c) % 9 + 1) as u8 }
            })
        });
        if rng.random_bool(0.3) {
            grid[4][4] = 1;
        }
        grid
    });
    check(SudokuSingles::new, sudoku_singles, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hint {
    Absent,
    Misplaced,
    Correct,
}

#[gpu_kernel]
fn wordle_hints(guess: [u8; 5], answer: [u8; 5]) -> [Hint; 5] {
    let mut hints = [Hint::Absent; 5];
    let mut unused = answer.map(Some);
    for (i, hint) in hints.iter_mut().enumerate() {
        if guess[i].eq_ignore_ascii_case(&answer[i]) {
            *hint = Hint::Correct;
            unused[i] = None;
        }
    }
    for (hint, letter) in hints.iter_mut().zip(guess) {
        if *hint != Hint::Correct
            && let Some(slot) =
                unused.iter_mut().find(|slot| **slot == Some(letter.to_ascii_lowercase()))
        {
            *slot = None;
            *hint = Hint::Misplaced;
        }
    }
    hints
}

#[test]
fn wordle_hints_matches() {
    let words = [b"crane", b"eerie", b"speed", b"erase", b"llama", b"allow", b"geese", b"react"];
    let words = words.map(|word| *word);
    check(WordleHints::new, wordle_hints, &pairs(&words, &words));
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Direction {
    Left,
    Right,
    Up,
    Down,
}

#[gpu]
fn slide_left(row: &mut [u16; 4]) -> u32 {
    let tiles = std::mem::take(row);
    let (mut length, mut score, mut can_merge) = (0, 0, false);
    for tile in tiles.into_iter().filter(|&tile| tile != 0) {
        if can_merge && row[length - 1] == tile {
            row[length - 1] *= 2;
            score += 2 * u32::from(tile);
            can_merge = false;
        } else {
            row[length] = tile;
            length += 1;
            can_merge = true;
        }
    }
    score
}

/// One move of 2048 and its score, if any tile moves.
#[gpu_kernel]
fn slide_tiles(board: [[u16; 4]; 4], direction: Direction) -> Option<([[u16; 4]; 4], u32)> {
    let vertical = matches!(direction, Direction::Up | Direction::Down);
    let orient = |grid: [[u16; 4]; 4]| {
        if vertical { std::array::from_fn(|column| grid.map(|row| row[column])) } else { grid }
    };
    let mut rows = orient(board);
    let mut score = 0;
    for row in &mut rows {
        if let Direction::Right | Direction::Down = direction {
            row.reverse();
            score += slide_left(row);
            row.reverse();
        } else {
            score += slide_left(row);
        }
    }
    let moved = orient(rows);
    (moved != board).then_some((moved, score))
}

#[test]
fn slide_tiles_matches() {
    let mut boards =
        random(30, |rng| rng.random::<[[u16; 4]; 4]>().map(|row| row.map(|n| 1 << (n % 5) & !1)));
    boards.push([[2, 0, 0, 0], [4, 2, 0, 0], [0; 4], [0; 4]]);
    let directions = [Direction::Left, Direction::Right, Direction::Up, Direction::Down];
    check(SlideTiles::new, slide_tiles, &pairs(&boards, &directions));
}

/// Counts the ways to place `n` queens on the squares that are not `blocked`.
#[gpu_kernel]
fn count_queens(n: usize, blocked: [u8; 8]) -> u32 {
    #[derive(Clone, Copy, Default)]
    struct Frame {
        columns: u32,
        left: u32,
        right: u32,
        tried: u32,
    }

    let full = (1 << n) - 1;
    let mut stack = [Frame::default(); 8];
    let (mut row, mut solutions) = (0, 0);
    loop {
        let Frame { columns, left, right, ref mut tried } = stack[row];
        let free = full & !(columns | left | right | *tried | blocked[row] as u32);
        if free == 0 {
            if row == 0 {
                break solutions;
            }
            row -= 1;
            continue;
        }
        let queen = free & free.wrapping_neg();
        *tried |= queen;
        if row + 1 == n {
            solutions += 1;
        } else {
            row += 1;
            stack[row] = Frame {
                columns: columns | queen,
                left: (left | queen) << 1,
                right: (right | queen) >> 1,
                tried: 0,
            };
        }
    }
}

#[test]
fn count_queens_matches() {
    let inputs = random(60, |rng| {
        (rng.random_range(4..=8), std::array::from_fn(|_| 1 << rng.random_range(0..8)))
    });
    check(CountQueens::new, count_queens, &inputs);
}

/// A lower bound on the moves that solve a fifteen puzzle, if it can be solved.
#[gpu_kernel]
fn fifteen_estimate(tiles: [u8; 16]) -> Option<usize> {
    let blank = tiles.iter().position(|&tile| tile == 0)?;
    let inversions: usize = tiles
        .iter()
        .enumerate()
        .map(|(i, tile)| tiles[i + 1..].iter().filter(|&later| *later != 0 && later < tile).count())
        .sum();
    if (inversions + blank / 4).is_multiple_of(2) {
        return None;
    }
    let mut moves = 0;
    for (row, cells) in tiles.chunks_exact(4).enumerate() {
        for (column, &tile) in cells.iter().enumerate() {
            if let Some(home) = usize::from(tile).checked_sub(1) {
                moves += row.abs_diff(home / 4) + column.abs_diff(home % 4);
            }
        }
    }
    Some(moves)
}

#[test]
fn fifteen_estimate_matches() {
    let inputs = random(120, |rng| {
        let mut tiles = std::array::from_fn(|i| i as u8);
        (1..16).for_each(|i| tiles.swap(i, rng.random_range(0..=i)));
        tiles
    });
    check(FifteenEstimate::new, fifteen_estimate, &inputs);
}
