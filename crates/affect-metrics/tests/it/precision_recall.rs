use affect_metrics::{OperatingPoint, PrecisionRecall};
use approx::assert_abs_diff_eq;

fn tied() -> PrecisionRecall {
    let truth = [1, 1, 0, 1, 0, 1, 1, 0, 1, 0].map(|flag| flag == 1);
    PrecisionRecall::new(&[0.9, 0.8, 0.8, 0.8, 0.7, 0.5, 0.5, 0.3, 0.3, 0.1], &truth).unwrap()
}

#[test]
fn the_curve_and_its_average_match_scikit_learn_on_tied_scores() {
    let curve = tied();
    let column = |figure: fn(&OperatingPoint) -> f64| Vec::from_iter(curve.points().iter().rev().map(figure));
    assert_eq!(column(|point| point.threshold), [0.1, 0.3, 0.5, 0.7, 0.8, 0.9]);
    assert_eq!(column(|point| point.precision), [0.6, 0.6666666666666666, 0.7142857142857143, 0.6, 0.75, 1.0]);
    assert_eq!(column(|point| point.recall), [1.0, 1.0, 0.8333333333333334, 0.5, 0.5, 0.16666666666666666]);
    assert_abs_diff_eq!(curve.average_precision(), 0.7658730158730158, epsilon = 1e-12);

    let scores = Vec::from_iter((0..500).map(|row| f64::from(row * 37 % 101 / 4)));
    let truth = Vec::from_iter((0..500).zip(&scores).map(|(row, score)| f64::from(row * 53 % 97) < score * 3.0));
    let curve = PrecisionRecall::new(&scores, &truth).unwrap();
    assert_abs_diff_eq!(curve.average_precision(), 0.5846475516844589, epsilon = 1e-12);
    assert_eq!(PrecisionRecall::new(&[0.0, -0.0], &[true, false]).unwrap().average_precision(), 0.5);
}

#[test]
fn the_observed_threshold_looks_past_a_dip_and_picks_no_needless_row() {
    let threshold = |precision| tied().observed_threshold(precision).unwrap().unwrap().threshold;
    assert_eq!([1.0, 0.75, 0.7, 0.6].map(threshold), [0.9, 0.8, 0.5, 0.3]);
    let backwards = PrecisionRecall::new(&[0.9, 0.1], &[false, true]).unwrap();
    assert_eq!(backwards.observed_threshold(0.6).unwrap(), None);
}

#[test]
fn a_row_with_no_score_is_never_picked_and_costs_recall() {
    let curve = PrecisionRecall::new(&[Some(0.2), None, None], &[true, true, false]).unwrap();
    let [point] = curve.points() else { panic!("{curve:?}") };
    assert_eq!([point.precision, point.recall, curve.average_precision()], [1.0, 0.5, 0.5]);

    let silent = PrecisionRecall::new(&[None], &[true]).unwrap();
    assert_eq!(silent.average_precision().to_string(), "0");
    assert_eq!(silent.confident_threshold(0.5, 0.95).unwrap(), None);
}

#[test]
fn the_bound_needs_as_many_rows_as_scipys_binomial_test() {
    // The fewest rows that pass with 0, 1, 10 and 400 of them wrong.
    for (precision, confidence, fewest) in [
        (0.9, 0.95, [29, 46, 167, 4_328]),
        (0.5, 0.95, [5, 8, 30, 849]),
        (0.99, 0.99, [459, 662, 2_010, 44_881]),
        (0.8, 0.8, [8, 14, 67, 2_080]),
    ] {
        for (wrong, fewest) in [0, 1, 10, 400].into_iter().zip(fewest) {
            let passes = |rows: usize| {
                let truth = Vec::from_iter((0..rows).map(|row| row >= wrong));
                let curve = PrecisionRecall::new(&vec![1.0; rows], &truth).unwrap();
                curve.confident_threshold(precision, confidence).unwrap().is_some()
            };
            assert!(passes(fewest) && !passes(fewest - 1), "{wrong} wrong of {fewest} for {precision}");
        }
    }
    let flawless = PrecisionRecall::new(&[1.0; 1_000], &[true; 1_000]).unwrap();
    assert_eq!(flawless.confident_threshold(1.0, 0.5).unwrap(), None);
}

/// The chance that a row with this score has the class.
type Chance = fn(f64) -> f64;

/// Of tables of 1,000 rows, the shares that get a threshold for 0.9, and that get one which falls short on new rows.
///
/// Scores are uniform from 0 to 1.
fn simulate(chance: Chance, choose: impl Fn(&PrecisionRecall) -> Option<OperatingPoint>) -> [f64; 2] {
    const TABLES: usize = 1_000;
    let true_precision = |threshold: f64| {
        let score = |step: u32| threshold + (1.0 - threshold) * (f64::from(step) + 0.5) / 500.0;
        (0..500).map(score).map(chance).sum::<f64>() / 500.0
    };
    let mut random = fastrand::Rng::with_seed(1);
    let mut precisions = Vec::new();
    for _ in 0..TABLES {
        let scores = Vec::from_iter((0..1_000).map(|_| random.f64()));
        let truth = Vec::from_iter(scores.iter().map(|&score| random.f64() < chance(score)));
        let point = choose(&PrecisionRecall::new(&scores, &truth).unwrap());
        precisions.extend(point.map(|point| true_precision(point.threshold)));
    }
    let short = precisions.iter().filter(|&&precision| precision < 0.9).count();
    [precisions.len(), short].map(|count| count as f64 / TABLES as f64)
}

#[test]
#[expect(clippy::print_stdout, reason = "`--nocapture` shows the shares")]
fn on_new_rows_the_confident_threshold_keeps_its_promise_and_the_observed_one_does_not() {
    // The last has a precision of 0.89 at best, so that every threshold falls short.
    let models: [(&str, Chance, f64, f64); 4] = [
        ("sharp", |score| 1.0 / (1.0 + (14.0 - 20.0 * score).exp()), 0.95, 0.07),
        ("calibrated", |score| score, 0.8, 0.07),
        ("blunt", |score| 0.7 + 0.25 * score, 0.6, 0.07),
        ("just short", |score| 0.89 * f64::min(1.0, 2.0 * score), 0.0, 0.17),
    ];
    for (name, chance, least_given, most_short) in models {
        let observed = simulate(chance, |curve| curve.observed_threshold(0.9).unwrap());
        let confident = simulate(chance, |curve| curve.confident_threshold(0.9, 0.95).unwrap());
        println!("{name}: given and short are {observed:?} as observed, and {confident:?} with confidence");
        assert!(observed[1] > 0.4 && confident[0] >= least_given && confident[1] < most_short);
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let message = |scores: &[f64], truth: &[bool]| PrecisionRecall::new(scores, truth).unwrap_err().to_string();
    assert_eq!(message(&[0.5], &[true, false]), "expected 2 scores, found 1");
    assert_eq!(message(&[0.5, f64::NAN], &[true, false]), "row 1: NaN is not a usable score");
    assert!(message(&[0.5], &[false]).starts_with("too few rows of the class"));
    for bad in [0.0, 90.0, f64::NAN] {
        assert!(tied().observed_threshold(bad).unwrap_err().to_string().starts_with("`precision`"));
        assert!(tied().confident_threshold(bad, 0.95).unwrap_err().to_string().starts_with("`precision`"));
        assert!(tied().confident_threshold(0.9, bad).unwrap_err().to_string().starts_with("`confidence`"));
    }
}
