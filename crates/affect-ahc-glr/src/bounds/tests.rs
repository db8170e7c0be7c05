//! Holds every kernel to the plain cost, pair by pair.

use affect_core::ndarray::Array2;
use fastrand::Rng;

use super::*;
use crate::screen::Page;
use crate::{Covariance, Groups, InstructionSet, Linkage};

/// On both sides of the order up to which the elimination of whole matrices is unrolled.
const WIDTHS: [usize; 7] = [1, 2, 5, 8, 9, 12, 21];

/// Wide enough for short factors to pass that order too.
const MIDDLING: usize = 30;

/// Forty clusters of many sizes and ranks, whose rows lie within `spread` of one of two points at ±`offset`.
fn clusters(rng: &mut Rng, width: usize, spread: f64, offset: f64, covariance: Covariance) -> Forest {
    let sizes = (0..40).map(|_| [1, 1, 1, 2, 2, 2, 3, 4, 7, 12, 40, 300][rng.usize(..12)]);
    let owners: Vec<usize> = sizes.enumerate().flat_map(|(cluster, size)| vec![cluster; size]).collect();
    let mut x = Array2::zeros((owners.len(), width));
    for (row, &cluster) in owners.iter().enumerate() {
        let repeats = row > 0 && rng.usize(..8) == 0;
        for column in 0..width {
            let centre = if cluster % 2 == 0 { offset } else { -offset };
            x[[row, column]] = if repeats { x[[row - 1, column]] } else { centre + spread * (2.0 * rng.f64() - 1.0) };
        }
    }
    Forest::new(Cluster::of_groups(x.view(), &Groups::new(&owners), covariance))
}

/// For each pair, its cost less its bound, for each row of the union.
fn margins<T: Real>(forest: &Forest, glr: Glr, set: InstructionSet) -> Vec<f64> {
    let mut bounds = Bounds::<T>::new(glr, set.level());
    forest.live().for_each(|(id, cluster)| bounds.insert(id, cluster));
    let mut margins = Vec::new();
    for (owner, cluster) in forest.live() {
        for pool in 0..bounds.pool_count() {
            let mut page = Some(Page::first(4));
            while let Some(mut list) = page.map(Shortlist::new) {
                bounds.scan(forest, owner, pool, &mut list, &mut Scratch::default()).expect("scans");
                margins.extend(list.candidates().iter().map(|candidate| {
                    let partner = &forest[candidate.partner];
                    (glr.cost(partner, cluster) - candidate.cost) / glr.mass(cluster.size + partner.size)
                }));
                page = list.next_page();
            }
        }
    }
    assert_eq!(margins.len(), 40 * 39 / 2, "each pair is listed once");
    margins
}

/// Checks that the margins of each width, covariance, cost and instruction set lie from `low` to `high`.
fn check<T: Real>(widths: &[usize], spread: f64, offset: f64, low: f64, high: f64) {
    let mut rng = Rng::with_seed(spread.to_bits() ^ offset.to_bits());
    for &width in widths {
        for covariance in [Covariance::Full, Covariance::Diagonal] {
            let forest = clusters(&mut rng, width, spread, offset, covariance);
            for (glr, set) in
                [Glr::Ridge, Glr::Prior(3.5)].into_iter().flat_map(|glr| InstructionSet::ALL.map(|set| (glr, set)))
            {
                for margin in margins::<T>(&forest, glr, set) {
                    let case = (spread, offset, width, covariance, glr, set);
                    assert!((low..=high).contains(&margin), "{margin:e} in {case:?}");
                }
            }
        }
    }
}

#[test]
fn bounds_are_tight_on_standardised_data() {
    check::<f32>(&WIDTHS, 5.0, 1.0, 0.0, 1e-2);
    check::<f64>(&WIDTHS, 5.0, 1.0, -1e-13, 1e-10);
    check::<f64>(&[MIDDLING], 5.0, 1.0, -1e-13, 1e-10);
}

#[test]
fn single_precision_never_overstates_a_cost() {
    for (spread, offset) in [(1e-4, 0.0), (1e-3, 10.0), (1.0, 1e3), (3.0, 1e5), (1e2, 0.0), (1e4, 0.0), (1e6, 1e6)] {
        // The plain cost adds 1 to squares in double precision, which puts it up to 4·ε·spread² from the value in 60
        // digits. A bound takes the parts' scores from such sums too.
        let rounding = 2.0 * 4.0 * f64::EPSILON * spread * spread;
        check::<f32>(&WIDTHS, spread, offset, -rounding, f64::MAX);
        check::<f32>(&[MIDDLING], spread, offset, -rounding, f64::MAX);
    }
}

#[test]
fn bounds_are_tight_on_wide_data() {
    // Large clusters get their true cost, which is rounded otherwise than the plain one.
    check::<f64>(&[WIDE + 3], 5.0, 1.0, -1e-11, 1e-8);
}
