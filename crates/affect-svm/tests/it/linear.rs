use affect_core::Select;
use affect_svm::ndarray::{Array2, array};
use affect_svm::prelude::*;
use affect_svm::{ClassWeights, Context, LinearSvm, Loss, MultiLabelSvm, Multiclass, SparseRows};

use crate::data::{assert_near, noisy, overlapping, probe, sparse};

fn exact() -> LinearSvm {
    LinearSvm::new().tolerance(1e-9).max_passes(10_000)
}

#[test]
fn two_mirrored_points_score_four_fifths() {
    let model = LinearSvm::new().fit(&array![[-1.0], [1.0]], &[0, 1]).unwrap();
    assert_near(&model.scores(&array![[1.0]]).unwrap(), &[-0.8, 0.8], 1e-6);
    assert_near(&model.distances(&array![[3.0]]).unwrap(), &[3.0], 1e-6);
}

#[test]
fn a_row_weight_counts_as_that_many_copies() {
    let context = Context::new().with_weights(&[3.0, 1.0, 0.0]);
    let weighted = LinearSvm::new().fit_with(&array![[-1.0], [1.0], [2.0]], &[0, 1, 1], &context).unwrap();
    let repeated = exact().fit(&array![[-1.0], [-1.0], [-1.0], [1.0]], &[0, 0, 0, 1]).unwrap();
    for plane in [weighted.hyperplanes(), repeated.hyperplanes()] {
        assert_near(&[plane.weights()[[0, 0]].into(), plane.biases()[0]], &[0.861538, -0.061538], 1e-4);
    }
}

#[test]
fn the_bias_needs_no_column_of_ones() {
    let (x, labels) = (array![[1.0], [2.0], [4.0], [5.0]], [0, 0, 1, 1]);
    for loss in [Loss::SquaredHinge, Loss::Hinge] {
        let model = LinearSvm::new().c(100.0).loss(loss).fit(&x, &labels).unwrap();
        assert_eq!(model.predict(&x).unwrap(), labels);
        assert!(model.converged());
    }
}

#[test]
fn scores_are_those_of_scikit_learn() {
    let (x, labels) = overlapping();
    for (svm, expected) in [
        (exact(), [0.44001, -1.07165, -0.65085]),
        (exact().loss(Loss::Hinge), [0.90524, -1.72993, -1.0]),
        (exact().class_weights(ClassWeights::Balanced), [0.29618, -1.07165, -0.44231]),
        (exact().class_weights(ClassWeights::Custom(vec![0.5, 2.0, 3.0])), [0.18863, -0.92102, -0.29135]),
        (exact().bias(false), [0.4658, -0.69583, 0.13776]),
    ] {
        assert_near(&svm.fit(&x, &labels).unwrap().scores(&probe()).unwrap(), &expected, 1e-3);
        assert_near(&svm.fit(&sparse(&x), &labels).unwrap().scores(&sparse(&probe())).unwrap(), &expected, 1e-3);
    }
}

#[test]
fn each_of_several_labels_is_scikit_learns_binary_svm() {
    let (x, labels) = overlapping();
    let flags: Vec<[bool; 2]> = labels.iter().map(|&label| [label == 2, label != 0]).collect();
    let model = MultiLabelSvm::new(exact().class_weights(ClassWeights::Balanced)).fit(&x, &flags).unwrap();
    assert_near(&model.decision_values(&probe()).unwrap(), &[-0.09247, -0.44001], 1e-3);
}

#[test]
fn a_label_that_no_row_has_is_never_predicted() {
    let (x, labels) = overlapping();
    let flags: Vec<[bool; 3]> = labels.iter().map(|&label| [false, label == 0, true]).collect();
    let model = MultiLabelSvm::new(LinearSvm::new().class_weights(ClassWeights::Balanced)).fit(&x, &flags).unwrap();
    assert!(model.predict(&x).unwrap().iter().all(|flags| !flags[0] && flags[2]));
}

#[test]
fn one_vs_one_fits_each_pair_to_its_own_rows() {
    let (x, labels) = overlapping();
    let values = exact().multiclass(Multiclass::OneVsOne).fit(&x, &labels).unwrap().decision_values(&x).unwrap();
    for (problem, left_out) in [2, 1, 0].into_iter().enumerate() {
        let rows: Vec<usize> = (0..48).filter(|&row| labels[row] != left_out).collect();
        let pair = exact().fit(&x.select_rows(&rows), &labels.select_rows(&rows)).unwrap();
        assert_near(values.column(problem), &pair.decision_values(&x).unwrap(), 1e-3);
    }
}

#[test]
fn columns_of_very_different_scales_still_converge() {
    let (mut x, labels) = noisy(300, 4, 3, 1.0, 1);
    let scaled = LinearSvm::new().fit(&x, &labels).unwrap().predict(&x).unwrap();
    x *= &array![1.0, 1e3, 1e6, 10.0];
    let model = LinearSvm::new().fit(&x, &labels).unwrap();
    assert!(model.converged());
    assert!(model.predict(&x).unwrap().iter().zip(scaled).filter(|&(&a, b)| a == b).count() >= 295);
}

#[test]
fn tall_overlapping_rows_score_alike_whether_dense_or_sparse() {
    // Descent crawls on these. Dense rows soon leave it for Newton's method, and sparse ones stay with it for longer.
    let (x, labels) = noisy(600, 40, 2, 1.0, 3);
    let x = x.mapv(|value| f64::from(3.0 * value as f32));
    let dense = exact().fit(&x, &labels).unwrap();
    let plain = exact().fit(&sparse(&x), &labels).unwrap();
    assert!(dense.converged());
    assert_near(&dense.scores(&x).unwrap(), &plain.scores(&x).unwrap(), 1e-3);
}

#[test]
fn a_model_says_when_it_ran_out_of_passes() {
    let (x, labels) = overlapping();
    for loss in [Loss::SquaredHinge, Loss::Hinge] {
        assert!(!LinearSvm::new().loss(loss).max_passes(1).fit(&x, &labels).unwrap().converged());
    }
}

#[test]
fn empty_rows_score_the_bias() {
    let x = array![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    for loss in [Loss::SquaredHinge, Loss::Hinge] {
        let model = LinearSvm::new().loss(loss).bias(false).fit(&sparse(&x), &[0, 1, 2]).unwrap();
        assert_eq!(model.scores(&x).unwrap().row(0), array![0.0, 0.0, 0.0]);
        assert!(model.converged());
    }
    let blank = LinearSvm::new().fit(&Array2::zeros((3, 2)), &[0, 1, 1]).unwrap();
    assert_eq!(blank.predict(&x).unwrap(), [1, 1, 1]);
    assert_eq!(blank.distances(&x).unwrap(), Array2::<f64>::zeros((3, 1)));
}

/// A matrix of rows by rows would take 160 GB, and the dense matrix 80 GB.
#[test]
fn two_hundred_thousand_sparse_rows_train() {
    let (mut x, mut rng) = (SparseRows::new(50_000).unwrap(), fastrand::Rng::with_seed(1));
    let labels: Vec<u32> = (0..200_000).map(|row| row % 3).collect();
    for label in &labels {
        x.push((0..10).map(|_| (3 * rng.u32(..16_000) + label, 0.3))).unwrap();
    }
    assert_eq!(LinearSvm::new().fit(&x, &labels).unwrap().predict(&x).unwrap(), labels);
}

/// Rows like texts, sorted by class, in which most columns have one entry.
fn texts(rows: u32, entries: u32, classes: u32) -> (SparseRows, Vec<u32>) {
    const TERMS: u32 = 60_000;
    let mut x = SparseRows::new((TERMS + classes) as usize).unwrap();
    let mut rng = fastrand::Rng::with_seed(2);
    let labels = Vec::from_iter((0..rows).map(|row| row * classes / rows));
    for label in &labels {
        let term = |position: u32| {
            let rank = f64::from(TERMS).powf(rng.f64()) as u32;
            (if position.is_multiple_of(5) { rank / classes * classes + label } else { rank }, 0.05 + 0.3 * rng.f32())
        };
        x.push((0..entries).map(term)).unwrap();
    }
    (x, labels)
}

/// At a fine tolerance, a lone problem is solved by plain descent in double precision.
#[test]
fn many_short_sparse_rows_reach_the_objective_of_plain_descent() {
    let (x, labels) = texts(5_000, 14, 3);
    let flags = Vec::from_iter(labels.iter().map(|&label| [label == 0, label == 1, label == 2]));
    let first = Vec::from_iter(labels.iter().map(|&label| label == 0));
    for (loss, power) in [(Loss::SquaredHinge, 2), (Loss::Hinge, 1)] {
        let objective = |planes: &affect_svm::Hyperplanes| {
            assert!(planes.converged());
            let values = planes.decision_values(&x).unwrap();
            let slack = |(value, &side): (&f64, &bool)| (1.0 - if side { *value } else { -value }).max(0.0).powi(power);
            let norm = planes.weights().row(0).mapv(f64::from).pow2().sum() + planes.biases()[0].powi(2);
            0.5 * norm + values.column(0).iter().zip(&first).map(slack).sum::<f64>()
        };
        let optimum = objective(exact().tolerance(1e-6).loss(loss).fit(&x, &first).unwrap().hyperplanes());
        let svm = LinearSvm::new().loss(loss);
        let alone = objective(svm.fit(&x, &first).unwrap().hyperplanes());
        let in_lanes = objective(MultiLabelSvm::new(svm).fit(&x, &flags).unwrap().hyperplanes());
        assert_near(&[alone / optimum, in_lanes / optimum], &[1.0, 1.0], 1e-3);
    }
}

#[test]
fn fitting_and_scoring_at_once_gives_the_models_values() {
    // These are solved on dot products, on packed rows, and on the rows as they are.
    for (rows, entries, classes) in [(120, 100, 40), (300, 10, 5), (2_000, 150, 2)] {
        let (x, labels) = texts(rows, entries, classes);
        let flags = Vec::from_iter(labels.iter().map(|&label| Vec::from_iter((0..classes).map(|at| at == label))));
        let held_out = Vec::from_iter((0..x.nrows()).step_by(7));
        let weights = Vec::from_iter((0..rows).map(|row| f64::from(!row.is_multiple_of(7))));
        let context = Context::new().with_weights(&weights);
        let svm = MultiLabelSvm::default();
        let expected = svm.fit_with(&x, &flags, &context).unwrap().decision_values(&x.select_rows(&held_out)).unwrap();
        assert_near(&svm.fit_and_score(&x, &flags, &held_out, &context).unwrap(), &expected, 1e-5);
        assert!(svm.fit_and_score(&x, &flags, &[x.nrows()], &context).is_err());
    }
}

#[test]
fn a_model_of_given_weights_gives_their_scores() {
    use affect_svm::ndarray::{array, s};
    use affect_svm::{Classes, LinearSvmModel};

    let weights = array![[1.0, 0.0], [0.0, 2.0], [-1.0, 1.0]];
    let x = array![[3.0, 5.0]];
    let of = |labels: &[char], biases: &[f64]| {
        LinearSvmModel::new(Classes::encode(labels)?.0, weights.slice(s![..biases.len(), ..]), biases)?.scores(&x)
    };
    assert_eq!(of(&['a', 'b', 'c'], &[0.5, 0.0, 1.0]).unwrap(), array![[3.5, 10.0, 3.0]]);
    assert_eq!(of(&['a', 'b'], &[0.5, 0.0]).unwrap(), array![[-3.25, 3.25]]);
    assert!(of(&['a', 'b', 'c'], &[0.5, 0.0]).is_err());
}
