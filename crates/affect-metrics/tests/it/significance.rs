use affect_metrics::{Bootstrap, ConfusionMatrix, Groups, mcnemar};
use approx::{assert_abs_diff_eq, assert_relative_eq};

fn p_value(only_first: usize, only_second: usize) -> f64 {
    let first = [vec![true; only_first], vec![false; only_second], vec![true; 9]].concat();
    let second = [vec![false; only_first], vec![true; only_second + 9]].concat();
    mcnemar(&vec![true; first.len()], &first, &second).unwrap().p_value
}

#[test]
fn mcnemar_matches_scipys_binomial_test() {
    assert_relative_eq!(p_value(10, 25), 0.016673847800120715, max_relative = 1e-9);
    assert_relative_eq!(p_value(1600, 1400), 0.00027856396103923366, max_relative = 1e-9);
    assert_eq!([p_value(0, 0), p_value(4, 4)], [1.0, 1.0]);
}

#[test]
fn the_interval_of_an_accuracy_is_the_binomial_one() {
    let confusion = ConfusionMatrix::new(&[0, 1].repeat(200), &[0, 1, 0, 0].repeat(100)).unwrap();
    let interval = Bootstrap::new().resamples(4_000).of_confusion(&confusion, |c| vec![c.accuracy()]).unwrap()[0];
    assert_abs_diff_eq!([interval.low, interval.high][..], [0.7075, 0.7925], epsilon = 0.005);
}

#[test]
fn drawing_groups_keeps_their_rows_together() {
    // Of two speakers, one is always right: a quarter of the draws have only that one, and a quarter only the other.
    let speakers = [0, 1].repeat(50);
    let accuracy =
        |rows: &[usize]| vec![rows.iter().filter(|&&row| speakers[row] == 0).count() as f64 / rows.len() as f64];
    let interval = Bootstrap::new().of_groups(&Groups::new(&speakers), accuracy).unwrap()[0];
    assert_eq!((interval.low, interval.high), (0.0, 1.0));
}
