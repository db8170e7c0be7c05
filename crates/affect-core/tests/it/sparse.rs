use affect_core::ndarray::array;
use affect_core::{Error, Rows, Select, SparseRows};

fn sample() -> SparseRows {
    SparseRows::from_parts(3, vec![0, 2, 2, 3], vec![0, 2, 1], vec![1.0, 2.0, 3.0]).unwrap()
}

#[test]
fn rows_can_be_selected_appended_and_made_dense() {
    let mut rows = sample().select_rows(&[2, 1]);
    rows.append(&sample().select_rows(&[0])).unwrap();
    assert_eq!(rows.as_matrix().to_dense().unwrap(), array![[0.0, 3.0, 0.0], [0.0, 0.0, 0.0], [1.0, 0.0, 2.0]]);
}

#[test]
fn a_refused_row_is_named_and_leaves_no_trace() {
    let mut rows = sample();
    assert_eq!(rows.push([(3, 1.0)]).unwrap_err().to_string(), "row 3: column 3 is outside a matrix of 3 columns");
    assert!(matches!(rows.push([(2, 1.0), (1, f32::NAN)]), Err(Error::BadValue { row: 3, column: 1, .. })));
    assert_eq!(rows, sample());
}

#[test]
fn malformed_parts_are_refused() {
    for (starts, columns) in [(vec![], [0, 1]), (vec![0, 1], [0, 1]), (vec![0, 3, 2], [0, 1]), (vec![0, 2], [1, 1])] {
        assert!(SparseRows::from_parts(2, starts, columns.into(), vec![1.0; 2]).is_err());
    }
}

#[test]
fn a_huge_dense_copy_is_refused() {
    let rows = SparseRows::from_parts(1 << 24, vec![0; 1_000], vec![], vec![]).unwrap();
    assert!(matches!(rows.as_matrix().to_dense(), Err(Error::TooMany { .. })));
}
