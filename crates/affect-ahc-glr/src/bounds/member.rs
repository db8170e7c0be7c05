//! A cluster with what each of its pairs would otherwise work out again, and the true cost of a pair.

use std::sync::OnceLock;

use fearless_simd::Level;

use crate::Cluster;
use crate::cholesky::Cholesky;
use crate::glr::Glr;
use crate::scatter::{Factoring, Scatter};
use crate::triangle::{self, cells};

/// What is kept of a cluster for as long as it lives.
#[derive(Clone, Default)]
pub(super) struct Summary {
    score: f64,
    /// FF', if the scatter is a factor F.
    gram: Box<[f64]>,
    /// F'F, once it is needed, if that takes not much more room than F.
    triangle: OnceLock<Box<[f64]>>,
}

impl Summary {
    pub(super) fn new(level: Level, glr: Glr, cluster: &Cluster) -> Self {
        let width = cluster.width();
        let gram = cluster.scatter.gram(level, width);
        let factoring = Factoring { level, scatter: &cluster.scatter, width, gram: &gram };
        let score = glr.score_given(cluster.size, width, factoring.log_determinant(glr.lambda(cluster.size)));
        Self { score, gram: gram.into(), triangle: OnceLock::new() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) level: Level,
    pub(super) cluster: &'a Cluster,
    pub(super) summary: &'a Summary,
}

impl<'a> Member<'a> {
    /// As [`Glr::score`].
    pub(super) fn score(self) -> f64 {
        self.summary.score
    }

    pub(super) fn factoring(self) -> Factoring<'a> {
        let width = self.cluster.width();
        Factoring { level: self.level, scatter: &self.cluster.scatter, width, gram: &self.summary.gram }
    }

    /// The lower triangle of the scatter.
    pub(super) fn triangle(self) -> Vec<f64> {
        let mut sum = vec![0.0; cells(self.cluster.width())];
        self.add_scatter(&mut sum);
        sum
    }

    fn add_scatter(self, sum: &mut [f64]) {
        let scatter = &self.cluster.scatter;
        let width = self.cluster.width();
        match scatter {
            Scatter::Factor(rows) if 3 * rows.len() < width * width => {
                triangle::add_outers(self.level, sum, rows, width);
            }
            Scatter::Factor(_) => {
                let cells = self.summary.triangle.get_or_init(|| scatter.triangle(self.level, width).into());
                triangle::add_scaled(sum, 1.0, cells);
            }
            Scatter::Full(cells) => triangle::add_scaled(sum, 1.0, cells),
            Scatter::Diagonal(_) => unreachable!("a diagonal is never written out"),
        }
    }

    /// What [`Glr`] gives as the cost of merging the two, without making their union.
    ///
    /// That also gives the summary of their union, unless their means are equal and its factor is a row short.
    pub(super) fn cost(self, glr: Glr, other: Self) -> (f64, Option<Summary>) {
        let width = self.cluster.width();
        let size = self.cluster.size + other.cluster.size;
        let lambda = glr.lambda(size);
        let gap = self.cluster.weighted_gap(other.cluster);
        let mut gram = Vec::new();
        let log_determinant = match (&self.cluster.scatter, &other.cluster.scatter) {
            (Scatter::Diagonal(ours), Scatter::Diagonal(theirs)) => {
                let cells = ours.iter().zip(theirs).zip(gap).map(|((ours, theirs), gap)| ours + theirs + gap * gap);
                cells.map(|cell| (cell / lambda).ln_1p()).sum()
            }
            (Scatter::Factor(ours), Scatter::Factor(theirs)) if ours.len() + theirs.len() + width < width * width => {
                // With the gap between the two factors, the products that are not yet known form one rectangle.
                let vectors = Vec::from_iter(ours.chunks(width).chain([&gap[..]]).chain(theirs.chunks(width)));
                gram = self.joint_gram(other, &vectors, ours.len() / width);
                Cholesky::new(self.level, gram.clone(), vectors.len(), lambda).log_determinant()
            }
            _ => {
                let mut sum = self.triangle();
                other.add_scatter(&mut sum);
                triangle::add_outers(self.level, &mut sum, &gap, width);
                Cholesky::new(self.level, sum, width, lambda).log_determinant()
            }
        };
        let score = glr.score_given(size, width, log_determinant);
        let union = Summary { score, gram: gram.into(), triangle: OnceLock::new() };
        (
            glr.cost_given(score, self.score() + other.score()),
            (self.cluster.mean != other.cluster.mean).then_some(union),
        )
    }

    /// The dot products of `vectors`: the `rank` rows of this factor, one more, and the rows of the other factor.
    fn joint_gram(self, other: Self, vectors: &[&[f64]], rank: usize) -> Vec<f64> {
        let mut gram = Vec::with_capacity(cells(vectors.len()));
        gram.extend_from_slice(&self.summary.gram);
        gram.resize(cells(rank + 1), 0.0);
        for row in 0..vectors.len() - rank - 1 {
            gram.resize(gram.len() + rank + 1, 0.0);
            gram.extend_from_slice(&other.summary.gram[triangle::row(row)]);
        }
        triangle::fill_gram(self.level, &mut gram, vectors, rank, rank + 1);
        gram
    }
}
