//! The rows of one fit, and the two regressions on them.

use affect_core::ndarray::{Array1, Array2, ArrayView2, Axis, CowArray, Ix2};
use affect_core::{Context, Error, Result, Select};
use affect_svm::softmax;

use super::descent::minimise;
use super::functions::{Functions, product};
use super::{Prior, Profiled};

/// The labelled rows set the origin and the unit of the features, so that unlabelled ones change nothing by merely
/// being there.
pub(super) struct Sample<'a, 'x> {
    pub x: &'a Profiled<'x>,
    pub labelled: Vec<usize>,
    pub unlabelled: Vec<usize>,
    /// Of every row.
    pub weights: Array1<f64>,
    /// Rows by classes: 1 at a labelled row's class.
    pub targets: Array2<f64>,
    /// Each class's share of the labelled and the expected rows.
    pub priors: Array1<f64>,
    /// Each row's share of the labelled rows' weight.
    pub shares: Array1<f64>,
    /// The labelled rows' mean squared distance from their centre.
    pub spread: f64,
}

impl<'a, 'x> Sample<'a, 'x> {
    pub fn new(
        x: &'a Profiled<'x>,
        class_of: &[Option<usize>],
        expected: Array1<f64>,
        context: &Context<'_>,
    ) -> Result<Self> {
        let classes = expected.len();
        x.features.check_for_fit()?;
        Error::check_count("labels", x.len(), class_of.len())?;
        let weights = Array1::from(context.weights_or_ones(x.len())?);
        let used = (0..x.len()).filter(|&row| weights[row] > 0.0);
        let (labelled, unlabelled): (Vec<_>, Vec<_>) = used.partition(|&row| class_of[row].is_some());
        Error::check_at_least("labelled rows", 1, labelled.len())?;

        let mut targets = Array2::zeros((x.len(), classes));
        for (row, class) in class_of.iter().enumerate().filter_map(|(row, class)| Some((row, (*class)?))) {
            let outside = || Error::row(row, format!("class {class} is outside the {classes} classes"));
            *targets.get_mut((row, class)).ok_or_else(outside)? = 1.0;
        }
        let sizes = weights.dot(&targets);
        let priors = (&sizes + &expected) / (sizes.sum() + expected.sum());
        let shares = targets.sum_axis(Axis(1)) * &weights / sizes.sum();
        let lengths = shares.dot(&x.gram().diag().mapv(f64::from));
        let spread = lengths - squared_length(x, &shares);
        // Rows that are all alike leave only rounding.
        let spread = if spread > 1e-6 * lengths { spread } else { f64::INFINITY };
        Ok(Self { x, labelled, unlabelled, weights, targets, priors, shares, spread })
    }

    /// The logits that explain the labels best under `prior`. They take all classes to be equally common.
    pub fn logistic(&self, prior: &Prior, context: &Context<'_>) -> Result<Functions> {
        let targets = self.targets.select_rows(&self.labelled);
        let weights = self.weights.select(Axis(0), &self.labelled).insert_axis(Axis(1));
        let offsets = self.priors.ln();
        let derivatives = |logits| (softmax(logits + &offsets) - &targets) * &weights;
        self.regress(&self.labelled, prior, derivatives, context)
    }

    /// The functions that are nearest to the `targets` of all rows under `prior`, by squares with these `weights`.
    pub fn least_squares(
        &self,
        targets: &Array2<f64>,
        weights: &Array1<f64>,
        prior: &Prior,
        context: &Context<'_>,
    ) -> Result<Functions> {
        let weights = weights.view().insert_axis(Axis(1));
        self.regress(&Vec::from_iter(0..self.x.len()), prior, |values| (values - targets) * weights, context)
    }

    /// `functions` with a mean of 0 on the labelled rows, and this `variance` in all.
    pub fn standardised(&self, functions: &Functions, variance: f64) -> Functions {
        let centred = self.centred(functions.clone());
        let own = self.shares.dot(&centred.values().pow2()).sum();
        centred.scaled(if own > 1e-12 { (variance / own).sqrt() } else { 0.0 })
    }

    fn centred(&self, functions: Functions) -> Functions {
        let means = self.shares.dot(&functions.values());
        functions.shifted(&-means)
    }

    /// Minimises a loss on `rows`, which must hold the labelled ones.
    fn regress(
        &self,
        rows: &[usize],
        prior: &Prior,
        derivatives: impl Fn(Array2<f64>) -> Array2<f64>,
        context: &Context<'_>,
    ) -> Result<Functions> {
        let gram = square(self.x.gram(), rows);
        let shares = self.shares.select(Axis(0), rows);
        let features = prior.features.values().select(Axis(0), rows);
        let scale = prior.variance / self.spread;
        let kernel = |coefficients: &Array2<f64>| {
            let values = product(gram.view(), &about(&shares, coefficients));
            (&values - shares.dot(&values)) * scale + features.dot(&features.t().dot(coefficients))
        };
        let found = minimise(prior.mean.values().select(Axis(0), rows), kernel, derivatives, context)?;

        let mut coefficients = Array2::zeros((self.x.len(), found.ncols()));
        for (&row, own) in rows.iter().zip(about(&shares, &found).outer_iter()) {
            coefficients.row_mut(row).scaled_add(scale, &own);
        }
        let of_features = self.centred(Functions::of_features(self.x, &coefficients));
        Ok(of_features.plus(&prior.features.mixed(&features.t().dot(&found))).plus(&prior.mean))
    }
}

/// The squared length of the sum of the rows' features, each times its entry of `mix`.
pub(super) fn squared_length(x: &Profiled<'_>, mix: &Array1<f64>) -> f64 {
    mix.dot(&product(x.gram(), &mix.clone().insert_axis(Axis(1))))[0]
}

/// Turns `coefficients` of rows that were moved to their centre, under these `shares`, into those of the rows.
fn about(shares: &Array1<f64>, coefficients: &Array2<f64>) -> Array2<f64> {
    coefficients - &shares.view().insert_axis(Axis(1)) * &coefficients.sum_axis(Axis(0))
}

/// The products among `rows`, which are in order.
pub(super) fn square<'g>(gram: ArrayView2<'g, f32>, rows: &[usize]) -> CowArray<'g, f32, Ix2> {
    if rows.len() == gram.nrows() {
        return gram.into();
    }
    Array2::from_shape_fn((rows.len(), rows.len()), |(a, b)| gram[[rows[a], rows[b]]]).into()
}
