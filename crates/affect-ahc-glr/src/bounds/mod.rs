//! The tuned screen: lower bounds on the likelihood ratio, for one pair in each vector lane.
//!
//! Each kernel works out what [`Glr`] does, less a margin that covers its own rounding.
//!
//! The margins rest on one fact. If each cell (i, j) of a symmetric matrix of order k is off by at most γ·sᵢ·sⱼ, then
//! the errors are at most k·γ·diag(s²) in the semi-definite order. Taking that much off the diagonal therefore leaves
//! a matrix whose determinant is no greater than the true one. Dot products and LDL' both have errors of that form,
//! with γ the number of roundings on the way to a cell.

mod elimination;
mod mixed;
mod pool;
mod rank_one;
mod real;
mod sweep;
mod thin;

use fearless_simd::Level;

use crate::glr::Glr;
use crate::scatter::Scatter;
use crate::search::{Forest, Screen, Shortlist};
use crate::{Cluster, Result, triangle};
use mixed::{Diagonal, Full};
use pool::Pool;
use real::{LN_ROUNDINGS, Real};
use sweep::Sweep;
use thin::Thin;

/// The live clusters in the precision `T`, pooled by the kernel that suits them.
pub(crate) struct Bounds<T: Real> {
    glr: Glr,
    level: Level,
    pools: Vec<(Shape, Pool<T>)>,
    /// By cluster.
    places: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// The rank is below the size less 1 where rows repeat.
    Thin {
        size: usize,
        rank: usize,
    },
    Mixed,
}

#[derive(Clone, Copy, Default)]
struct Place {
    pool: usize,
    slot: usize,
    score: f64,
}

/// A cluster with its [score](Glr::score).
#[derive(Clone, Copy)]
struct Member<'a> {
    cluster: &'a Cluster,
    score: f64,
}

impl<T: Real> Bounds<T> {
    pub(crate) fn new(glr: Glr, level: Level) -> Self {
        Self { glr, level, pools: Vec::new(), places: Vec::new() }
    }
}

impl<T: Real> Screen for Bounds<T> {
    fn insert(&mut self, id: usize, cluster: &Cluster) {
        let (member, width) = (Member { cluster, score: self.glr.score(cluster) }, cluster.width());
        let (shape, fields) = match &cluster.scatter {
            // From a rank of about a third of the width, factoring the whole matrix is the quicker way.
            Scatter::Factor(rows) if rows.len() / width <= width / 3 => {
                (Shape::Thin { size: cluster.size, rank: rows.len() / width }, thin::fields::<T>(member, rows))
            }
            Scatter::Diagonal(cells) => (Shape::Mixed, mixed::fields::<T>(member, cells)),
            scatter => (Shape::Mixed, mixed::fields::<T>(member, &scatter.triangle(width))),
        };
        let pool = self.pools.iter().position(|(known, _)| *known == shape).unwrap_or_else(|| {
            self.pools.push((shape, Pool::new(fields.len())));
            self.pools.len() - 1
        });
        self.places.resize(id, Place::default());
        self.places.push(Place { pool, slot: self.pools[pool].1.push(id, &fields), score: member.score });
    }

    fn remove(&mut self, id: usize) {
        let Place { pool, slot, .. } = self.places[id];
        if let Some(moved) = self.pools[pool].1.swap_remove(slot) {
            self.places[moved].slot = slot;
        }
    }

    fn pools(&self) -> impl Iterator<Item = usize> {
        (0..self.pools.len()).filter(|&pool| self.pools[pool].1.block_count() > 0)
    }

    fn scan(&self, forest: &Forest, id: usize, pool: usize, shortlist: &mut Shortlist) -> Result<usize> {
        let (owner, (shape, pool)) = (Member { cluster: &forest[id], score: self.places[id].score }, &self.pools[pool]);
        if pool.block_count() == 0 {
            return Ok(0);
        }
        let sweep = Sweep { level: self.level, pool, owner: id };
        Ok(match (*shape, &owner.cluster.scatter) {
            (Shape::Thin { size, rank }, _) => Thin::new(self.glr, owner, size, rank).run(&sweep, shortlist),
            (Shape::Mixed, Scatter::Diagonal(cells)) => sweep.run(&Diagonal::new(self.glr, owner, cells), shortlist),
            (Shape::Mixed, _) => sweep.run(&Full::new(self.glr, owner), shortlist),
        })
    }

    fn cost(&self, forest: &Forest, older: usize, newer: usize) -> Result<f64> {
        Ok(self.glr.cost_given(&forest[older], &forest[newer], self.places[older].score + self.places[newer].score))
    }
}

/// A term that is to be taken from a bound, raised by what converting it and the last few sums can lose.
fn raised<T: Real>(term: f64) -> f64 {
    term + 8.0 * T::ROUNDING * term.abs()
}

/// The relative error in the logarithm of a product of some `factors`, and in scaling it.
fn log_slack<T: Real>(factors: usize) -> f64 {
    (LN_ROUNDINGS + factors as f64 + 8.0) * T::ROUNDING
}

/// What converting two means near `mean` can add to |δ|², beyond a few roundings of δ itself.
///
/// δ is off by an e with |e| ≤ 2u·|mean|, and |δ|² ≥ (1 − 4u)·|δ + e|² − |e|²/4u.
fn gap_slack<T: Real>(mean: &[f64]) -> f64 {
    T::CONVERSION * triangle::dot(mean, mean)
}

#[cfg(test)]
mod tests;
