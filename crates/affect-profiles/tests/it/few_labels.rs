use affect_core::{Classes, SparseRows};
use affect_profiles::ndarray::{Array2, Axis, array, concatenate, s};
use affect_profiles::{Context, Emotion, Error, FewLabels, Profiled, prelude::*};
use approx::assert_abs_diff_eq;

const EMOTIONS: [Emotion; 3] = [Emotion::Anger, Emotion::Joy, Emotion::Sadness];
const NAMES: [&str; 3] = ["angry", "happy", "sad"];

/// Each class is 1 higher in ten of sixty columns of noise.
fn rows(classes: &[usize], seed: u64) -> Array2<f64> {
    let mut rng = fastrand::Rng::with_seed(seed);
    Array2::from_shape_fn((classes.len(), 60), |(row, column)| {
        f64::from(column / 10 == classes[row]) + (0..12).map(|_| rng.f64() - 0.5).sum::<f64>()
    })
}

fn in_turn(count: usize) -> Vec<usize> {
    (0..count).map(|row| row % 3).collect()
}

/// The first `labelled` of `count` rows have their class's name.
fn labels(labelled: usize, count: usize, names: [&str; 3]) -> Vec<Option<&str>> {
    (0..count).map(|row| (row < labelled).then_some(names[row % 3])).collect()
}

fn accuracy(scores: Array2<f64>) -> f64 {
    let is_right = |&row: &usize| scores.row(row).iter().all(|&score| score <= scores[[row, row % 3]]);
    (0..scores.nrows()).filter(is_right).count() as f64 / scores.nrows() as f64
}

/// The scores of 600 new rows, from six labelled rows and `unlabelled` ones.
fn scores_with(learner: &FewLabels, unlabelled: &Array2<f64>, context: &Context<'_>) -> Array2<f64> {
    let x = concatenate![Axis(0), rows(&in_turn(6), 1), *unlabelled];
    let model = learner.fit_with(&Profiled::new(&x).unwrap(), &labels(6, x.nrows(), NAMES), context).unwrap();
    model.scores(&Profiled::new(&rows(&in_turn(600), 3)).unwrap()).unwrap()
}

#[test]
fn two_rows_give_the_logistic_regression_that_is_worked_out_by_hand() {
    // The rows lie 1 from their centre, so the lead d of the right class has d = 4 · variance / (1 + exp d).
    let x = array![[99.0], [101.0]];
    let model =
        FewLabels::new().variance(3_f64.ln()).fit(&Profiled::new(&x).unwrap(), &[Some('a'), Some('b')]).unwrap();
    let scores = model.scores(&Profiled::new(&x).unwrap()).unwrap();
    assert_abs_diff_eq!(scores[[0, 0]] - scores[[0, 1]], 3_f64.ln(), epsilon = 2e-3);
    assert_abs_diff_eq!(scores[[1, 1]] - scores[[1, 0]], 3_f64.ln(), epsilon = 2e-3);
}

#[test]
fn unlabelled_rows_help_with_and_without_cluster_profiles() {
    let unlabelled = rows(&in_turn(400), 2);
    let with = |learner: FewLabels| accuracy(scores_with(&learner, &unlabelled, &Context::new()));
    let without = with(FewLabels::new().clusters(0).rounds(0));
    assert!(with(FewLabels::new()) > without + 0.1, "{} {without}", with(FewLabels::new()));
    assert!(with(FewLabels::new().clusters(0)) > without + 0.1);
}

#[test]
fn lopsided_rows_and_rows_from_elsewhere_change_nothing() {
    let alone = scores_with(&FewLabels::new(), &rows(&[], 0), &Context::new());
    let lopsided = rows(&Vec::from_iter((0..400).map(|row| if row < 40 { row % 3 } else { 0 })), 2);
    for unlabelled in [lopsided, rows(&in_turn(400), 2) + 1.0] {
        let change = scores_with(&FewLabels::new(), &unlabelled, &Context::new()) - &alone;
        assert!(change.iter().all(|change| change.abs() < 0.01), "{change}");
    }
}

#[test]
fn the_profile_helps_under_any_names_and_serves_a_named_class_that_has_no_row() {
    let profile = |x: &Array2<f64>| {
        Array2::from_shape_fn((x.nrows(), 3), |(row, class)| x.slice(s![row, 10 * class..10 * class + 10]).sum())
    };
    let (x, new) = (rows(&in_turn(6), 1), rows(&in_turn(600), 3));
    let profiled = |x| Profiled::new(x).unwrap().with_profile(profile(x).view(), &EMOTIONS).unwrap();
    let without = accuracy(scores_with(&FewLabels::new(), &rows(&[], 0), &Context::new()));
    let ready = accuracy(profile(&new));

    let fitted = |names| {
        accuracy(FewLabels::new().fit(&profiled(&x), &labels(6, 6, names)).unwrap().scores(&profiled(&new)).unwrap())
    };
    assert!(fitted(NAMES) > ready - 0.02);
    assert!(fitted(["x", "y", "z"]) > without + 0.05);

    let classes = Classes::encode(&NAMES).unwrap().0;
    let class_of = [Some(0), Some(1), None, Some(0), Some(1), None];
    let model = FewLabels::new().fit_classes(&profiled(&x), &classes, &class_of, &Context::new()).unwrap();
    assert!(accuracy(model.scores(&profiled(&new)).unwrap()) > ready - 0.05);
}

#[test]
fn a_weight_counts_as_copies_and_sparse_rows_as_dense_ones() {
    let x = rows(&in_turn(9), 1).mapv(|value| if value > 0.5 { f64::from(value as f32) } else { 0.0 });
    let scores = |x: Profiled<'_>, labels: &[Option<&str>], weights: &[f64]| {
        let model = FewLabels::new().fit_with(&x, labels, &Context::new().with_weights(weights)).unwrap();
        model.scores(&Profiled::new(&rows(&in_turn(20), 3)).unwrap()).unwrap().into_raw_vec_and_offset().0
    };
    let weights = [2.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0];
    let weighted = scores(Profiled::new(&x).unwrap(), &labels(9, 9, NAMES), &weights);

    let copied = [0, 0, 1, 2, 3, 4, 5, 6, 7];
    let mut sparse = SparseRows::new(60).unwrap();
    for row in copied {
        sparse
            .push((0..).zip(x.row(row)).filter(|(_, value)| **value != 0.0).map(|(at, &value)| (at, value as f32)))
            .unwrap();
    }
    let plain = scores(Profiled::new(&sparse).unwrap(), &copied.map(|row| Some(NAMES[row % 3])), &[1.0; 9]);
    assert_abs_diff_eq!(weighted[..], plain[..], epsilon = 0.01);
}

#[test]
fn equal_rows_give_the_priors() {
    let x = Array2::from_elem((40, 2), 7.0);
    let labels = Vec::from_iter((0..40).map(|row| (row < 4).then_some(row < 2)));
    let scores =
        FewLabels::new().fit(&Profiled::new(&x).unwrap(), &labels).unwrap().scores(&Profiled::new(&x).unwrap());
    assert!(scores.unwrap().iter().all(|score| (score - 0.5_f64.ln()).abs() < 1e-6));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let x = rows(&in_turn(3), 1);
    let profiled = Profiled::new(&x).unwrap();
    let message = |learner: FewLabels, labels: &[Option<u8>]| learner.fit(&profiled, labels).unwrap_err().to_string();
    assert!(message(FewLabels::new(), &[None; 3]).contains("labels"));
    assert!(message(FewLabels::new(), &[Some(1), Some(1), None]).contains("classes"));
    assert!(message(FewLabels::new(), &[Some(1), Some(2)]).contains("labels"));
    assert!(message(FewLabels::new().variance(f64::NAN), &[Some(1), Some(2), None]).contains("variance"));
    assert!(matches!(Profiled::new(&array![[0.0, f64::NAN]]), Err(Error::BadValue { row: 0, column: 1, .. })));
    assert!(profiled.with_profile(Array2::zeros((3, 2)).view(), &EMOTIONS).is_err());

    let many = Array2::zeros((FewLabels::MAX_ROWS + 1, 1));
    let labels = Vec::from_iter((0..many.nrows()).map(|row| Some(row % 2)));
    assert!(matches!(FewLabels::new().fit(&Profiled::new(&many).unwrap(), &labels), Err(Error::TooMany { .. })));
}
