//! Table 1 of the paper, in per cent.

use affect_examples::Table;

pub const CLUSTER_COUNTS: [u8; 9] = [3, 5, 7, 9, 11, 13, 15, 17, 19];

/// EP, then CP at each of the cluster counts. The paper's text gives two of the figures to more places.
pub const ACCURACY: [f64; 10] = [68.37, 57.0, 62.0, 66.0, 66.0, 69.0, 69.0, 69.25, 69.0, 69.0];

const F_MEASURES: [(&str, [u8; 10]); 4] = [
    ("angry", [73, 51, 60, 64, 64, 68, 68, 69, 68, 69]),
    ("happy", [77, 74, 76, 76, 76, 77, 77, 77, 77, 77]),
    ("neutral", [45, 34, 40, 49, 49, 53, 54, 54, 53, 53]),
    ("sad", [69, 52, 60, 67, 67, 70, 70, 70, 70, 70]),
];

pub fn table() -> Table {
    let header = ["", "EP"].map(String::from).into_iter().chain(CLUSTER_COUNTS.map(|count| format!("CP{count}")));
    let mut table = Table::new("Table 1 as published (IEMOCAP, audio and face; %)", header);
    for (emotion, scores) in F_MEASURES {
        table.row(format!("F {emotion}"), scores);
    }
    table.row("accuracy", ACCURACY);
    table
}
