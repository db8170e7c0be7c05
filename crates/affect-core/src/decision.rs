use std::sync::Arc;

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Classes, Emotion, Error, Label, NoAnswer, Prediction, Result};

/// How calibrated probabilities become a [`Prediction`].
///
/// Always answering with the likeliest class starves the rare ones. So the answer is the class with the highest
/// probability ÷ prior ^ `balance`, where 0 serves accuracy, 0.5 macro-F1 and 1 mean recall. The probabilities stay
/// as they are.
///
/// ```
/// use affect_core::{Classes, DecisionRule};
///
/// let (classes, _) = Classes::encode(&["calm", "furious"])?;
/// let prediction = DecisionRule::new(classes, vec![0.99, 0.01], 0.5)?.decide(vec![0.85, 0.15]);
/// assert_eq!(prediction.to_string(), "furious (15%)");
/// # Ok::<(), affect_core::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(serialize = "L: Serialize", deserialize = "L: DeserializeOwned"))]
pub struct DecisionRule<L> {
    /// As JSON, which describes itself, so that a model saved with an enum also loads with strings, and the reverse.
    #[serde(serialize_with = "to_json", deserialize_with = "from_json")]
    classes: Arc<Classes<L>>,
    priors: Vec<f64>,
    /// What multiplies each class's probability in the decision.
    leanings: Vec<f64>,
}

impl<L> DecisionRule<L> {
    /// The rule for `classes`, whose shares of the training rows are `priors`. A class with no share never wins.
    ///
    /// # Errors
    ///
    /// If `balance` or a prior is not from 0 to 1, or there is not one prior for each class.
    pub fn new(classes: Classes<L>, priors: Vec<f64>, balance: f64) -> Result<Self> {
        Error::check_share("balance", balance)?;
        Error::check_count("priors", classes.len(), priors.len())?;
        Error::check_within("priors", 0.0..=1.0, &priors)?;
        let leanings = priors.iter().map(|&prior| if prior > 0.0 { prior.powf(-balance) } else { 0.0 }).collect();
        Ok(Self { classes: classes.into(), priors, leanings })
    }

    /// The classes to choose from.
    pub fn classes(&self) -> &Classes<L> {
        &self.classes
    }

    /// Each class's share of the training rows.
    pub fn priors(&self) -> &[f64] {
        &self.priors
    }
}

impl<L: Label> DecisionRule<L> {
    /// The prediction with one label, given the probability of each class.
    ///
    /// # Panics
    ///
    /// Unless there is one probability for each class.
    pub fn decide(&self, probabilities: Vec<f64>) -> Prediction<L> {
        let leant = probabilities.iter().zip(&self.leanings).map(|(probability, leaning)| probability * leaning);
        let winner = self.classes.best_of(leant);
        self.with_labels(probabilities, vec![winner])
    }

    /// The prediction with the `chosen` classes, for a model that gives several labels by a rule of its own.
    ///
    /// # Panics
    ///
    /// Unless there is one probability for each class, and each of `chosen` is the index of one.
    pub fn with_labels(&self, probabilities: Vec<f64>, mut chosen: Vec<usize>) -> Prediction<L> {
        assert!(probabilities.len() == self.classes.len() && chosen.iter().all(|&class| class < self.classes.len()));
        chosen.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
        Prediction { classes: Arc::clone(&self.classes), probabilities, chosen: Ok(chosen) }
    }

    /// The prediction with no label, whose probabilities are the priors.
    pub fn abstain(&self, reason: NoAnswer) -> Prediction<L> {
        Prediction { classes: Arc::clone(&self.classes), probabilities: self.priors.clone(), chosen: Err(reason) }
    }

    /// The predictions of a batch, with no answer for each row that failed.
    pub fn carry_on(&self, rows: impl IntoIterator<Item = Result<Prediction<L>>>) -> Vec<Prediction<L>> {
        let unusable = |error: Error| self.abstain(NoAnswer::Unusable(error.to_string()));
        rows.into_iter().map(|row| row.unwrap_or_else(unusable)).collect()
    }

    /// Checks what [`new`](Self::new) guarantees, for a rule that came from a file.
    ///
    /// # Errors
    ///
    /// Unless the classes [are sound](Classes::validate), each with a prior from 0 to 1 and a finite leaning from 0.
    pub fn validate(&self) -> Result<()> {
        self.classes.validate()?;
        Error::check_count("priors", self.classes.len(), self.priors.len())?;
        Error::check_count("leanings", self.classes.len(), self.leanings.len())?;
        Error::check_within("priors", 0.0..=1.0, &self.priors)?;
        Error::check_within("leanings", 0.0..=f64::MAX, &self.leanings)
    }
}

impl DecisionRule<Emotion> {
    /// The same rule with each emotion's name as its label.
    pub fn named(&self) -> DecisionRule<String> {
        DecisionRule {
            classes: self.classes.named().into(),
            priors: self.priors.clone(),
            leanings: self.leanings.clone(),
        }
    }
}

fn to_json<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::to_string(value).map_err(S::Error::custom)?.serialize(serializer)
}

fn from_json<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    serde_json::from_str(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}
