//! Agreement with a plain search in NumPy, on features of EmoDB (Burkhardt et al., 2005) with speaker 03 held out.
//!
//! `benches/oracles` makes the files. Those in `tests/oracle` are of five of the ten speakers.

use std::fs;
use std::path::Path;

use affect_ahc_glr::ndarray::Array2;
use affect_ahc_glr::{Agglomerative, Groups, InstructionSet};
use affect_core::scale_within_groups;
use affect_core::testing::{data_path, oracle_table};

fn training_points(oracle: &Path) -> Array2<f64> {
    let (header, mut rows) = oracle_table(oracle.join("features_emodb.csv"));
    rows.retain(|row| row[1] != "03");
    let chosen = fs::read_to_string(oracle.join("fold03/pfa_features.txt")).unwrap();
    let columns = Vec::from_iter(chosen.lines().map(|name| header.iter().position(|head| head == name).unwrap()));
    let x =
        Array2::from_shape_fn((rows.len(), columns.len()), |(row, column)| rows[row][columns[column]].parse().unwrap());
    scale_within_groups(&x, &Groups::new(&Vec::from_iter(rows.iter().map(|row| &row[1])))).unwrap()
}

fn check_merges_and_cut(oracle: &Path) {
    let x = training_points(oracle);
    let (_, merges) = oracle_table(oracle.join("fold03/ahc_merges.csv"));
    let (_, clusters) = oracle_table(oracle.join("fold03/clusters15.csv"));
    let clusters: Vec<usize> = clusters.iter().map(|row| row[1].parse().unwrap()).collect();
    for set in InstructionSet::ALL {
        let dendrogram = Agglomerative::new().ridge(0.1).instruction_set(set).dendrogram(&x).unwrap();
        assert_eq!(dendrogram.merges().len(), merges.len());
        // The reference names a cluster by its first row.
        let mut names = Vec::from_iter(0..x.nrows());
        for (merge, row) in dendrogram.merges().iter().zip(&merges) {
            let mut pair = [names[merge.left], names[merge.right]];
            pair.sort_unstable();
            assert_eq!(pair.map(|name| name.to_string()), row[..2]);
            approx::assert_relative_eq!(merge.cost, row[2].parse().unwrap(), max_relative = 1e-5);
            names.push(pair[0]);
        }
        assert_eq!(dendrogram.cut(15).unwrap(), clusters);
    }
}

#[test]
fn every_merge_and_the_cut_at_15_are_the_references() {
    check_merges_and_cut(Path::new("tests/oracle"));
}

#[test]
#[ignore = "needs the oracles in AFFECT_DATA"]
fn on_all_of_emodb_every_merge_and_the_cut_at_15_are_the_references() {
    check_merges_and_cut(&data_path("oracle/speech"));
}
