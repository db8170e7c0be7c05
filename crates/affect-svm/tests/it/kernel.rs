use affect_svm::ndarray::{Array2, Axis, array, concatenate, s};
use affect_svm::prelude::*;
use affect_svm::{ClassWeights, Context, InstructionSet, Kernel, KernelSvm, Multiclass};

use crate::data::{assert_near, noisy, overlapping, probe, sparse};

#[test]
fn one_vs_one_scores_are_those_of_scikit_learn() {
    let ((x, labels), svm) = (overlapping(), || KernelSvm::new().tolerance(1e-6).multiclass(Multiclass::OneVsOne));
    for (svm, expected) in [
        (svm(), [2.23181, -0.21693, 0.90148]),
        (svm().gamma(0.7), [2.21895, -0.2075, 0.93015]),
        (svm().gamma(0.7).class_weights(ClassWeights::Balanced), [1.14952, -0.22096, 2.17851]),
        (svm().kernel(Kernel::Linear), [2.25191, -0.2492, 0.96111]),
        (svm().kernel(Kernel::Polynomial { degree: 3, offset: 1.0 }).gamma(0.2), [2.22943, -0.23607, 1.05986]),
    ] {
        assert_near(&svm.fit(&x, &labels).unwrap().scores(&probe()).unwrap(), &expected, 1e-4);
    }
}

/// scikit-learn's decision values for the three pairs are -1.03062, -0.8835 and 0.6184.
#[test]
fn a_one_vs_one_margin_is_the_worst_defeat() {
    let (x, labels) = overlapping();
    let model = KernelSvm::new().gamma(0.7).multiclass(Multiclass::OneVsOne).fit(&x, &labels).unwrap();
    assert_near(&model.margins(&probe()).unwrap(), &[0.0, -1.03062, -0.8835], 2e-3);
}

#[test]
fn one_vs_rest_scores_are_those_of_scikit_learn() {
    let (x, labels) = overlapping();
    let model = KernelSvm::new().gamma(0.7).fit(&x, &labels).unwrap();
    assert_near(&model.scores(&probe()).unwrap(), &[0.59826, -1.01689, -0.87528], 2e-3);
}

#[test]
fn the_default_gamma_is_one_over_the_summed_variances() {
    let mut x = Array2::zeros((2, 40));
    (x[[0, 0]], x[[1, 1]]) = (2.0, 4.0);
    let gammas = [KernelSvm::new().fit(&x, &[0, 1]), KernelSvm::new().fit(&sparse(&x), &[0, 1])];
    assert_near(&gammas.map(|model| model.unwrap().gamma()), &[1.0 / (1.0 + 4.0); 2], 1e-12);
}

#[test]
fn by_default_the_units_and_origin_of_the_data_do_not_matter() {
    let (x, labels) = overlapping();
    let scores = |x: Array2<f64>| KernelSvm::new().fit(&x, &labels).unwrap().scores(&x).unwrap();
    for moved in [&x * 1e-9, &x * 1e12, &x + 1e9] {
        assert_near(&scores(moved), &scores(x.clone()), 5e-3);
    }
}

#[test]
fn the_size_of_the_cache_changes_no_bit() {
    for (width, density, multiclass) in
        [(6, 1.0, Multiclass::OneVsRest), (120, 1.0, Multiclass::OneVsOne), (120, 0.05, Multiclass::OneVsRest)]
    {
        let (x, labels) = noisy(500, width, 3, density, 3);
        let fit = |bytes| KernelSvm::new().multiclass(multiclass).cache_bytes(bytes).fit(&sparse(&x), &labels).unwrap();
        assert!(fit(0) == fit(1 << 30) && fit(100_000) == fit(1 << 30) && fit(400_000) == fit(1 << 30));
    }
}

/// Columns of zeros change no distance, but wide rows take theirs from dot products where that loses nothing.
#[test]
fn wide_rows_score_as_their_narrow_twins() {
    let (mut narrow, labels) = noisy(300, 8, 3, 1.0, 8);
    for offset in [0.0, 300.0] {
        narrow.slice_mut(s![..150, 0]).mapv_inplace(|value| value + offset);
        let wide = concatenate![Axis(1), narrow.view(), Array2::zeros((300, 100))];
        let svm = KernelSvm::new().gamma(0.05).tolerance(1e-5);
        let expected = svm.fit(&narrow, &labels).unwrap().scores(&narrow).unwrap();
        for instruction_set in InstructionSet::ALL {
            let model = svm.clone().instruction_set(instruction_set).fit(&wide, &labels).unwrap();
            assert_near(&model.scores(&wide).unwrap(), &expected, 2e-4);
        }
    }
}

#[test]
fn a_class_of_weight_zero_is_never_predicted() {
    let (x, labels) = overlapping();
    let weights: Vec<f64> = labels.iter().map(|&label| f64::from(label != 1)).collect();
    for multiclass in [Multiclass::OneVsRest, Multiclass::OneVsOne] {
        let svm = KernelSvm::new().multiclass(multiclass).class_weights(ClassWeights::Balanced);
        let model = svm.fit_with(&x, &labels, &Context::new().with_weights(&weights)).unwrap();
        assert!(model.converged() && !model.predict(&x).unwrap().contains(&1));
    }
}

#[test]
fn identical_rows_give_the_larger_class() {
    for kernel in [Kernel::Rbf, Kernel::Linear] {
        let model = KernelSvm::new().kernel(kernel).fit(&Array2::from_elem((3, 1), 14.62), &[0, 1, 1]).unwrap();
        assert_eq!(model.predict(&array![[14.62], [20.0]]).unwrap(), [1, 1]);
    }
}
