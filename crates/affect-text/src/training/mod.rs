//! From texts and targets to a [`Scorer`]: read the texts, choose the settings, fit, and score held-out rows.

mod audition;
mod corpus;
mod design;
mod folds;
mod lists;
mod order;
mod plan;
mod search;
mod setters;
mod task;

use affect_core::{Context, Error, Groups, Result, Select};
use affect_metrics::HeldOut;

use crate::Settings;
use crate::encoder::AnyEncoder;
use crate::features::{Block, Dictionary, FeatureBlock, Reader};
use crate::limits::{MAX_ENTRIES, MAX_WEIGHTS};
use crate::scoring::Scorer;
pub(crate) use audition::Entry;
use corpus::Corpus;
use design::Design;
use folds::FOLDS;
pub(crate) use folds::InnerFolds;
pub(crate) use order::in_own_order;
pub(crate) use plan::Plan;
use search::Search;
pub(crate) use setters::trainer_setters;
pub(crate) use task::{TOLERANCE, Task, row_slices, solve_flags};

/// The texts from which the dictionary is made.
const DICTIONARY_ROWS: usize = 20_000;

/// The matrix entries of the sample on which settings are chosen: about 16,000 short texts.
const SEARCH_ENTRIES: f64 = 8e6;

/// With more outputs than this, that sample shrinks in proportion.
const SEARCH_OUTPUTS: usize = 32;

/// Then a search takes most of the training time, which it is not worth on fewer rows than this to an output.
const SEARCH_ROWS_AN_OUTPUT: usize = 20;

/// With fewer distinct texts to an output, most are missing from a fold.
const GROUPS_AN_OUTPUT: usize = 4;

/// The rows to hold out when choosing settings, and when calibrating.
const SEARCH_HELD_OUT: usize = 2_000;
const CALIBRATION_HELD_OUT: usize = 6_000;

/// The parameters that every kind of text model has.
#[derive(Clone, Debug)]
pub(crate) struct Trainer<B> {
    pub settings: Option<Settings>,
    pub max_features: usize,
    pub seed: u64,
    pub encoder: EncoderChoice,
    pub custom: B,
}

#[derive(Clone, Debug)]
pub(crate) enum EncoderChoice {
    /// Where it helps.
    Bundled,
    #[cfg_attr(not(feature = "encoders"), expect(dead_code, reason = "no encoder can be opened"))]
    Given(AnyEncoder),
    None,
}

impl Default for Trainer<()> {
    fn default() -> Self {
        Self { settings: None, max_features: 2_000_000, seed: 0, encoder: EncoderChoice::Bundled, custom: () }
    }
}

impl<B: FeatureBlock> Trainer<B> {
    pub fn with_block<N>(self, custom: N) -> Trainer<N> {
        let Self { settings, max_features, seed, encoder, .. } = self;
        Trainer { settings, max_features, seed, encoder, custom }
    }

    /// The fitted scorer, and scores to calibrate it by. With too few rows for folds, these are the scorer's own.
    pub fn train<T: Task>(&self, texts: &[&str], task: &T, context: &Context<'_>) -> Result<(Scorer<B>, HeldOut)> {
        self.fit(self.plan(texts, task, Entry::OnMerit, context)?, task, context)
    }

    /// As [`train`](Self::train), from a `plan` that is at hand.
    pub fn fit<T: Task>(&self, plan: Plan, task: &T, context: &Context<'_>) -> Result<(Scorer<B>, HeldOut)> {
        let context = &context.progress_only();
        let matrix = plan.matrix(context)?;
        let rows = Vec::from_iter(0..matrix.nrows());
        let hyperplanes = task.solve(&matrix, &rows, plan.settings.c, &context.with_weights(task.weights()))?;
        let held_out = match &plan.groups {
            Some(groups) => {
                let folds = InnerFolds::new(task, rows, groups, CALIBRATION_HELD_OUT, self.seed)?;
                folds.score(&matrix, plan.settings.c, context)?
            }
            None => HeldOut::of_training(hyperplanes.decision_values(&matrix)?),
        };
        Ok((plan.scorer(&hyperplanes, None, &self.custom), held_out))
    }

    /// Reads the texts, and chooses the encoder and the settings.
    pub fn plan<T: Task>(&self, texts: &[&str], task: &T, entry: Entry, context: &Context<'_>) -> Result<Plan> {
        let start = self.settings.unwrap_or_default();
        start.validate()?;
        if self.max_features == 0 {
            return Err(Error::parameter("max_features", "at least 1", 0));
        }
        let rows = Vec::from_iter(0..texts.len());
        let groups = fold_groups(texts, task.outputs(), context)?;
        let context = &context.progress_only();
        let dictionary =
            Dictionary::new(&texts.select_rows(&self.sample(texts.len(), DICTIONARY_ROWS)), &start, context)?;
        let corpus = Corpus::read(texts, Reader::new(&dictionary, &start, &self.custom), context)?;
        let mut design = Design::new(corpus, self.max_features.min(MAX_WEIGHTS / task.outputs()));
        let encoder = match &self.encoder {
            _ if !start.uses(Block::Encoder) => None,
            EncoderChoice::Given(encoder) => {
                let values = texts.len().saturating_mul(encoder.dimension(context)?);
                Error::check_at_most("encoder outputs", MAX_ENTRIES, values)?;
                design.set_encoded(&rows, encoder.encode(texts, context)?);
                Some(encoder.clone())
            }
            EncoderChoice::Bundled if dictionary.is_english() || entry == Entry::Always => {
                self.audition(texts, task, groups.as_ref(), entry, &mut design, context)?
            }
            _ => None,
        };

        let mut settings = design.feasible(start)?;
        if self.settings.is_none()
            && let Some(groups) = &groups
            && let Some(search) = self.search(task, &design, &rows, groups, settings, context)?
            && (task.outputs() <= SEARCH_OUTPUTS || search.matrix.nrows() >= SEARCH_ROWS_AN_OUTPUT * task.outputs())
        {
            settings = search.run(context)?;
        }
        Ok(Plan { dictionary, design, encoder, settings, groups })
    }

    /// A search from `start` on as many of `rows` as it has time for, unless those are too few for folds.
    fn search<'a, T: Task>(
        &self,
        task: &'a T,
        design: &'a Design,
        rows: &[usize],
        groups: &Groups,
        start: Settings,
        context: &Context<'_>,
    ) -> Result<Option<Search<'a, T>>> {
        let work = design.entry_count(&start).saturating_mul(task.outputs().div_ceil(SEARCH_OUTPUTS));
        let affordable = task.weights().len() as f64 * SEARCH_ENTRIES / work as f64;
        let sample = rows.select_rows(&self.sample(rows.len(), affordable as usize));
        let groups = groups.select_rows(&sample);
        if groups.count() < FOLDS || sample.len() < rows.len().min(GROUPS_AN_OUTPUT * task.outputs()) {
            return Ok(None);
        }
        let matrix = design.matrix(&sample, &start, context)?;
        let folds = InnerFolds::new(task, sample, &groups, SEARCH_HELD_OUT, self.seed)?;
        Ok(Some(Search { task, design, folds, matrix, start }))
    }

    /// At most `size` of `count` positions, at random and in order.
    fn sample(&self, count: usize, size: usize) -> Vec<usize> {
        let mut sample = Vec::from_iter(0..count);
        fastrand::Rng::with_seed(self.seed).shuffle(&mut sample);
        sample.truncate(size);
        sample.sort_unstable();
        sample
    }
}

/// What stays together in the inner folds, unless there are too few distinct texts for folds to tell much.
///
/// Without the caller's groups it is the copies of one text, or else the folds would reward learning by heart.
fn fold_groups(texts: &[&str], outputs: usize, context: &Context<'_>) -> Result<Option<Groups>> {
    let given = context.groups(texts.len())?.cloned();
    let copies = Groups::new(texts);
    let is_enough = copies.count() >= (GROUPS_AN_OUTPUT * outputs).max(30);
    Ok(is_enough.then(|| given.filter(|groups| groups.count() >= FOLDS).unwrap_or(copies)))
}
