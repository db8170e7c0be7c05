use affect_ahc_glr::limits::MAX_LEAVES;
use affect_ahc_glr::ndarray::{Array2, array};
use affect_ahc_glr::{Agglomerative, Cluster, Error, Groups, Stop, Ward};

#[test]
fn a_bad_parameter_is_named() {
    let (new, x) = (Agglomerative::new, array![[0.0], [1.0], [5.0]]);
    let cases = [
        ("ridge", new().ridge(0.0)),
        ("ridge", new().ridge(f64::NAN)),
        ("prior", new().prior(-1.0)),
        ("count", new().stop(Stop::Count(0))),
        ("count", new().stop(Stop::Count(4))),
        ("stop", new().stop(Stop::Cost(f64::NAN))),
        ("stop", new().stop(Stop::Bic(-1.0))),
        ("stop", new().linkage(Ward)),
    ];
    for (expected, clustering) in cases {
        assert!(matches!(clustering.fit(&x), Err(Error::Parameter { name, .. }) if name == expected), "{clustering:?}");
    }
}

#[test]
fn a_cut_out_of_range_states_the_range() {
    let dendrogram = Agglomerative::new().dendrogram(&array![[0.0], [1.0]]).unwrap();
    let message = dendrogram.cut(3).unwrap_err().to_string();
    assert_eq!(message, "`count` must be between 1 and the number of leaves, 2, but is 3");
}

#[test]
fn a_ridge_that_rounding_would_swallow_is_refused() {
    let x = array![[0.0, 0.0], [1.0, 2e12]];
    let message = Agglomerative::new().ridge(0.1).dendrogram(&x).unwrap_err().to_string();
    assert!(message.contains("above 1.0e8") && message.contains("row 0, column 1"), "{message}");
}

#[test]
fn groups_must_cover_the_rows() {
    let result = Agglomerative::new().start_from(Groups::new(&[0, 1])).dendrogram(&array![[0.0], [1.0], [2.0]]);
    assert!(matches!(result, Err(Error::Mismatch { expected: 3, found: 2, .. })));
}

#[test]
fn too_many_leaves_are_refused() {
    let result = Agglomerative::new().dendrogram(&Array2::zeros((MAX_LEAVES + 1, 1)));
    assert!(matches!(result, Err(Error::TooMany { limit: MAX_LEAVES, .. })));
}

#[test]
fn a_linkage_that_gives_nan_is_an_error() {
    let result = Agglomerative::new().linkage(|_: &Cluster, _: &Cluster| f64::NAN).dendrogram(&array![[0.0], [1.0]]);
    assert_eq!(result.unwrap_err().to_string(), "the linkage gave the cost NaN for clusters 0 and 1");
}
