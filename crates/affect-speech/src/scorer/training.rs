//! Fits a [`Scorer`]: its heads on all rows, and its calibration on inner folds.

use affect_core::ndarray::{Array1, Array2};
use affect_core::{Context, Label, Result, Scaler};
use affect_metrics::{HeldOut, HeldOutFold, KFold};
use affect_svm::{LinearSvm, SoftmaxCalibrator};

use super::calibration::{Calibration, Rows, Unseen};
use super::examples::Examples;
use super::few_labels::Help;
use super::head::{Head, Heads};
use super::novelty::Familiar;
use super::scoring::Scorer;
use super::standard::Standard;
use crate::training_set::TrainingSet;

const FOLDS: usize = 4;

/// The relative duality gap of the inner folds' SVMs, and of those that are kept. Where the evidence is weak, the
/// calibration magnifies whatever the former leave, so the latter must leave far less.
const INNER_TOLERANCE: f64 = 1e-2;
const TOLERANCE: f64 = 1e-4;

impl Scorer {
    pub fn fit<L: Label>(
        set: TrainingSet,
        help: Option<&Help<'_, L>>,
        c: f64,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<Self> {
        let TrainingSet { rows, standard, ref examples, .. } = set;
        let weights = examples.balanced_weights();
        let scaler = Scaler::new().fit_with_gaps(rows.view(), &weights)?;
        let alone = standard.apply(&scaler, rows)?;
        let rows = Rows::new(&standard, examples, &alone, examples.of_varied_speakers(&weights).is_some())?;
        let pool = help.map(|help| help.pool(&alone, &standard, &scaler)).transpose()?;
        let teacher = help.zip(pool.as_ref()).map(|(help, pool)| help.teacher(pool, examples, c)).transpose()?;

        let folds = examples.folds(KFold::new(FOLDS).seed(seed))?;
        let counter = context.counter("training", folds.splits().count() + 1);
        let fit = |tolerance: f64, context: &Context<'_>| {
            let svm = LinearSvm::new().c(c).tolerance(tolerance).seed(seed);
            let heads = rows.fit_heads(&svm, teacher.as_ref(), &context.weights_or_ones(weights.len())?)?;
            counter.add(1).map(|()| heads)
        };
        let context = Context::new().with_weights(&weights);
        let hold_out = || {
            HeldOut::each(&folds, &examples.class_of, weights.len(), &context, |_, context| {
                fit(INNER_TOLERANCE, context)
            })
        };
        let (heads, held_out) = rayon::join(|| fit(TOLERANCE, &context), hold_out);
        let held_out = held_out?;

        let parts = Vec::from_iter(held_out.iter().map(Unseen::from));
        let calibration = Calibration::fit(&parts, &rows, SoftmaxCalibrator::new().offsets(false), seed)?;
        let colouring = Array1::zeros(examples.class_count);
        let log_priors = examples.priors(help.map_or(0.0, |help| help.expected)).ln();
        Ok(Self { heads: heads?.into(), standard, scaler, calibration, colouring, log_priors })
    }

    /// The same heads, calibrated on `rows` from elsewhere. There a class may score too high or low throughout.
    pub fn calibrated(&self, rows: Array2<f64>, examples: &Examples) -> Result<Self> {
        let alone = self.standardise(rows)?;
        let rows = Rows::new(&self.standard, examples, &alone, self.heads.relative.is_some())?;
        let all = Vec::from_iter(0..alone.nrows());
        let part = Unseen { heads: &self.heads, rows: &all, fairness: &vec![1.0; all.len()] };
        let calibration = Calibration::fit(&[part], &rows, SoftmaxCalibrator::new(), 0)?;
        Ok(Self { calibration, colouring: Array1::zeros(examples.class_count), ..self.clone() })
    }
}

impl<'a> Rows<'a> {
    fn new(standard: &'a Standard, examples: &'a Examples, alone: &'a Array2<f64>, relates: bool) -> Result<Self> {
        let relative = relates.then(|| standard.relative_within(alone, &examples.sessions)).transpose()?;
        Ok(Self { standard, examples, alone, relative })
    }

    /// A `teacher` takes the place of `svm` for the head that hears a recording alone.
    fn fit_heads(
        &self,
        svm: &LinearSvm,
        teacher: Option<&(impl Fn(&[f64]) -> Result<Head> + Sync)>,
        weights: &[f64],
    ) -> Result<Heads> {
        let fit = |rows: &Array2<f64>, widths: &[usize], weights: &[f64]| {
            Head::fit(svm, rows, widths, &self.examples.class_of, &Context::new().with_weights(weights))
        };
        let fit_alone =
            || teacher.map_or_else(|| fit(self.alone, &self.standard.widths, weights), |teach| teach(weights));
        let fit_relative = |rows| {
            let varied = self.examples.of_varied_speakers(weights);
            fit(rows, &self.standard.relative_widths(), varied.as_deref().unwrap_or(weights))
        };
        let (alone, relative) = rayon::join(fit_alone, || self.relative.as_ref().map(fit_relative));
        let familiar = Familiar::fit(self.alone, weights, self.standard);
        Ok(Heads { alone: alone?, relative: relative.transpose()?, familiar })
    }
}

impl<'a> From<&'a HeldOutFold<Heads>> for Unseen<'a> {
    fn from(fold: &'a HeldOutFold<Heads>) -> Self {
        Self { heads: &fold.fitted, rows: &fold.rows, fairness: &fold.fairness }
    }
}
