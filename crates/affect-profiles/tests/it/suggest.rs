use affect_core::{Classes, DecisionRule, NoAnswer, Select};
use affect_profiles::ndarray::{Array2, array};
use affect_profiles::{Context, MAX_SUGGESTIONS, typical_rows, unsure_rows};

/// The suggestions among rows with these `features` and probabilities of the first of two classes.
fn unsure(probabilities: &[Option<f64>], features: &Array2<f64>, count: usize) -> Vec<usize> {
    let rule = DecisionRule::new(Classes::encode(&['a', 'b']).unwrap().0, vec![0.5; 2], 0.5).unwrap();
    let predict = |p: &Option<f64>| p.map_or(rule.abstain(NoAnswer::NoSpeech), |p| rule.decide(vec![p, 1.0 - p]));
    let predictions = Vec::from_iter(probabilities.iter().map(predict));
    unsure_rows(&predictions, rule.priors(), count, |rows| Ok(features.select_rows(rows))).unwrap()
}

#[test]
fn close_calls_come_first_and_a_row_without_an_answer_never() {
    let probabilities = [Some(0.99), None, Some(0.55), Some(0.8)];
    assert_eq!(unsure(&probabilities, &Array2::eye(4), 9), [2, 3, 0]);
    assert!(unsure(&probabilities, &Array2::eye(4), 0).is_empty());
    assert!(unsure(&[None], &Array2::eye(1), 3).is_empty());
}

#[test]
fn a_near_copy_of_a_suggestion_waits() {
    let features = array![[1.0, 0.0], [1.0, 0.01], [0.0, 1.0], [0.01, 1.0]];
    assert_eq!(unsure(&[0.5, 0.52, 0.7, 0.9].map(Some), &features, 2), [0, 2]);
}

#[test]
fn a_small_cluster_gets_its_row() {
    let profiles = Array2::from_shape_fn((103, 1), |(row, _)| if row < 100 { (row % 5) as f64 } else { row as f64 });
    assert_eq!(typical_rows(&profiles, 2, &Context::new()).unwrap(), [2, 101]);
    assert_eq!(typical_rows(&array![[1.0]], 2, &Context::new()).unwrap(), [0]);
    assert!(typical_rows(&Array2::zeros((0, 1)), 2, &Context::new()).unwrap().is_empty());
    assert!(typical_rows(&profiles, MAX_SUGGESTIONS + 1, &Context::new()).is_err());
}
