//! A classifier from a few labels, a ready model's scores and unlabelled rows.
//!
//! Everything that is fitted here is a linear [function](functions) of a row's features and profile, so the stages
//! compose into one linear [model].

mod descent;
mod functions;
mod gram;
mod model;
mod rows;
mod sample;
mod unlabelled;

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::{Classes, Context, Error, Fit, Label, Result};

use functions::Functions;
pub use model::FewLabelsModel;
pub use rows::Profiled;
use sample::Sample;

/// How many times as freely the profile is weighed where no class is one of its emotions.
const UNNAMED_FREEDOM: f64 = 4.0;

/// Learns a linear classifier from a few labelled rows, with the help of a ready model and of unlabelled rows.
///
/// It is a logistic regression under a Gaussian prior, which the two helpers shape.
///
/// - **The ready model's scores** are the rows' [profile](Profiled::with_profile). A class that is named after one of
///   its emotions starts from that score, and every class may learn a mix of them.
/// - **Unlabelled rows** are clustered by their profile and their first scores, since clusters of the features would
///   follow speakers and topics. The clusters' profiles are further features. Then the rows' likeliest classes, in the
///   labelled rows' proportions, teach a least-squares classifier that the regression starts from.
///
/// Unlabelled rows count for less, down to nothing, the more they differ from the labelled ones in their mix of classes
/// or in their features. The context's groups, such as speakers, help to label them.
///
/// ```
/// use affect_profiles::{FewLabels, Profiled, ndarray::array, prelude::*};
///
/// let x = array![[-1.0, 0.2], [1.0, -0.2], [-0.9, -1.0], [1.1, 1.0]];
/// let model = FewLabels::new().fit(&Profiled::new(&x)?, &[Some("calm"), Some("upset"), None, None])?;
/// assert_eq!(model.predict(&Profiled::new(&array![[0.8, 0.5]])?)?, ["upset"]);
/// # Ok::<(), affect_profiles::Error>(())
/// ```
///
/// # Errors
///
/// Fitting fails with more than [`MAX_ROWS`](Self::MAX_ROWS) rows, fewer than two classes among the labels, or a
/// variance or expected count that is not above 0.
#[derive(Clone, Debug)]
#[must_use]
pub struct FewLabels {
    variance: f64,
    profile_variance: f64,
    clusters: usize,
    rounds: usize,
    expected_rows: Option<Vec<f64>>,
}

impl Default for FewLabels {
    fn default() -> Self {
        Self { variance: 20.0, profile_variance: 1.0, clusters: 15, rounds: 3, expected_rows: None }
    }
}

impl FewLabels {
    /// The most rows, labelled or not. Time and memory grow with the square of their number.
    pub const MAX_ROWS: usize = 10_000;

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The prior variance of what the features add to a logit. Lower is smoother. The default is 20.
    pub fn variance(self, variance: f64) -> Self {
        Self { variance, ..self }
    }

    /// The prior variance of what a learnt mix of the profile adds to a logit. The default is 1.
    pub fn profile_variance(self, profile_variance: f64) -> Self {
        Self { profile_variance, ..self }
    }

    /// The number of cluster profiles, or 0 for none. The default is the paper's 15.
    pub fn clusters(self, clusters: usize) -> Self {
        Self { clusters, ..self }
    }

    /// How many times the unlabelled rows are labelled and learnt from, or 0 for never. The default is 3.
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// The rows that each class is taken to have besides its labelled ones, in judging how common it is. By default, 1.
    pub fn expected_rows(self, expected_rows: Vec<f64>) -> Self {
        Self { expected_rows: Some(expected_rows), ..self }
    }

    /// Fits to `classes` that need not all have a row. `class_of` has the index of each labelled row's class.
    ///
    /// A row of weight 0 is left out, so one [`Profiled`] serves every fold.
    ///
    /// # Errors
    ///
    /// If there are too many rows, fewer than two classes, no labelled row, or a parameter is not above 0.
    pub fn fit_classes<L: Label>(
        &self,
        x: &Profiled<'_>,
        classes: &Classes<L>,
        class_of: &[Option<usize>],
        context: &Context<'_>,
    ) -> Result<FewLabelsModel<L>> {
        Error::check_positive("variance", self.variance)?;
        Error::check_positive("profile_variance", self.profile_variance)?;
        Error::check_at_least("classes", 2, classes.len())?;
        Error::check_at_most("rows", Self::MAX_ROWS, x.len())?;
        Error::check_at_most("weights", MAX_DENSE_CELLS, x.width().saturating_mul(classes.len()))?;
        let expected = self.expected_rows.clone().unwrap_or_else(|| vec![1.0; classes.len()]);
        Error::check_count("classes with expected rows", classes.len(), expected.len())?;
        expected.iter().try_for_each(|&rows| Error::check_positive("expected_rows", rows))?;
        let sample = Sample::new(x, class_of, expected.into(), context)?;

        let matches = x.matches(classes);
        let unnamed = 1.0 - matches.sum() / classes.len() as f64;
        let profile_variance = self.profile_variance * (1.0 + (UNNAMED_FREEDOM - 1.0) * unnamed);
        let profile = Functions::profile(x);
        let prior = Prior {
            mean: profile.mixed(&matches),
            variance: self.variance,
            features: sample.standardised(&profile, profile_variance).beside(&Functions::one(x)),
        };
        let (logits, likeness) = self.with_unlabelled(&sample, &prior, context)?;
        FewLabelsModel::new(x, classes.clone(), &logits, sample.priors.to_vec(), likeness)
    }
}

/// A row without a label is `None`.
impl<L: Label> Fit<Profiled<'_>, [Option<L>]> for FewLabels {
    type Model = FewLabelsModel<L>;

    fn fit_with(&self, x: &Profiled<'_>, labels: &[Option<L>], context: &Context<'_>) -> Result<Self::Model> {
        let classes = Classes::from_counts(labels.iter().flatten().map(|label| (label, 1)))?;
        let class_of = Vec::from_iter(labels.iter().map(|label| classes.index_of(label.as_ref()?)));
        self.fit_classes(x, &classes, &class_of, context)
    }
}

/// What is believed of some functions before any target is seen.
#[derive(Clone)]
struct Prior {
    mean: Functions,
    /// Of what the rows' own features add.
    variance: f64,
    /// Further features, each with a weight of variance 1.
    features: Functions,
}
