use std::fmt::Debug;

use affect_svm::limits::{MAX_COLUMNS, MAX_KERNEL_ROWS};
use affect_svm::ndarray::{Array2, array};
use affect_svm::prelude::*;
use affect_svm::{
    Calibrated, ClassWeights, Context, Kernel, KernelSvm, LinearSvm, LinearSvr, Loss, MultiLabelSvm, Result,
    SoftmaxCalibrator, SparseRows,
};

use crate::data::overlapping;

#[track_caller]
fn assert_refused(result: Result<impl Debug>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_bad_parameter_is_named() {
    let (x, labels) = overlapping();
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_refused(LinearSvm::new().c(bad).fit(&x, &labels), "`c`");
        assert_refused(LinearSvm::new().tolerance(bad).fit(&x, &labels), "`tolerance`");
        assert_refused(KernelSvm::new().c(bad).fit(&x, &labels), "`c`");
        assert_refused(KernelSvm::new().gamma(bad).fit(&x, &labels), "`gamma`");
        assert_refused(KernelSvm::new().tolerance(bad).fit(&x, &labels), "`tolerance`");
        let weights = ClassWeights::Custom(vec![1.0, bad, 1.0]);
        assert_refused(LinearSvm::new().class_weights(weights).fit(&x, &labels), "`class_weights`");
    }
    let polynomial = |degree, offset| KernelSvm::new().kernel(Kernel::Polynomial { degree, offset }).fit(&x, &labels);
    assert_refused(LinearSvm::new().max_passes(0).fit(&x, &labels), "`max_passes`");
    assert_refused(polynomial(0, 1.0), "`degree`");
    assert_refused(polynomial(2, -1.0), "`offset`");
    assert_refused(LinearSvr::new().epsilon(-1.0).fit(&x, &[0.0; 48]), "`epsilon`");
    assert_refused(Calibrated::new(LinearSvm::new()).folds(1).fit(&x, &labels), "`folds`");
    let two = ClassWeights::Custom(vec![1.0; 2]);
    assert_refused(KernelSvm::new().class_weights(two).fit(&x, &labels), "expected 3 class weights, found 2");
}

#[test]
fn bad_targets_are_refused_by_row() {
    let x = array![[0.0, 1.0], [1.0, 0.0]];
    assert_refused(LinearSvr::new().fit(&x, &[1.0, f64::NAN]), "row 1: the target NaN");
    assert_refused(MultiLabelSvm::default().fit(&x, &[vec![true], vec![]]), "row 1: expected 1 labels");
    assert_refused(SoftmaxCalibrator::new().fit(&x, &[0, 2]), "row 1: class 2");
}

#[test]
fn one_class_is_too_few_even_if_weights_make_it_so() {
    let x = array![[0.0], [1.0]];
    assert_refused(LinearSvm::new().fit(&x, &[3, 3]), "too few classes");
    assert_refused(
        KernelSvm::new().fit_with(&x, &[3, 4], &Context::new().with_weights(&[1.0, 0.0])),
        "too few classes",
    );
}

#[test]
fn sizes_past_the_limits_are_refused_before_any_work() {
    let wide = SparseRows::from_parts(MAX_COLUMNS, vec![0; 4], Vec::new(), Vec::new()).unwrap();
    assert_refused(LinearSvm::new().fit(&wide, &[0, 1, 2]), "too many weights");
    let labels: Vec<bool> = (0..=MAX_KERNEL_ROWS).map(|row| row % 2 == 0).collect();
    assert_refused(KernelSvm::new().fit(&Array2::zeros((labels.len(), 1)), &labels), "too many rows");
}

#[test]
fn a_kernel_that_overflows_is_refused_by_row() {
    let svm = KernelSvm::new().kernel(Kernel::Polynomial { degree: 9, offset: 0.0 }).gamma(1.0);
    let far = array![[1.0], [1e9]];
    assert_refused(svm.fit(&far, &[0, 1]), "row 1");
    assert_refused(svm.fit(&array![[-1.0], [1.0]], &[0, 1]).unwrap().scores(&far), "row 1");
}

#[test]
fn extreme_but_allowed_numbers_give_finite_scores() {
    let (x, labels) = overlapping();
    for (scale, c) in [(1e14, 1e15), (1e14, 1e-15), (1e-30, 1e15), (1e-30, 1e-15), (1.0, 1e15)] {
        let x = &x * scale;
        for loss in [Loss::SquaredHinge, Loss::Hinge] {
            let model = LinearSvm::new().c(c).loss(loss).bias(false).fit(&x, &labels).unwrap();
            assert!(model.scores(&x).unwrap().iter().all(|score| score.is_finite()));
        }
    }
}
