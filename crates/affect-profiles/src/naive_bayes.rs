use affect_core::limits::MAX_MAGNITUDE;
use affect_core::ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, Zip};
use affect_core::prelude::*;
use affect_core::{Classes, Context, Error, Label, Matrix, Result, Rows, Scaler};
use serde::{Deserialize, Serialize};

/// No class's variance falls below this share of its column's, so a class of one row has a density.
const VARIANCE_FLOOR: f64 = 1e-9;

/// Dividing a squared distance by less than this could overflow.
const MIN_VARIANCE: f64 = 1e-200;

/// Gaussian naive Bayes: within a class, each column is an independent normal distribution.
///
/// The priors are the classes' shares of the rows. The scale of a column does not matter, and a constant column
/// has no effect.
///
/// ```
/// use affect_profiles::{NaiveBayes, ndarray::array, prelude::*};
///
/// let model = NaiveBayes::new().fit(&array![[0.0], [2.0], [8.0], [10.0]], &["calm", "calm", "angry", "angry"])?;
/// assert_eq!(model.predict(&array![[3.0]])?, ["calm"]);
/// assert_eq!(model.scores(&array![[5.0]])?, array![[0.5, 0.5]]);
/// # Ok::<(), affect_profiles::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct NaiveBayes {
    shrinkage: f64,
}

/// A fitted [`NaiveBayes`]. Its scores are posterior probabilities, which tend to be too sure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NaiveBayesModel<L> {
    classes: Classes<L>,
    densities: Densities,
}

/// One row for each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Densities {
    priors: Array1<f64>,
    means: Array2<f64>,
    /// The reciprocal variances; 0 throughout a column that was constant.
    precisions: Array2<f64>,
}

impl NaiveBayes {
    /// Naive Bayes with maximum-likelihood variances, as in the paper.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds that many imagined rows with the pooled variance to each class. With few rows a class, 4 does well.
    pub fn shrinkage(self, rows: f64) -> Self {
        Self { shrinkage: rows }
    }

    fn densities(
        &self,
        x: Matrix<'_>,
        class_of_row: &[usize],
        classes: usize,
        weights: Option<&[f64]>,
    ) -> Result<Densities> {
        if !(0.0..=MAX_MAGNITUDE).contains(&self.shrinkage) {
            return Err(Error::parameter("shrinkage", "a number of rows, from 0", self.shrinkage));
        }
        let x = x.to_dense()?;
        let scaler = Scaler::new().fit(&x)?;
        let rows =
            || (0..x.nrows()).map(|row| (x.row(row), class_of_row[row], weights.map_or(1.0, |weights| weights[row])));

        let (mut sizes, mut shifts) = (Array2::<f64>::zeros((classes, 1)), Array2::<f64>::zeros((classes, x.ncols())));
        for (row, class, weight) in rows() {
            sizes[[class, 0]] += weight;
            Zip::from(shifts.row_mut(class))
                .and(row)
                .and(scaler.means())
                .for_each(|sum, value, mean| *sum += weight * (value - mean));
        }
        // A class whose rows all weigh nothing gets a prior of 0, and any finite density.
        let divisors = sizes.mapv(|size| if size > 0.0 { size } else { 1.0 });
        let means = shifts / &divisors + scaler.means();
        let mut squares = Array2::<f64>::zeros(means.dim());
        for (row, class, weight) in rows() {
            Zip::from(squares.row_mut(class))
                .and(row)
                .and(means.row(class))
                .for_each(|sum, value, mean| *sum += weight * (value - mean).powi(2));
        }

        let pooled = squares.sum_axis(Axis(0)) / sizes.sum();
        let variances = (squares + self.shrinkage * pooled) / (divisors + self.shrinkage);
        let precisions =
            Zip::from(&variances).and_broadcast(scaler.deviations()).map_collect(|variance, &deviation| {
                if deviation > 0.0 {
                    1.0 / (variance + VARIANCE_FLOOR * deviation * deviation).max(MIN_VARIANCE)
                } else {
                    0.0
                }
            });
        Ok(Densities { priors: &sizes.column(0) / sizes.sum(), means, precisions })
    }
}

impl<X: Rows + ?Sized, L: Label> Fit<X, [L]> for NaiveBayes {
    type Model = NaiveBayesModel<L>;

    fn fit_with(&self, x: &X, labels: &[L], context: &Context<'_>) -> Result<NaiveBayesModel<L>> {
        let x = x.as_matrix();
        Error::check_count("labels", x.nrows(), labels.len())?;
        let (classes, class_of_row) = Classes::encode(labels)?;
        let densities = self.densities(x, &class_of_row, classes.len(), context.weights(labels.len())?)?;
        Ok(NaiveBayesModel { classes, densities })
    }
}

impl Densities {
    fn posteriors(&self, x: ArrayView2<'_, f64>) -> Array2<f64> {
        let log_scale = |precisions: ArrayView1<'_, f64>| {
            precisions.iter().filter(|&&p| p > 0.0).map(|p| 0.5 * p.ln()).sum::<f64>()
        };
        let offsets = self.priors.ln() + self.precisions.map_axis(Axis(1), log_scale);
        let mut scores = Array2::from_shape_fn((x.nrows(), self.priors.len()), |(row, class)| {
            let terms = Zip::from(x.row(row)).and(self.means.row(class)).and(self.precisions.row(class));
            offsets[class]
                - 0.5 * terms.fold(0.0, |sum, value, mean, precision| sum + precision * (value - mean).powi(2))
        });
        for mut row in scores.rows_mut() {
            let top = row.fold(f64::NEG_INFINITY, |top, &score| top.max(score));
            row.mapv_inplace(|score| (score - top).exp());
            row /= row.sum();
        }
        scores
    }
}

impl<L: Label> Labelled for NaiveBayesModel<L> {
    type Label = L;

    fn classes(&self) -> &Classes<L> {
        &self.classes
    }
}

impl<X: Rows + ?Sized, L: Label> Classify<X> for NaiveBayesModel<L> {
    fn scores(&self, x: &X) -> Result<Array2<f64>> {
        let x = x.as_matrix().check_for_model(self.densities.means.ncols())?.to_dense()?;
        Ok(self.densities.posteriors(x.view()))
    }
}

impl<X: Rows + ?Sized, L: Label> Predict<X> for NaiveBayesModel<L> {
    type Answer = L;

    fn predict(&self, x: &X) -> Result<Vec<L>> {
        Ok(self.classes.decide(&self.scores(x)?))
    }
}

impl<L: Label + Serialize> ModelFile for NaiveBayesModel<L> {
    const KIND: &'static str = "naive-bayes";

    fn class_names(&self) -> Vec<String> {
        self.classes.names()
    }

    fn validate(&self) -> Result<()> {
        let Densities { priors, means, precisions } = &self.densities;
        self.classes.validate()?;
        for rows in [priors.len(), means.nrows(), precisions.nrows()] {
            Error::check_count("class densities", self.classes.len(), rows)?;
        }
        Error::check_count("columns of precisions", means.ncols(), precisions.ncols())?;
        Error::check_at_least("classes with a prior above 0", 1, priors.iter().filter(|&&prior| prior > 0.0).count())?;
        Error::check_within("priors", 0.0..=1.0, priors)?;
        Error::check_within("precisions", 0.0..=1.0 / MIN_VARIANCE, precisions)?;
        means.as_matrix().check_for_fit().map(drop)
    }
}
