//! Two ways to keep the hyperplane w = Σ dual · row of one problem up to date.

use affect_core::Matrix;

use super::solution::Solution;
use crate::problem::{MAX_BLUR, Term, blur};
use crate::rows::{dense_row, dot, squared_length};

/// A hyperplane, and the rows of a problem's terms. The bias counts as the weight of one more column.
pub(super) trait Space {
    /// The squared length of the row of a term.
    fn norm(&self, term: usize) -> f64;

    /// The decision value of the row of a term.
    fn value(&self, term: usize) -> f64;

    /// Adds a multiple of the row of a term to the hyperplane.
    fn add(&mut self, term: usize, factor: f64);

    /// The hyperplane, given the sum of the factors that each term was added with.
    fn into_solution(self, duals: &[f64], converged: bool) -> Solution;
}

/// Keeps the weights themselves. A step costs as much as its row has entries.
pub(super) struct RowSpace<'a, 'x> {
    x: Matrix<'x>,
    terms: &'a [Term],
    /// What the bias's column holds: 1, or 0 for no bias.
    constant: f64,
    /// The weight of each column, then the bias.
    pub weights: Vec<f64>,
}

impl<'a, 'x> RowSpace<'a, 'x> {
    pub fn new(x: Matrix<'x>, terms: &'a [Term], bias: bool) -> Self {
        Self { x, terms, constant: bias.into(), weights: vec![0.0; x.ncols() + 1] }
    }

    /// Adds a multiple of what `map` makes of each entry of the row of a term.
    #[inline(always)]
    pub fn add_mapped(&mut self, term: usize, factor: f64, map: impl Fn(f64) -> f64) {
        let row = self.terms[term].row;
        match self.x {
            Matrix::Dense(cells) => {
                for (weight, &value) in self.weights.iter_mut().zip(dense_row(cells, row)) {
                    *weight += factor * map(value);
                }
            }
            Matrix::Sparse(rows) => {
                for (column, value) in rows.row(row).entries() {
                    self.weights[column as usize] += factor * map(value.into());
                }
            }
        }
        self.weights[self.x.ncols()] += factor * map(self.constant);
    }
}

impl Space for RowSpace<'_, '_> {
    fn norm(&self, term: usize) -> f64 {
        self.constant + squared_length(self.x, self.terms[term].row)
    }

    #[inline(always)]
    fn value(&self, term: usize) -> f64 {
        let (row, (weights, bias)) = (self.terms[term].row, self.weights.split_at(self.x.ncols()));
        bias[0]
            + match self.x {
                Matrix::Dense(cells) => dot(dense_row(cells, row), weights),
                Matrix::Sparse(rows) => {
                    rows.row(row).entries().map(|(column, value)| weights[column as usize] * f64::from(value)).sum()
                }
            }
    }

    #[inline(always)]
    fn add(&mut self, term: usize, factor: f64) {
        self.add_mapped(term, factor, |value| value);
    }

    fn into_solution(mut self, _: &[f64], converged: bool) -> Solution {
        let biases = self.weights.split_off(self.x.ncols());
        let weights = self.weights.iter().map(|&weight| weight as f32).collect();
        Solution { weights, sources: None, biases, converged: vec![converged] }
    }
}

/// Keeps the decision value of every row. A step costs as much as the problem has rows, however wide they are.
pub(super) struct GramSpace<'a, 'x> {
    /// The dot product of each pair of the problem's rows.
    products: Vec<f32>,
    values: Vec<f64>,
    rows: RowSpace<'a, 'x>,
}

impl<'a, 'x> GramSpace<'a, 'x> {
    /// `gram` holds the dot products of all rows of the matrix.
    pub fn new(gram: &[Vec<f32>], rows: RowSpace<'a, 'x>) -> Self {
        let mut products = Vec::with_capacity(rows.terms.len().pow(2));
        for term in rows.terms {
            products.extend(rows.terms.iter().map(|other| gram[term.row][other.row]));
        }
        Self { products, values: vec![0.0; rows.terms.len()], rows }
    }
}

impl Space for GramSpace<'_, '_> {
    fn norm(&self, term: usize) -> f64 {
        self.rows.constant + f64::from(self.products[term * self.values.len() + term])
    }

    #[inline(always)]
    fn value(&self, term: usize) -> f64 {
        self.values[term]
    }

    #[inline(always)]
    fn add(&mut self, term: usize, factor: f64) {
        let (products, constant) = (&self.products[term * self.values.len()..], self.rows.constant);
        for (value, &product) in self.values.iter_mut().zip(products) {
            *value += factor * (f64::from(product) + constant);
        }
    }

    fn into_solution(mut self, duals: &[f64], converged: bool) -> Solution {
        for (term, &dual) in duals.iter().enumerate().filter(|&(_, &dual)| dual != 0.0) {
            self.rows.add(term, dual);
        }
        // The duality gap was measured on rounded dot products, and proves nothing if they blur a support vector.
        let norms: Vec<f64> = (0..duals.len()).map(|term| self.norm(term)).collect();
        let longest =
            norms.iter().zip(duals).filter(|&(_, &dual)| dual != 0.0).map(|(&norm, _)| norm).fold(0.0, f64::max);
        let margin = self.rows.terms.iter().map(|term| term.target.abs()).fold(0.0, f64::max);
        let sharp = blur(duals.iter().copied(), &norms, longest) <= MAX_BLUR * margin;
        self.rows.into_solution(duals, converged && sharp)
    }
}
