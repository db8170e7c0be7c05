use affect_core::{Error, Result, Rows};

/// Expected calibration error: how far the top probability of a row is, on average, from the rate at which it is right.
///
/// `probabilities` has a column for each of `classes`. Rows fall into `bins` equal steps of top probability
/// (10 and 15 are usual), and each bin's gap weighs as its share of the rows.
///
/// ```
/// use affect_metrics::{calibration_error, ndarray::array};
///
/// // Sure to 75%, but right only half the time.
/// let probabilities = array![[0.75, 0.25], [0.75, 0.25]];
/// assert_eq!(calibration_error(&probabilities, &["joy", "sad"], &["joy", "sad"], 10)?, 0.25);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
pub fn calibration_error<L: PartialEq>(
    probabilities: &impl Rows,
    classes: &[L],
    truth: &[L],
    bins: usize,
) -> Result<f64> {
    if !(1..=10_000).contains(&bins) {
        return Err(Error::parameter("bins", "from 1 to 10000", bins));
    }
    let probabilities = probabilities.as_matrix().check_for_fit()?.to_dense()?;
    Error::check_count("columns of probabilities", classes.len(), probabilities.ncols())?;
    Error::check_count("labels", probabilities.nrows(), truth.len())?;

    let mut gaps = vec![0.0; bins];
    for (row, (values, truth)) in probabilities.outer_iter().zip(truth).enumerate() {
        if let Some(value) = values.iter().find(|value| !(0.0..=1.0).contains(*value)) {
            return Err(Error::row(row, format!("{value} is not a probability")));
        }
        let top = (1..values.len()).fold(0, |top, class| if values[class] > values[top] { class } else { top });
        let bin = ((values[top] * bins as f64).ceil() as usize).saturating_sub(1);
        gaps[bin] += values[top] - f64::from(classes[top] == *truth);
    }
    Ok(gaps.iter().map(|gap| gap.abs()).sum::<f64>() / truth.len() as f64)
}
