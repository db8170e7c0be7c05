//! The tuned path against its plain twin.

use affect_ahc_glr::ndarray::{Array2, Axis};
use affect_ahc_glr::{Agglomerative, Covariance, Dendrogram, Groups, InstructionSet};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::textbook::{Regulariser, Textbook};

#[derive(Clone, Copy, Debug)]
enum Points {
    /// Uniform, at this scale.
    Uniform(f64),
    /// Whole numbers below this, so that many costs tie.
    Lattice(u8),
    /// A third as many distinct points as rows, moved by up to this much.
    Repeated(f64),
    /// Two clumps this far apart.
    Clumps(f64),
    /// Evenly spaced on one line.
    Line,
}

impl Points {
    fn draw(self, rng: &mut Rng, rows: usize, width: usize) -> Array2<f64> {
        let uniform = Array2::from_shape_simple_fn((rows, width), || 3.0 * rng.f64());
        match self {
            Self::Uniform(scale) => uniform * scale,
            Self::Lattice(values) => uniform.mapv(|_| rng.u8(..values).into()),
            Self::Repeated(jitter) => {
                let picks: Vec<usize> = (0..rows).map(|_| rng.usize(..=rows / 3)).collect();
                uniform.select(Axis(0), &picks) + uniform * jitter
            }
            Self::Clumps(gap) => uniform + Array2::from_shape_fn((rows, 1), |(row, _)| (row % 2) as f64 * gap),
            Self::Line => Array2::from_shape_fn((rows, width), |(row, _)| row as f64 / 8.0),
        }
    }
}

fn kinds() -> impl Strategy<Value = Points> {
    use Points::*;
    let uniform = [1.0, 1.0, 1e-3, 100.0].map(Uniform);
    select([&uniform[..], &[0.0, 1e-4, 1e-12].map(Repeated), &[Lattice(2), Lattice(4), Clumps(300.0), Line]].concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_merge_is_the_cheapest(
        (rows, width, seed) in (1..90_usize, 1..27_usize, any::<u64>()),
        kind in kinds(),
        regulariser in select(vec![Regulariser::Default, Regulariser::Ridge(0.1), Regulariser::Prior(6.0)]),
        covariance in select(vec![Covariance::Full, Covariance::Full, Covariance::Diagonal]),
        grouped in prop::bool::weighted(0.25),
    ) {
        let mut rng = Rng::with_seed(seed);
        let x = kind.draw(&mut rng, rows, width);
        let leaves = Groups::new(&Vec::from_iter((0..rows).map(|row| if grouped { rng.usize(..=row / 3) } else { row })));
        let clustering = Agglomerative::new().covariance(covariance).start_from(leaves.clone());
        let clustering = match regulariser {
            Regulariser::Default => clustering,
            Regulariser::Ridge(ridge) => clustering.ridge(ridge),
            Regulariser::Prior(rows) => clustering.prior(rows),
        };
        let mut dendrograms = Vec::from(InstructionSet::ALL.map(|set| clustering.clone().instruction_set(set).dendrogram(&x).unwrap()));
        dendrograms.dedup();
        for dendrogram in &dendrograms {
            Textbook { x: &x, regulariser, covariance }.check(&leaves, dendrogram);
        }
    }
}

fn pairs(dendrogram: &Dendrogram) -> Vec<(usize, usize)> {
    dendrogram.merges().iter().map(|merge| (merge.left, merge.right)).collect()
}

#[test]
fn many_rows_and_many_columns_merge_as_the_textbook_does() {
    for (kind, rows, width) in
        [(Points::Uniform(1.0), 400, 6), (Points::Lattice(3), 400, 6), (Points::Uniform(1.0), 50, 70)]
    {
        let x = kind.draw(&mut Rng::with_seed(2), rows, width);
        let textbook = Textbook { x: &x, regulariser: Regulariser::Ridge(0.1), covariance: Covariance::Full };
        textbook
            .check(&Groups::new(&Vec::from_iter(0..rows)), &Agglomerative::new().ridge(0.1).dendrogram(&x).unwrap());
    }
}

#[test]
fn large_groups_of_wide_rows_merge_as_the_textbook_does() {
    // Their unions have fewer rows than there are columns, about as many, and more.
    let sizes = [1, 1, 2, 9, 30, 35, 40, 45, 64, 66, 67, 140];
    let leaves = Groups::new(&Vec::from_iter(sizes.iter().enumerate().flat_map(|(group, &size)| vec![group; size])));
    let x = Points::Uniform(1.0).draw(&mut Rng::with_seed(7), sizes.iter().sum(), 131);
    let textbook = Textbook { x: &x, regulariser: Regulariser::Default, covariance: Covariance::Full };
    for set in InstructionSet::ALL {
        let clustering = Agglomerative::new().start_from(leaves.clone()).instruction_set(set);
        textbook.check(&leaves, &clustering.dendrogram(&x).unwrap());
    }
}

#[test]
fn the_thread_count_changes_nothing_even_with_ties() {
    for (kind, rows, width) in [
        (Points::Uniform(1.0), 2_500, 24),
        (Points::Lattice(2), 2_500, 24),
        (Points::Repeated(1e-12), 2_500, 24),
        (Points::Lattice(2), 600, 131),
    ] {
        let x = kind.draw(&mut Rng::with_seed(3), rows, width);
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Agglomerative::new().dendrogram(&x).unwrap())
        });
        assert!(one == three, "{kind:?}");
    }
}

#[test]
fn an_offset_of_a_million_changes_no_merge() {
    let x = Points::Uniform(1.0).draw(&mut Rng::with_seed(4), 600, 20);
    let merges = |x: &Array2<f64>| pairs(&Agglomerative::new().ridge(0.1).dendrogram(x).unwrap());
    assert_eq!(merges(&(&x + 1e6)), merges(&x));
}

#[test]
fn clumps_a_million_apart_each_merge_as_they_would_alone() {
    let x = Points::Clumps(1e6).draw(&mut Rng::with_seed(5), 400, 12);
    let costs = |x: &Array2<f64>| -> Vec<f64> {
        Agglomerative::new().ridge(0.1).dendrogram(x).unwrap().merges().iter().map(|merge| merge.cost).collect()
    };
    let mut alone = [0, 1].map(|clump| costs(&x.select(Axis(0), &Vec::from_iter((clump..400).step_by(2))))).concat();
    let mut together = costs(&x)[..398].to_vec();
    alone.sort_by(f64::total_cmp);
    together.sort_by(f64::total_cmp);
    approx::assert_relative_eq!(together[..], alone[..], max_relative = 1e-6);
}

#[test]
fn by_default_the_units_of_a_column_change_no_merge() {
    let x = Points::Uniform(1.0).draw(&mut Rng::with_seed(6), 200, 3);
    let merges = |x: &Array2<f64>| pairs(&Agglomerative::new().dendrogram(x).unwrap());
    assert_eq!(merges(&(&x * &affect_ahc_glr::ndarray::array![1e-9, 1.0, 1e12])), merges(&x));
}
