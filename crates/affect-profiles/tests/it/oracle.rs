//! EmoDB with speaker 03 held out, against scikit-learn's profiles and naive Bayes.

use affect_core::testing::data_path;
use affect_core::{Select, scale_within_groups};
use affect_metrics::{Folds, cross_validate};
use affect_profiles::ndarray::{Array2, Axis};
use affect_profiles::prelude::*;
use affect_profiles::{Agglomerative, ClusterProfiles, Groups, NaiveBayes};

/// The header and the rows of an oracle file.
fn read(name: &str) -> (Vec<String>, Vec<Vec<String>>) {
    let text = std::fs::read_to_string(data_path(&format!("oracle/speech/{name}"))).unwrap();
    let mut rows = text.lines().map(|line| line.split(',').map(String::from).collect());
    (rows.next().unwrap(), rows.collect())
}

fn numbers(rows: &[Vec<String>], columns: std::ops::Range<usize>) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), columns.len()), |(row, column)| {
        rows[row][columns.start + column].parse().unwrap()
    })
}

fn column(rows: &[Vec<String>], column: usize) -> Vec<&str> {
    rows.iter().map(|row| row[column].as_str()).collect()
}

#[test]
#[ignore = "needs the oracles in AFFECT_DATA"]
fn cluster_profiles_match_scikit_learn() {
    let (header, rows) = read("features_emodb.csv");
    let (ids, speakers) = (column(&rows, 0), column(&rows, 1));
    let names = std::fs::read_to_string(data_path("oracle/speech/fold03/pfa_features.txt")).unwrap();
    let selected: Vec<usize> =
        names.lines().map(|name| header[3..].iter().position(|other| other == name).unwrap()).collect();
    let x = scale_within_groups(&numbers(&rows, 3..123).select(Axis(1), &selected), &Groups::new(&speakers)).unwrap();
    let others = Vec::from_iter((0..ids.len()).filter(|&row| speakers[row] != "03"));
    let model =
        ClusterProfiles::new().clustering(Agglomerative::new().ridge(0.1)).fit(&x.select_rows(&others)).unwrap();

    let (_, oracle) = read("fold03/profiles15.csv");
    let own: Vec<usize> =
        column(&oracle, 0).iter().map(|id| ids.iter().position(|other| other == id).unwrap()).collect();
    let errors = model.transform(&x.select_rows(&own)).unwrap() - numbers(&oracle, 1..16);
    assert!(errors.iter().all(|error| error.abs() < 0.01), "{errors}");
}

#[test]
#[ignore = "needs the oracles in AFFECT_DATA"]
fn leave_one_out_naive_bayes_matches_the_reference_with_both_variances() {
    let (_, oracle) = read("fold03/profiles15.csv");
    let (profiles, labels) = (numbers(&oracle, 1..16), column(&oracle, 16));
    let folds = Folds::leave_one_out(labels.len()).unwrap();
    for (shrinkage, expected) in [(0.0, 17), (4.0, 18)] {
        let answers = cross_validate(&NaiveBayes::new().shrinkage(shrinkage), &profiles, &labels, &folds).unwrap();
        assert_eq!(answers[0], column(&oracle, expected));
    }
}
