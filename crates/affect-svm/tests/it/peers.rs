//! Objectives beside those that LIBLINEAR's and LIBSVM's own programs print.

use std::process::Command;

use affect_svm::ndarray::Array2;
use affect_svm::prelude::*;
use affect_svm::{Hyperplanes, Kernel, KernelSvm, LinearSvm, LinearSvr, Loss, libsvm};

use crate::data::{noisy, sparse};

/// The size of each objective that `command` prints after `marker`.
fn objectives(command: &str, marker: &str, x: &Array2<f64>, targets: &[f64]) -> Vec<f64> {
    let folder = tempfile::tempdir().unwrap();
    libsvm::write(folder.path().join("data"), x, targets).unwrap();
    let (program, options) = command.split_once(' ').unwrap();
    let run = Command::new(program).args(options.split(' ')).args(["data", "model"]).current_dir(&folder).output();
    let output = String::from_utf8(run.expect("the peer is installed").stdout).unwrap();
    let number = |rest: &str| rest.split([',', '\n']).next().unwrap().parse::<f64>().unwrap().abs();
    output.split(marker).skip(1).map(number).collect()
}

#[track_caller]
fn assert_within_a_thousandth(ours: &[f64], theirs: &[f64]) {
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().zip(theirs).all(|(a, b)| (a / b - 1.0).abs() < 1e-3), "{ours:?} against {theirs:?}");
}

/// The primal objective of each problem, given the slack of a row in a problem from its decision value.
fn primal(
    planes: &Hyperplanes,
    x: &Array2<f64>,
    c: f64,
    loss: Loss,
    slack: impl Fn(usize, usize, f64) -> f64,
) -> Vec<f64> {
    let (values, power) = (planes.decision_values(x).unwrap(), if loss == Loss::Hinge { 1 } else { 2 });
    let objective = |problem: usize| {
        let norm = f64::from(planes.weights().row(problem).pow2().sum()) + planes.biases()[problem].powi(2);
        let losses = (0..x.nrows()).map(|row| slack(row, problem, values[[row, problem]]).max(0.0).powi(power));
        0.5 * norm + c * losses.sum::<f64>()
    };
    (0..values.ncols()).map(objective).collect()
}

#[test]
#[ignore = "needs Debian's liblinear-tools"]
fn linear_objectives_are_liblinears_at_the_default_tolerance() {
    for (rows, width, density) in [(2_000, 1_500, 0.004), (1_000, 8, 1.0), (200, 600, 0.5)] {
        let (x, labels) = noisy(rows, width, 3, density, 1);
        let numbers: Vec<f64> = labels.iter().map(|&label| label as f64).collect();
        for (loss, solver) in [(Loss::SquaredHinge, 1), (Loss::Hinge, 3)] {
            let command = format!("liblinear-train -s {solver} -c 0.5 -B 1 -e 0.001");
            let theirs = objectives(&command, "Objective value = ", &x, &numbers);
            let svm = LinearSvm::new().c(0.5).loss(loss);
            for model in [svm.fit(&x, &labels).unwrap(), svm.fit(&sparse(&x), &labels).unwrap()] {
                let slack = |row: usize, class, value: f64| 1.0 - if labels[row] == class { value } else { -value };
                assert_within_a_thousandth(&primal(model.hyperplanes(), &x, 0.5, loss, slack), &theirs);
            }
        }
    }
}

#[test]
#[ignore = "needs Debian's liblinear-tools"]
fn regression_objectives_are_liblinears_at_the_default_tolerance() {
    let (x, labels) = noisy(1_000, 300, 5, 0.02, 1);
    let targets: Vec<f64> = (0..1_000).map(|row| labels[row] as f64 + x.row(row).sum()).collect();
    for (loss, solver) in [(Loss::SquaredHinge, 12), (Loss::Hinge, 13)] {
        let command = format!("liblinear-train -s {solver} -p 0.2 -e 0.00001");
        let model = LinearSvr::new().epsilon(0.2).loss(loss).bias(false).fit(&sparse(&x), &targets).unwrap();
        let ours = primal(model.hyperplanes(), &x, 1.0, loss, |row, _, value| (targets[row] - value).abs() - 0.2);
        assert_within_a_thousandth(&ours, &objectives(&command, "Objective value = ", &x, &targets));
    }
}

#[test]
#[ignore = "needs Debian's libsvm-tools"]
fn kernel_objectives_are_libsvms_at_the_default_tolerance() {
    let (x, labels) = noisy(1_500, 10, 2, 1.0, 1);
    let sides: Vec<f64> = labels.iter().map(|&label| [-1.0, 1.0][label]).collect();
    for (kernel, kind) in [(Kernel::Linear, 0), (Kernel::Polynomial { degree: 3, offset: 1.0 }, 1), (Kernel::Rbf, 2)] {
        let model = KernelSvm::new().kernel(kernel).gamma(0.2).c(2.0).fit(&x, &labels).unwrap();
        let values = model.decision_values(&x).unwrap();
        let norm = values[[0, 0]] / model.distances(&x).unwrap()[[0, 0]];
        let loss: f64 = values.iter().zip(&sides).map(|(value, side)| (1.0 - side * value).max(0.0)).sum();
        let theirs = objectives(&format!("svm-train -t {kind} -g 0.2 -r 1 -c 2"), "obj = ", &x, &sides);
        assert_within_a_thousandth(&[0.5 * norm * norm + 2.0 * loss], &theirs);
    }
}
