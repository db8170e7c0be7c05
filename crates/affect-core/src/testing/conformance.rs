use std::borrow::Borrow;
use std::fmt::Debug;

use ndarray::{Array2, ShapeBuilder, s};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Classify, Context, Dense, Error, FileFault, Fit, Labelled, ModelFile, Predict, Result, Select, Transform};

/// Sixty rows of four columns in three well-separated classes, which come in unsorted order.
pub fn blobs() -> (Dense, Vec<String>) {
    let x = Array2::from_shape_fn((60, 4), |(row, column)| {
        let noise = ((row * row * 31 + row * column * 17 + column * 7) % 101) as f64 / 101.0 - 0.5;
        noise + if row % 3 == column { 3.0 } else { 0.0 }
    });
    (x, (0..60).map(|row| ["sad", "angry", "happy"][row % 3].to_owned()).collect())
}

/// Holds an estimator of any input to the promises that all make. `apply` gives a model's output as a matrix.
///
/// # Panics
///
/// At the first promise that is broken.
pub fn check_estimator<X, Y, F>(estimator: &F, x: &X, y: &Y, apply: impl Fn(&F::Model, &X::Batch) -> Result<Dense>)
where
    X: Select + ?Sized,
    Y: ?Sized,
    F: Fit<X::Batch, Y, Model: ModelFile + Serialize + DeserializeOwned + Clone + Send + Sync>,
{
    let all = x.select_rows(&Vec::from_iter(0..x.row_count()));
    let none = x.select_rows(&[]);
    let output_of = |model: &F::Model| apply(model, all.borrow()).expect("applies");
    let model = estimator.fit(all.borrow(), y).expect("fits");
    let output = output_of(&model);

    assert_eq!(output.nrows(), x.row_count(), "each row has a row of output");
    assert!(output.iter().all(|value| value.is_finite()), "the output is finite");
    assert_eq!(apply(&model, none.borrow()).expect("applies to no rows").dim(), (0, output.ncols()));
    assert_eq!(output_of(&estimator.fit(all.borrow(), y).expect("refits")), output, "a fit repeats");
    assert_eq!(output_of(&check_model_file(&model)), output, "a loaded model gives the same");
    assert!(estimator.fit(none.borrow(), y).is_err(), "no rows are refused");
}

/// Runs [`check_estimator`], and holds the estimator to the rules for targets and row weights.
///
/// # Panics
///
/// At the first promise that is broken.
pub fn check_supervised<X, T, F>(
    estimator: &F,
    x: &X,
    targets: &[T],
    apply: impl Fn(&F::Model, &X::Batch) -> Result<Dense>,
) where
    X: Select + ?Sized,
    F: Fit<X::Batch, [T], Model: ModelFile + Serialize + DeserializeOwned + Clone + Send + Sync>,
{
    check_estimator(estimator, x, targets, apply);

    let all = x.select_rows(&Vec::from_iter(0..x.row_count()));
    let all: &X::Batch = all.borrow();
    assert!(estimator.fit(x.select_rows(&[]).borrow(), &[]).is_err(), "no rows and no targets are refused");
    assert!(matches!(estimator.fit(all, &targets[1..]), Err(Error::Mismatch { .. })), "too few targets are refused");
    let mut weights = vec![1.0; targets.len()];
    weights[2] = -1.0;
    let weighted = |weights| estimator.fit_with(all, targets, &Context::new().with_weights(weights));
    assert!(matches!(weighted(&weights), Err(Error::Row { row: 2, .. })), "a negative weight is refused by row");
    assert!(matches!(weighted(&weights[3..]), Err(Error::Mismatch { .. })), "too few weights are refused");
}

/// Runs [`check_supervised`] on [`blobs`], with a target for each row, and holds the estimator to the rules for matrices.
///
/// # Panics
///
/// At the first promise that is broken.
pub fn check_matrix_supervised<T, F>(estimator: &F, targets: &[T], apply: impl Fn(&F::Model, &Dense) -> Result<Dense>)
where
    F: Fit<Dense, [T], Model: ModelFile + Serialize + DeserializeOwned + Clone + Send + Sync>,
{
    check_supervised(estimator, &blobs().0, targets, &apply);
    check_matrix_rules(|x| estimator.fit(x, targets), apply);
}

/// Holds a classifier of any input to the traits' promises, on rows `x` that it can learn `labels` from perfectly.
///
/// # Panics
///
/// At the first promise that is broken.
pub fn check_classifier<X, F>(estimator: &F, x: &X, labels: &[String])
where
    X: Select + ?Sized,
    F: Fit<X::Batch, [String]>,
    F::Model: Classify<X::Batch, Label = String> + ModelFile + Serialize + DeserializeOwned + Clone + Send + Sync,
    <F::Model as Predict<X::Batch>>::Answer: Into<Option<String>>,
{
    check_supervised(estimator, x, labels, |model, x| model.scores(x));

    let rows: Vec<usize> = (0..x.row_count()).collect();
    let all = x.select_rows(&rows);
    let all: &X::Batch = all.borrow();
    let model = estimator.fit(all, labels).expect("fits");
    let scores = model.scores(all).expect("scores");

    let mut sorted = labels.to_vec();
    sorted.sort();
    sorted.dedup();
    assert_eq!(model.classes()[..], sorted, "the classes are sorted");
    assert_eq!(scores.dim(), (rows.len(), sorted.len()), "one score column a class");
    assert_eq!(model.classes().decide(&scores), labels, "the top score is the true class");
    let answers = model.predict(all).expect("predicts").into_iter().map(Into::into);
    assert!(answers.eq(labels.iter().cloned().map(Some)), "answers follow the scores");

    let two: Vec<usize> = rows.iter().copied().filter(|&row| labels[row] <= sorted[1]).collect();
    let binary = estimator.fit(x.select_rows(&two).borrow(), &labels.select_rows(&two)).expect("fits two classes");
    assert_eq!(binary.scores(all).expect("scores").ncols(), 2, "two classes give two columns");
}

/// Runs [`check_classifier`] on [`blobs`], and holds the classifier to the rules for matrices.
///
/// # Panics
///
/// At the first promise that is broken.
pub fn check_matrix_classifier<F>(estimator: &F)
where
    F: Fit<Dense, [String]>,
    F::Model: Classify<Dense, Label = String, Answer = String>
        + ModelFile
        + Serialize
        + DeserializeOwned
        + Clone
        + Send
        + Sync,
{
    let (x, labels) = blobs();
    check_classifier(estimator, &x, &labels);
    check_matrix_rules(|x| estimator.fit(x, &labels), |model, x| model.scores(x));
}

/// Holds an unsupervised transformer of matrices to the traits' promises, on [`blobs`].
///
/// # Panics
///
/// At the first promise that is broken.
pub fn check_matrix_transformer<F>(estimator: &F)
where
    F: Fit<Dense>,
    F::Model: Transform<Dense, Output = Dense> + ModelFile + Serialize + DeserializeOwned + Clone + Send + Sync,
{
    let (x, _) = blobs();
    check_estimator(estimator, &x, &(), |model, x| model.transform(x));
    check_matrix_rules(|x| estimator.fit(x, &()), |model, x| model.transform(x));
}

fn check_matrix_rules<M>(fit: impl Fn(&Dense) -> Result<M>, apply: impl Fn(&M, &Dense) -> Result<Dense>) {
    let (x, _) = blobs();
    let model = fit(&x).expect("fits");
    let output = apply(&model, &x).expect("applies");
    assert_close(
        &apply(&model, &x.select_rows(&[7])).expect("applies"),
        &output.select_rows(&[7]),
        "a row stands alone",
    );

    let mut by_column = Array2::zeros(x.dim().f());
    by_column.assign(&x);
    let same = fit(&by_column).and_then(|model| apply(&model, &by_column)).expect("takes column order");
    assert_close(&same, &output, "memory order does not matter");

    let mut constant = x.clone();
    constant.column_mut(3).fill(14.62);
    let output = fit(&constant).and_then(|model| apply(&model, &x)).expect("takes a constant column");
    assert!(output.iter().all(|value| value.is_finite()), "a constant column gives no NaN");

    for value in [f64::NAN, f64::INFINITY, -1e300] {
        let mut bad = x.clone();
        bad[[5, 2]] = value;
        for error in [fit(&bad).err(), apply(&model, &bad).err()] {
            assert!(matches!(error, Some(Error::BadValue { row: 5, column: 2, .. })), "{value} is refused by place");
        }
    }
    let narrow = x.slice(s![.., ..3]).to_owned();
    assert!(matches!(apply(&model, &narrow), Err(Error::Mismatch { .. })), "another width is refused");
}

fn assert_close(a: &Dense, b: &Dense, promise: impl Debug) {
    let close = a.dim() == b.dim() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-5 * (1.0 + b.abs()));
    assert!(close, "{promise:?}: {a} differs from {b}");
}

/// Checks that `model` survives its file and that a cut or altered file is refused. Returns the loaded copy.
///
/// # Panics
///
/// If it does not survive, or such a file is not refused.
pub fn check_model_file<M: ModelFile + Serialize + DeserializeOwned>(model: &M) -> M {
    let mut bytes = model.to_bytes().expect("encodes");
    let loaded = M::from_bytes(&bytes).expect("decodes");
    assert!(loaded.to_bytes().expect("encodes") == bytes, "a loaded model saves as the same bytes");

    let fault = |bytes: &[u8]| match M::from_bytes(bytes) {
        Err(Error::ModelFile { fault, .. }) => Some(fault),
        _ => None,
    };
    let last = bytes.len() - 1;
    assert_eq!(fault(&bytes[..last]), Some(FileFault::Truncated));
    bytes[last] ^= 1;
    assert_eq!(fault(&bytes), Some(FileFault::Damaged));
    loaded
}
