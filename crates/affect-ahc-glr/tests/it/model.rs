use affect_ahc_glr::ndarray::{Array2, array};
use affect_ahc_glr::prelude::*;
use affect_ahc_glr::{Agglomerative, AgglomerativeModel, Covariance, Groups, Stop};
use affect_core::testing::{check_matrix_transformer, fixture, seal};
use approx::assert_abs_diff_eq;
use fastrand::Rng;

/// Four points along a diagonal, and three in a bunch.
pub fn points() -> Array2<f64> {
    array![[0.0, 0.1], [1.0, 0.9], [2.0, 2.2], [3.0, 2.9], [9.0, 1.0], [9.5, 0.0], [10.4, 1.2]]
}

/// One cluster of the first four points, and one of the next two, whose scatter is singular.
fn fit_groups(clustering: Agglomerative) -> AgglomerativeModel {
    clustering.start_from(Groups::new(&[0, 0, 0, 0, 1, 1, 2])).stop(Stop::Count(3)).fit(&points()).unwrap()
}

/// Holds the log densities of two points under those two clusters to the figures of `scipy.stats`.
fn assert_densities(model: &AgglomerativeModel, scipy: [f64; 4]) {
    let found = model.transform(&array![[5.0, 5.0], [6.5, 1.0]]).unwrap();
    assert_abs_diff_eq!([found[[0, 0]], found[[1, 0]], found[[0, 1]], found[[1, 1]]][..], scipy[..], epsilon = 1e-8);
}

fn normal(rng: &mut Rng) -> f64 {
    (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0
}

#[test]
fn conforms() {
    check_matrix_transformer(&Agglomerative::new());
    check_matrix_transformer(&Agglomerative::new().prior(6.0).covariance(Covariance::Diagonal).stop(Stop::Count(3)));
}

#[test]
fn log_densities_are_scipys() {
    let ridge = Agglomerative::new().ridge(0.5);
    assert_densities(&fit_groups(ridge.clone()), [-6.184644625, -18.52211842, -26.195176101, -8.118253025]);
    let diagonal = fit_groups(ridge.covariance(Covariance::Diagonal));
    assert_densities(&diagonal, [-9.449314401, -9.60491628, -30.961909513, -8.295242847]);
}

#[test]
fn the_first_format_still_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/agglomerative-v1.affect");
    let model = fixture(path, || fit_groups(Agglomerative::new().prior(4.0)));
    assert_densities(&model, [-8.725436627, -4.681361675, -17.680537758, -3.387919964]);
    assert_eq!(model.labels(), [0, 0, 0, 0, 1, 1, 2]);
    assert_abs_diff_eq!(model.means().as_slice().unwrap(), &[1.5, 1.525, 9.25, 0.5, 10.4, 1.2][..], epsilon = 1e-12);
}

#[test]
fn no_altered_model_panics_or_gives_nan() {
    let bytes = fit_groups(Agglomerative::new().prior(4.0)).to_bytes().unwrap();
    let (body, mut refused) = (&bytes[seal(&[]).len()..], 0);
    for (place, value) in (0..body.len()).flat_map(|place| [0, 1, 2, 0x7f, 0xff].map(|value| (place, value))) {
        let mut altered = body.to_vec();
        altered[place] = value;
        let Ok(model) = AgglomerativeModel::from_bytes(&seal(&altered)) else {
            refused += 1;
            continue;
        };
        assert_eq!(model.labels().len(), 7);
        assert!(model.transform(&points()).iter().flatten().chain(&model.means()).all(|value| value.is_finite()));
    }
    assert!(refused > 100);
}

#[test]
fn a_new_point_goes_by_shape_and_size_not_by_the_nearest_mean() {
    let model = Agglomerative::new().ridge(0.1).stop(Stop::Count(2)).fit(&points()).unwrap();
    assert_eq!(model.labels(), [0, 0, 0, 0, 1, 1, 1]);
    assert_eq!(model.predict(&array![[7.0, 7.0], [5.0, -1.0]]).unwrap(), [0, 1]);

    let model = Agglomerative::new().stop(Stop::Count(2)).fit(&array![[-1.0], [1.0], [1.0]]).unwrap();
    assert_eq!(model.predict(&array![[-0.01]]).unwrap(), [1]);
}

#[test]
fn a_cost_stops_at_the_first_merge_above_it() {
    // The merges cost 5.53, 5.50 and then far more.
    let x = array![[0.0], [10.0], [30.0], [1000.0]];
    let count = |cost| Agglomerative::new().ridge(0.1).stop(Stop::Cost(cost)).fit(&x).unwrap().cluster_count();
    assert_eq!([5.51, 5.54, f64::INFINITY].map(count), [4, 2, 1]);
}

#[test]
fn bic_finds_the_number_of_gaussians() {
    for (components, rows, width) in [(1, 2_000, 2), (2, 100, 1), (3, 300, 2), (4, 800, 6)] {
        let mut rng = Rng::with_seed(1);
        let centre = |row: usize, column: usize| if row % components == column + 1 { 12.0 } else { 0.0 };
        let x = Array2::from_shape_fn((rows, width), |(row, column)| centre(row, column) + normal(&mut rng));
        let truth = Vec::from_iter((0..rows).map(|row| row % components));
        assert_eq!(Agglomerative::new().fit(&x).unwrap().labels(), truth, "{components} in {width} columns");
        assert_eq!(Agglomerative::new().stop(Stop::Bic(1e3)).fit(&x).unwrap().cluster_count(), 1);
    }
}

#[test]
fn bic_finds_speakers_who_differ_only_in_their_covariance() {
    // Thirty segments of 200 frames. Each of three speakers varies most in a column of their own.
    let (mut rng, speaker) = (Rng::with_seed(2), |row: usize| row / 200 % 3);
    let spread = |row, column| if speaker(row) == column { 3.0 } else { 1.0 };
    let frames = Array2::from_shape_fn((6_000, 12), |(row, column)| spread(row, column) * normal(&mut rng));
    let segments = Groups::new(&Vec::from_iter((0..6_000).map(|row| row / 200)));
    for covariance in [Covariance::Full, Covariance::Diagonal] {
        let model = Agglomerative::new().covariance(covariance).start_from(segments.clone()).fit(&frames).unwrap();
        assert_eq!(model.labels(), Vec::from_iter((0..6_000).map(speaker)));
    }
}
