//! A reference run in Python on EmoDB, with speaker 03 held out.

use affect_ahc_glr::ndarray::Array2;
use affect_ahc_glr::{Agglomerative, Groups, InstructionSet};
use affect_core::scale_within_groups;
use affect_core::testing::data_path;

fn table(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(data_path(&format!("oracle/speech/{name}"))).unwrap();
    text.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn training_points() -> Array2<f64> {
    let (features, chosen) = (table("features_emodb.csv"), table("fold03/pfa_features.txt").concat());
    let columns: Vec<usize> =
        chosen.iter().map(|name| features[0].iter().position(|head| head == name).unwrap()).collect();
    let rows: Vec<_> = features[1..].iter().filter(|row| row[1] != "03").collect();
    let x =
        Array2::from_shape_fn((rows.len(), columns.len()), |(row, column)| rows[row][columns[column]].parse().unwrap());
    scale_within_groups(&x, &Groups::new(&Vec::from_iter(rows.iter().map(|row| &row[1])))).unwrap()
}

#[test]
#[ignore = "needs the oracles in AFFECT_DATA"]
fn every_merge_and_the_cut_at_15_are_the_references() {
    let (x, expected) = (training_points(), table("fold03/ahc_merges.csv"));
    let clusters: Vec<usize> = table("fold03/clusters15.csv")[1..].iter().map(|row| row[1].parse().unwrap()).collect();
    for set in InstructionSet::ALL {
        let dendrogram = Agglomerative::new().ridge(0.1).instruction_set(set).dendrogram(&x).unwrap();
        assert_eq!(dendrogram.merges().len(), expected.len() - 1);
        // The reference names a cluster by its first row.
        let mut names = Vec::from_iter(0..x.nrows());
        for (merge, row) in dendrogram.merges().iter().zip(&expected[1..]) {
            let (a, b) = (names[merge.left], names[merge.right]);
            assert_eq!([a.min(b), a.max(b)].map(|name| name.to_string()), row[..2]);
            approx::assert_relative_eq!(merge.cost, row[2].parse().unwrap(), max_relative = 1e-5);
            names.push(a.min(b));
        }
        assert_eq!(dendrogram.cut(15).unwrap(), clusters);
    }
}
