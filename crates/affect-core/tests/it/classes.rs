use affect_core::limits::MAX_CLASSES;
use affect_core::{Classes, Error};

#[test]
fn a_tie_goes_to_the_larger_class_then_to_the_first() {
    let (classes, _) = Classes::encode(&["a", "b", "b", "c", "c"]).unwrap();
    assert_eq!(classes.best(&[1.0, 1.0, 1.0]), 1);
    assert_eq!(classes.best(&[1.0, 0.0, 1.0]), 2);
    assert_eq!(classes.best(&[1.1, 1.0, 1.0]), 0);
    assert_eq!(classes.priors(), [0.2, 0.4, 0.4]);
}

#[test]
fn too_many_classes_are_refused() {
    assert!(Classes::encode(&Vec::from_iter(0..MAX_CLASSES)).is_ok());
    assert!(matches!(Classes::encode(&Vec::from_iter(0..=MAX_CLASSES)), Err(Error::TooMany { .. })));
}
