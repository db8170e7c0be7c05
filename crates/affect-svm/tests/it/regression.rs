use affect_svm::prelude::*;
use affect_svm::{LinearSvr, Loss, MultiTargetSvr};

use crate::data::{assert_near, overlapping, probe, sparse};

fn targets() -> Vec<f64> {
    let (x, labels) = overlapping();
    (0..48).map(|row| 3.0 * x[[row, 0]] - x[[row, 1]] + 2.0 * labels[row] as f64 + 50.0).collect()
}

/// The expected values are scikit-learn's `Ridge` and `LinearSVR`, on centred targets.
#[test]
fn predictions_are_those_of_scikit_learn() {
    let (x, exact) = (overlapping().0, LinearSvr::new().tolerance(1e-9).max_passes(10_000));
    let mirrored: Vec<[f64; 2]> = targets().into_iter().map(|target| [target, -target]).collect();
    for (svr, expected) in [
        (exact.clone(), 53.49495),
        (exact.clone().epsilon(0.5).loss(Loss::Hinge), 53.17328),
        (exact.epsilon(0.5), 53.70702),
    ] {
        assert_near(&svr.fit(&x, &targets()).unwrap().predict(&probe()).unwrap(), &[expected], 1e-3);
        let both = MultiTargetSvr::new(svr).fit(&sparse(&x), &mirrored).unwrap();
        assert_near(&both.predict(&probe()).unwrap()[0], &[expected, -expected], 2e-3);
    }
}

#[test]
fn a_constant_target_is_predicted_everywhere() {
    let model = LinearSvr::new().fit(&overlapping().0, &[14.62; 48]).unwrap();
    assert_near(&model.predict(&probe()).unwrap(), &[14.62], 1e-9);
    assert!(model.hyperplanes().converged());
}

#[test]
fn the_targets_units_do_not_matter() {
    let x = overlapping().0;
    let predict = |scale: f64| {
        let scaled: Vec<f64> = targets().iter().map(|target| target * scale).collect();
        LinearSvr::new().fit(&x, &scaled).unwrap().predict(&probe()).unwrap()[0] / scale
    };
    assert_near(&[predict(1e-9), predict(1e9)], &[53.49495; 2], 0.05);
}
