//! Agreement with scikit-learn, on features of EmoDB (Burkhardt et al., 2005) with speaker 03 held out.
//!
//! `benches/oracles` makes the files. Those in `tests/oracle` are of five of the ten speakers.

use std::path::Path;

use affect_core::testing::{data_path, oracle_table};
use affect_core::{Select, scale_within_groups};
use affect_metrics::{Folds, cross_validate};
use affect_profiles::ndarray::{Array2, Axis};
use affect_profiles::prelude::*;
use affect_profiles::{Agglomerative, ClusterProfiles, Groups, NaiveBayes};

fn numbers(rows: &[Vec<String>], columns: std::ops::Range<usize>) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), columns.len()), |(row, column)| {
        rows[row][columns.start + column].parse().unwrap()
    })
}

fn column(rows: &[Vec<String>], column: usize) -> Vec<&str> {
    rows.iter().map(|row| row[column].as_str()).collect()
}

fn check_cluster_profiles(folder: &Path) {
    let (header, rows) = oracle_table(folder.join("features_emodb.csv"));
    let ids = column(&rows, 0);
    let speakers = column(&rows, 1);
    let names = std::fs::read_to_string(folder.join("fold03/pfa_features.txt")).unwrap();
    let selected: Vec<usize> =
        names.lines().map(|name| header[3..].iter().position(|other| other == name).unwrap()).collect();
    let x = numbers(&rows, 3..header.len()).select(Axis(1), &selected);
    let x = scale_within_groups(&x, &Groups::new(&speakers)).unwrap();
    let others = Vec::from_iter((0..ids.len()).filter(|&row| speakers[row] != "03"));
    let model =
        ClusterProfiles::new().clustering(Agglomerative::new().ridge(0.1)).fit(&x.select_rows(&others)).unwrap();

    let (_, oracle) = oracle_table(folder.join("fold03/profiles15.csv"));
    let own: Vec<usize> =
        column(&oracle, 0).iter().map(|id| ids.iter().position(|other| other == id).unwrap()).collect();
    let errors = model.transform(&x.select_rows(&own)).unwrap() - numbers(&oracle, 1..16);
    assert!(errors.iter().all(|error| error.abs() < 0.01), "{errors}");
}

fn check_naive_bayes(folder: &Path) {
    let (_, oracle) = oracle_table(folder.join("fold03/profiles15.csv"));
    let profiles = numbers(&oracle, 1..16);
    let labels = column(&oracle, 16);
    let folds = Folds::leave_one_out(labels.len()).unwrap();
    for (shrinkage, expected) in [(0.0, 17), (4.0, 18)] {
        let answers = cross_validate(&NaiveBayes::new().shrinkage(shrinkage), &profiles, &labels, &folds).unwrap();
        assert_eq!(answers[0], column(&oracle, expected));
    }
}

#[test]
fn cluster_profiles_match_scikit_learn() {
    check_cluster_profiles(Path::new("tests/oracle"));
}

#[test]
fn leave_one_out_naive_bayes_matches_scikit_learn_with_both_variances() {
    check_naive_bayes(Path::new("tests/oracle"));
}

#[test]
#[ignore = "needs the oracles in AFFECT_DATA"]
fn on_all_of_emodb_cluster_profiles_match_scikit_learn() {
    check_cluster_profiles(&data_path("oracle/speech"));
}

#[test]
#[ignore = "needs the oracles in AFFECT_DATA"]
fn on_all_of_emodb_leave_one_out_naive_bayes_matches_scikit_learn_with_both_variances() {
    check_naive_bayes(&data_path("oracle/speech"));
}
