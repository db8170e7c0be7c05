//! The tuned screen: lower bounds on the likelihood ratio, for one pair in each vector lane.
//!
//! Each kernel works out what [`Glr`] does, less a margin that covers its own rounding.

mod elimination;
mod margins;
mod member;
mod mixed;
mod pool;
mod rank_one;
mod real;
mod sweep;
mod thin;

use fearless_simd::Level;
use rayon::prelude::*;

use crate::glr::Glr;
use crate::scatter::Scatter;
use crate::screen::{Forest, Page, Screen, Shortlist};
use crate::{Cluster, Result};
use margins::raised;
use member::{Member, Summary};
use mixed::{Diagonal, Full};
use pool::Pool;
use real::Real;
use sweep::Sweep;
use thin::Thin;

/// From this width on, a block of whole matrices outgrows the cache. Tuned on 1,500 rows of a mixture.
const WIDE: usize = 128;

/// The highest rank that shares blocks in wide data. Clusters above it are too few to fill them.
const WIDE_RANK: usize = 32;

/// The live clusters in the precision `T`, pooled by the kernel that suits them.
pub(crate) struct Bounds<T: Real> {
    glr: Glr,
    level: Level,
    pools: Vec<(Shape, Pool<T>)>,
    /// By cluster.
    places: Vec<Place>,
    /// The pair that was last given its true cost, which is usually the next to merge, and their union.
    latest: Option<([usize; 2], Summary)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// The rank is below the size less 1 where rows repeat.
    Thin {
        size: usize,
        rank: usize,
    },
    Mixed,
    /// Too large to share a block. Each pair gets its true cost, with the vectors running along its rows.
    Wide,
}

impl Shape {
    fn of(cluster: &Cluster) -> Self {
        let width = cluster.width();
        // From a rank of about two fifths of the width, factoring the whole matrix is the quicker way.
        let (most, otherwise) = if width < WIDE { (2 * width / 5, Self::Mixed) } else { (WIDE_RANK, Self::Wide) };
        match &cluster.scatter {
            Scatter::Factor(rows) if rows.len() <= most * width => {
                Self::Thin { size: cluster.size, rank: rows.len() / width }
            }
            Scatter::Diagonal(_) => Self::Mixed,
            _ => otherwise,
        }
    }
}

#[derive(Clone, Default)]
struct Place {
    pool: usize,
    slot: usize,
    summary: Summary,
}

/// Memory that one scan leaves to the next.
pub(crate) struct Scratch<T: Real> {
    owner: Vec<T>,
    sweep: sweep::Scratch<T>,
}

impl<T: Real> Default for Scratch<T> {
    fn default() -> Self {
        Self { owner: Vec::new(), sweep: Vec::new() }
    }
}

impl<T: Real> Bounds<T> {
    pub(crate) fn new(glr: Glr, level: Level) -> Self {
        Self { glr, level, pools: Vec::new(), places: Vec::new(), latest: None }
    }

    fn member<'a>(&'a self, forest: &'a Forest, id: usize) -> Member<'a> {
        Member { level: self.level, cluster: &forest[id], summary: &self.places[id].summary }
    }

    fn place(&mut self, id: usize, cluster: &Cluster, summary: Summary) {
        let member = Member { level: self.level, cluster, summary: &summary };
        let half_score = &[raised::<T>(member.score() / 2.0)];
        let size = &[cluster.size as f64];
        let shape = Shape::of(cluster);
        let (pool, slot) = match (shape, &cluster.scatter) {
            (Shape::Wide, _) => self.push(shape, id, &[]),
            (Shape::Thin { .. }, Scatter::Factor(rows)) => {
                self.push(shape, id, &[half_score, &cluster.mean, rows, member.factoring().gram])
            }
            (_, Scatter::Diagonal(cells)) => self.push(shape, id, &[half_score, size, &cluster.mean, cells]),
            _ => self.push(shape, id, &[half_score, size, &cluster.mean, &member.triangle()]),
        };
        self.places.resize(id, Place::default());
        self.places.push(Place { pool, slot, summary });
    }

    fn remove(&mut self, id: usize) {
        let Place { pool, slot, .. } = std::mem::take(&mut self.places[id]);
        if let Some(moved) = self.pools[pool].1.swap_remove(slot) {
            self.places[moved].slot = slot;
        }
    }

    /// Adds a member, whose fields come in `parts`, to the pool of its shape. Returns that pool, and the slot there.
    fn push(&mut self, shape: Shape, id: usize, parts: &[&[f64]]) -> (usize, usize) {
        let pool = self.pools.iter().position(|(known, _)| *known == shape).unwrap_or(self.pools.len());
        if pool == self.pools.len() {
            self.pools.push((shape, Pool::new(parts.iter().map(|part| part.len()).sum())));
        }
        (pool, self.pools[pool].1.push(id, parts))
    }

    /// Offers `shortlist` the true cost of `owner` with each older member of `pool`, and returns how many there are.
    fn scan_wide(&self, forest: &Forest, owner: usize, pool: &Pool<T>, shortlist: &mut Shortlist) -> usize {
        let partners: Vec<usize> = pool.ids().filter(|&id| id < owner).collect();
        let cost = |&partner: &usize| self.member(forest, partner).cost(self.glr, self.member(forest, owner)).0;
        let costs: Vec<f64> = if rayon::current_num_threads() > 1 {
            partners.par_iter().map(cost).collect()
        } else {
            partners.iter().map(cost).collect()
        };
        for (cost, &partner) in costs.into_iter().zip(&partners) {
            shortlist.offer(cost, partner);
        }
        partners.len()
    }
}

impl<T: Real> Screen for Bounds<T> {
    type Scratch = Scratch<T>;

    fn insert(&mut self, id: usize, cluster: &Cluster) {
        self.place(id, cluster, Summary::new(self.level, self.glr, cluster));
    }

    fn replace(&mut self, parts: [usize; 2], id: usize, union: &Cluster) {
        for part in parts {
            self.remove(part);
        }
        match self.latest.take() {
            Some((pair, summary)) if pair == parts => self.place(id, union, summary),
            _ => self.insert(id, union),
        }
    }

    fn pool_count(&self) -> usize {
        self.pools.len()
    }

    fn has_members(&self, pool: usize) -> bool {
        self.pools[pool].1.block_count() > 0
    }

    /// The lengths were tuned on mixtures of 2 to 300 columns.
    fn first_page(&self, pool: usize) -> Page {
        Page::first(match self.pools[pool].0 {
            Shape::Thin { rank: 0, .. } => 7,
            Shape::Thin { .. } | Shape::Mixed => 12,
            Shape::Wide => 64,
        })
    }

    fn scan(
        &self,
        forest: &Forest,
        id: usize,
        pool: usize,
        shortlist: &mut Shortlist,
        scratch: &mut Scratch<T>,
    ) -> Result<usize> {
        let (shape, pool) = &self.pools[pool];
        if pool.block_count() == 0 {
            return Ok(0);
        }
        let owner = self.member(forest, id);
        let sweep = Sweep { level: self.level, pool, owner: id };
        let Scratch { owner: store, sweep: scratch } = scratch;
        Ok(match (*shape, &owner.cluster.scatter) {
            (Shape::Thin { size, rank }, _) => {
                rank_one::run(Thin::new(self.glr, owner, size, rank, store), &sweep, shortlist, scratch)
            }
            (Shape::Mixed, Scatter::Diagonal(cells)) => {
                sweep.run(&Diagonal::new(self.glr, owner, cells, store), shortlist, scratch)
            }
            (Shape::Mixed, _) => sweep.run(&Full::new(self.glr, owner, store), shortlist, scratch),
            (Shape::Wide, _) => self.scan_wide(forest, id, pool, shortlist),
        })
    }

    fn cost(&mut self, forest: &Forest, older: usize, newer: usize) -> Result<f64> {
        let (cost, union) = self.member(forest, older).cost(self.glr, self.member(forest, newer));
        self.latest = union.map(|summary| ([older, newer], summary));
        Ok(cost)
    }
}

#[cfg(test)]
mod tests;
