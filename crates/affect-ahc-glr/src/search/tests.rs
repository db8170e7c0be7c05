//! The tuned screen against the exhaustive one, at sizes that are beyond the textbook.

use affect_core::ndarray::Array2;
use fastrand::Rng;

use super::*;
use crate::{Cluster, Covariance, Groups};

#[test]
fn heavy_tailed_points_merge_as_in_the_exhaustive_search() {
    let mut rng = Rng::with_seed(1);
    for (rows, width) in [(700, 2), (500, 20), (300, 131)] {
        // The few points near the centre are the neighbours of all the others, whose pages then run out.
        let lengths = Array2::from_shape_simple_fn((rows, 1), || (rng.f64() + 0.01).recip());
        let x = Array2::from_shape_simple_fn((rows, width), || rng.f64() - 0.5) * lengths;
        let leaves = Groups::new(&Vec::from_iter(0..rows));
        let forest = || Forest::new(Cluster::of_groups(x.view(), &leaves, Covariance::Full));

        let plain = by_linkage(forest(), &Glr::Ridge, &Context::new()).expect("clusters");
        for set in InstructionSet::ALL {
            let tuned = by_glr(forest(), Glr::Ridge, set, &Context::new()).expect("clusters");
            assert_eq!(tuned.merges.len(), plain.merges.len());
            for (tuned, plain) in tuned.merges.iter().zip(&plain.merges) {
                assert_eq!((tuned.left, tuned.right), (plain.left, plain.right), "{width} columns, {set:?}");
                approx::assert_relative_eq!(tuned.cost, plain.cost, epsilon = 1e-12, max_relative = 1e-9);
            }
        }
    }
}
