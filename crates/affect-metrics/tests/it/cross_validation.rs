use std::ops::ControlFlow;

use affect_core::testing::{blobs, check_matrix_classifier, fixture};
use affect_metrics::prelude::*;
use affect_metrics::{Context, Error, Folds, GridSearch, Groups, KFold, Result, cross_validate, cross_validate_with};
use affect_svm::LinearSvm;

/// Answers every row with what its fit was given, and refuses the row 13.
struct Spy;

#[derive(Clone, Debug, PartialEq)]
struct Seen {
    rows: Vec<u8>,
    weights: Option<Vec<f64>>,
    groups: Option<usize>,
}

impl Fit<[u8], [u8]> for Spy {
    type Model = Seen;

    fn fit_with(&self, x: &[u8], _: &[u8], context: &Context<'_>) -> Result<Seen> {
        if let Some(row) = x.iter().position(|&value| value == 13) {
            return Err(Error::row(row, "unlucky"));
        }
        let (weights, groups) = (context.weights(x.len())?, context.groups(x.len())?);
        Ok(Seen { rows: x.to_vec(), weights: weights.map(Vec::from), groups: groups.map(Groups::count) })
    }
}

impl Predict<[u8]> for Seen {
    type Answer = Seen;

    fn predict(&self, x: &[u8]) -> Result<Vec<Seen>> {
        Ok(vec![self.clone(); x.len()])
    }
}

#[test]
fn each_fit_sees_only_its_own_rows_weights_and_groups() {
    let (x, groups) = ([1, 2, 3, 4], Groups::new(&["b", "a", "c", "a"]));
    let context = Context::new().with_weights(&[0.1, 0.2, 0.3, 0.4]).with_groups(&groups);
    let answers = cross_validate_with(&Spy, &x, &x, &Folds::given(&[[1, 0, 1, 0]]).unwrap(), &context).unwrap();
    let even = Seen { rows: vec![2, 4], weights: Some(vec![0.2, 0.4]), groups: Some(1) };
    let odd = Seen { rows: vec![1, 3], weights: Some(vec![0.1, 0.3]), groups: Some(2) };
    assert_eq!(answers, [[even.clone(), odd.clone(), even, odd]]);
}

#[test]
fn an_error_names_the_row_of_the_whole_input() {
    let x = [1, 2, 3, 13];
    let error = cross_validate(&Spy, &x, &x, &Folds::leave_one_out(4).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "row 3: unlucky");
}

#[test]
fn the_callback_cancels() {
    let context = Context::new()
        .with_progress(&|at| if at.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
    let result = cross_validate_with(&Spy, &[1; 9], &[1; 9], &Folds::leave_one_out(9).unwrap(), &context);
    assert!(matches!(result, Err(Error::Cancelled)));
}

#[test]
fn answers_do_not_depend_on_the_thread_count() {
    let (x, mut labels) = blobs();
    labels[..30].reverse();
    let folds = KFold::new(5).repeats(3).stratified(&labels).unwrap();
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| cross_validate(&LinearSvm::new(), &x, &labels, &folds).unwrap())
    };
    assert_eq!(run(1), run(4));
}

fn search() -> GridSearch<LinearSvm> {
    GridSearch::new([0.1, 1.0].map(|c| LinearSvm::new().c(c)))
}

#[test]
fn a_grid_search_conforms() {
    check_matrix_classifier(&search());
}

#[test]
fn a_grid_search_passes_over_a_candidate_that_cannot_learn() {
    // With a vanishing C the weights follow the sum of the rows, and so the large class takes every row.
    let x = affect_metrics::ndarray::Array2::from_shape_fn((40, 1), |(row, _)| if row < 30 { 1.0 } else { 2.0 });
    let labels: Vec<bool> = (0..40).map(|row| row < 30).collect();
    let model = GridSearch::new([1e-6, 100.0].map(|c| LinearSvm::new().c(c))).fit(&x, &labels).unwrap();
    assert_eq!(model.chosen(), 1);
    approx::assert_abs_diff_eq!(model.candidate_scores(), &[3.0 / 7.0, 1.0][..], epsilon = 1e-12);
}

#[test]
fn a_saved_grid_search_still_predicts() {
    let (x, labels) = blobs();
    let model = fixture("tests/fixtures/grid-search-v1.affect", || search().fit(&x, &labels).unwrap());
    assert_eq!(model.predict(&x).unwrap(), labels);
}
