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

/// Holds a classifier of any input to the traits' promises, on rows `x` that it can learn `labels` from perfectly.
pub fn check_classifier<X, F>(estimator: &F, x: &X, labels: &[String])
where
    X: Select + ?Sized,
    F: Fit<X::Batch, [String]>,
    F::Model: Classify<X::Batch, Label = String> + ModelFile + Serialize + DeserializeOwned + Clone + Send + Sync,
    <F::Model as Predict<X::Batch>>::Answer: Into<Option<String>>,
{
    let rows: Vec<usize> = (0..x.row_count()).collect();
    let (all, none) = (x.select_rows(&rows), x.select_rows(&[]));
    let (all, none): (&X::Batch, &X::Batch) = (all.borrow(), none.borrow());
    let model = estimator.fit(all, labels).expect("fits");
    let scores = model.scores(all).expect("scores");

    let mut sorted = labels.to_vec();
    sorted.sort();
    sorted.dedup();
    assert_eq!(model.classes()[..], sorted, "the classes are sorted");
    assert_eq!(scores.dim(), (rows.len(), sorted.len()), "one score column a class");
    assert!(scores.iter().all(|score| score.is_finite()), "scores are finite");
    assert_eq!(model.classes().decide(&scores), labels, "the top score is the true class");
    let answers = model.predict(all).expect("predicts").into_iter().map(Into::into);
    assert!(answers.eq(labels.iter().cloned().map(Some)), "answers follow the scores");
    assert_eq!(model.scores(none).expect("scores no rows").dim(), (0, sorted.len()));

    assert_eq!(
        estimator.fit(all, labels).and_then(|again| again.scores(all)).expect("refits"),
        scores,
        "a fit repeats"
    );
    assert_eq!(check_model_file(&model).scores(all).expect("scores"), scores, "a loaded model scores the same");

    let two: Vec<usize> = rows.iter().copied().filter(|&row| labels[row] <= sorted[1]).collect();
    let binary = estimator.fit(x.select_rows(&two).borrow(), &labels.select_rows(&two)).expect("fits two classes");
    assert_eq!(binary.scores(all).expect("scores").ncols(), 2, "two classes give two columns");

    assert!(estimator.fit(none, &[]).is_err(), "no rows are refused");
    assert!(matches!(estimator.fit(all, &labels[1..]), Err(Error::Mismatch { .. })), "too few labels are refused");
    let mut weights = vec![1.0; rows.len()];
    weights[2] = -1.0;
    let weighted = |weights| estimator.fit_with(all, labels, &Context::new().with_weights(weights));
    assert!(matches!(weighted(&weights), Err(Error::Row { row: 2, .. })), "a negative weight is refused by row");
    assert!(matches!(weighted(&weights[3..]), Err(Error::Mismatch { .. })), "too few weights are refused");
}

/// Runs [`check_classifier`] on [`blobs`], and holds the classifier to the rules for matrices.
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
pub fn check_matrix_transformer<F>(estimator: &F)
where
    F: Fit<Dense>,
    F::Model: Transform<Dense, Output = Dense> + ModelFile + Serialize + DeserializeOwned + Clone + Send + Sync,
{
    let (x, _) = blobs();
    let features = |model: &F::Model| model.transform(&x).expect("transforms");
    let model = estimator.fit(&x, &()).expect("fits");
    assert_eq!(features(&estimator.fit(&x, &()).expect("refits")), features(&model), "a fit repeats");
    assert_eq!(features(&check_model_file(&model)), features(&model), "a loaded model transforms the same");
    assert!(estimator.fit(&x.select_rows(&[]), &()).is_err(), "no rows are refused");
    check_matrix_rules(|x| estimator.fit(x, &()), |model, x| model.transform(x));
}

fn check_matrix_rules<M>(fit: impl Fn(&Dense) -> Result<M>, apply: impl Fn(&M, &Dense) -> Result<Dense>) {
    let (x, _) = blobs();
    let model = fit(&x).expect("fits");
    let output = apply(&model, &x).expect("applies");
    assert_eq!(output.nrows(), x.nrows());
    assert_eq!(apply(&model, &x.select_rows(&[])).expect("applies to no rows").nrows(), 0);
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
