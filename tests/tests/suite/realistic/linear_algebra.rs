//! Small dense and sparse matrices.

use twinkernel_tests::prelude::*;

#[gpu]
mod dense {
    use std::ops::{Index, IndexMut, Mul};

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Matrix<const R: usize, const C: usize>(pub [[f64; C]; R]);

    impl<const R: usize, const C: usize> Matrix<R, C> {
        pub fn from_fn(mut entry: impl FnMut(usize, usize) -> f64) -> Self {
            Self(std::array::from_fn(|r| std::array::from_fn(|c| entry(r, c))))
        }

        pub fn transpose(&self) -> Matrix<C, R> {
            Matrix::from_fn(|r, c| self[(c, r)])
        }
    }

    impl<const R: usize, const C: usize> Index<(usize, usize)> for Matrix<R, C> {
        type Output = f64;

        fn index(&self, (row, column): (usize, usize)) -> &f64 {
            &self.0[row][column]
        }
    }

    impl<const R: usize, const C: usize> IndexMut<(usize, usize)> for Matrix<R, C> {
        fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
            &mut self.0[row][column]
        }
    }

    impl<const R: usize, const K: usize, const C: usize> Mul<Matrix<K, C>> for Matrix<R, K> {
        type Output = Matrix<R, C>;

        fn mul(self, rhs: Matrix<K, C>) -> Self::Output {
            Matrix::from_fn(|r, c| (0..K).map(|k| self[(r, k)] * rhs[(k, c)]).sum())
        }
    }
}

use dense::Matrix;

/// Random matrices with a heavy diagonal.
fn well_conditioned<const R: usize, const C: usize>(count: usize) -> Vec<[[f64; C]; R]> {
    random(count, |rng| {
        Matrix::from_fn(|r, c| rng.random_range(-1.0..1.0) + if r == c { 5.0 } else { 0.0 }).0
    })
}

/// The Cholesky factor of `AᵀA`.
#[gpu_kernel]
fn gram_cholesky(rows: [[f64; 3]; 5]) -> Option<[[f64; 3]; 3]> {
    let design = Matrix(rows);
    let gram = design.transpose() * design;
    let mut lower = Matrix([[0.0; 3]; 3]);
    for i in 0..3 {
        for j in 0..=i {
            let rest = gram[(i, j)] - (0..j).map(|k| lower[(i, k)] * lower[(j, k)]).sum::<f64>();
            lower[(i, j)] = if i != j {
                rest / lower[(j, j)]
            } else if rest > 1e-12 {
                rest.sqrt()
            } else {
                return None;
            };
        }
    }
    Some(lower.0)
}

#[test]
fn gram_cholesky_matches() {
    let mut inputs = well_conditioned(80);
    inputs.push([[1.0, 0.0, 2.0]; 5]);
    Check::ulps(256).or_within(1e-9).run(GramCholesky::new, gram_cholesky, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Singular {
    column: usize,
}

#[gpu_kernel]
fn solve_system(mut a: [[f64; 4]; 4], mut b: [f64; 4]) -> Result<[f64; 4], Singular> {
    let n = b.len();
    for column in 0..n {
        let pivot = (column..n)
            .max_by(|&i, &j| a[i][column].abs().total_cmp(&a[j][column].abs()))
            .filter(|&row| a[row][column].abs() > 1e-12)
            .ok_or(Singular { column })?;
        a.swap(column, pivot);
        b.swap(column, pivot);
        let pivot_row = a[column];
        for row in column + 1..n {
            let factor = a[row][column] / pivot_row[column];
            for (entry, above) in a[row].iter_mut().zip(pivot_row).skip(column) {
                *entry -= factor * above;
            }
            b[row] -= factor * b[column];
        }
    }
    for row in (0..n).rev() {
        let known: f64 = a[row][row + 1..].iter().zip(&b[row + 1..]).map(|(a, x)| a * x).sum();
        b[row] = (b[row] - known) / a[row][row];
    }
    Ok(b)
}

#[test]
fn solve_system_matches() {
    let mut matrices = well_conditioned::<4, 4>(40);
    matrices.iter_mut().enumerate().for_each(|(i, rows)| rows.rotate_left(i % 4));
    matrices.push([[1.0, 2.0, 3.0, 4.0]; 4]);
    let inputs = pairs(&matrices, &[[1.0, 0.0, 0.0, 0.0], [3.5, -2.0, 7.0, 0.25]]);
    Check::ulps(256).or_within(1e-9).run(SolveSystem::new, solve_system, &inputs);
}

#[gpu]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

/// Orthonormalises the vectors in order, and zeroes dependent ones. Also gives the rank.
#[gpu_kernel]
fn gram_schmidt(mut vectors: [[f64; 4]; 3]) -> ([[f64; 4]; 3], u32) {
    let mut rank = 0;
    for i in 0..vectors.len() {
        let (done, rest) = vectors.split_at_mut(i);
        let current = &mut rest[0];
        for basis in done.iter() {
            let overlap = dot(basis, current);
            current.iter_mut().zip(basis).for_each(|(x, b)| *x -= overlap * b);
        }
        let length = dot(current, current).sqrt();
        if length < 1e-9 {
            current.fill(0.0);
        } else {
            *current = current.map(|x| x / length);
            rank += 1;
        }
    }
    (vectors, rank)
}

#[test]
fn gram_schmidt_matches() {
    let mut inputs = well_conditioned(80);
    inputs.push([[1.0, 2.0, 0.0, 2.0], [2.0, 4.0, 0.0, 4.0], [0.0, 1.0, 1.0, 0.0]]);
    Check::ulps(256).or_within(1e-9).run(GramSchmidt::new, gram_schmidt, &inputs);
}

/// Fraction-free elimination: every division is exact.
#[gpu_kernel]
fn integer_determinant(entries: [[i8; 4]; 4]) -> i64 {
    let mut m = entries.map(|row| row.map(i64::from));
    let (mut sign, mut previous) = (1, 1);
    for k in 0..3 {
        let Some(offset) = m[k..].iter().position(|row| row[k] != 0) else {
            return 0;
        };
        if offset > 0 {
            m.swap(k, k + offset);
            sign = -sign;
        }
        let top = m[k];
        for row in &mut m[k + 1..] {
            for j in k + 1..4 {
                row[j] = (row[j] * top[k] - row[k] * top[j]) / previous;
            }
        }
        previous = top[k];
    }
    sign * m[3][3]
}

#[test]
fn integer_determinant_matches() {
    let inputs = random(150, |rng| {
        let limit = if rng.random() { 2 } else { 120 };
        rng.random::<[[i8; 4]; 4]>().map(|row| row.map(|x| x % limit))
    });
    check(IntegerDeterminant::new, integer_determinant, &inputs);
}

/// Power iteration on a matrix in compressed sparse rows.
#[gpu_kernel]
fn dominant_eigenvalue(
    start: [f32; 5],
    row_starts: &[u32],
    entries: &[(u32, f32)],
) -> (f32, [f32; 5]) {
    let mut vector = start;
    let mut eigenvalue = 0.0;
    for _ in 0..12 {
        let mut product = [0.0f32; 5];
        for (out, bounds) in product.iter_mut().zip(row_starts.windows(2)) {
            let span = bounds[0] as usize..bounds[1] as usize;
            *out =
                entries[span].iter().map(|&(column, value)| value * vector[column as usize]).sum();
        }
        eigenvalue = product.iter().map(|x| x.abs()).fold(0.0, f32::max);
        vector = product.map(|x| x / eigenvalue);
    }
    (eigenvalue, vector)
}

#[test]
fn dominant_eigenvalue_matches() {
    let row_starts = [0, 2, 4, 5, 7, 9];
    let entries = [
        (0, 2.0),
        (1, 1.0),
        (1, 1.5),
        (2, 0.5),
        (3, 2.5),
        (0, 0.75),
        (4, 1.0),
        (0, 1.25),
        (4, 0.5),
    ];
    let inputs = random(60, |rng| rng.random::<[f32; 5]>().map(|x| x + 0.1));
    Check::ulps(256).or_within(1e-4).run(
        |context| DominantEigenvalue::new(context, &row_starts, &entries),
        |start| dominant_eigenvalue(start, &row_starts, &entries),
        &inputs,
    );
}
