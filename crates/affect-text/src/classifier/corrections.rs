use affect_core::{Classes, Context, Emotion, Error, Result};

use super::few_labels::{Labels, bundled};
use super::{OneLabel, TextClassifier, TextClassifierModel, class_sizes};
use crate::limits::MAX_FEW_TEXTS;
use crate::training::{Entry, Trainer, in_own_order};

/// The rows that the ready model's own mix of emotions is worth.
const READY_ROWS: f64 = 10.0;

impl TextClassifier {
    /// [`english`](crate::english), amended by a few of your own texts with their right `labels`.
    ///
    /// Unlike [`fit`](crate::prelude::Fit::fit), it keeps all seven emotions, even those that no label has, and it reads
    /// mail and declines other languages as the ready model does. It also learns how common each emotion is, so give it
    /// texts that the ready model gets right along with its mistakes.
    /// It takes a few dozen to count on a gain.
    ///
    /// ```
    /// use affect_text::{Context, Emotion, TextClassifier};
    ///
    /// let texts = ["The build is red again", "Another red build", "The build is green", "Merged the patch"];
    /// let labels = [Emotion::Anger, Emotion::Anger, Emotion::Joy, Emotion::Neutral];
    /// let model = TextClassifier::new().correct(&texts, &labels, &Context::new())?;
    /// assert_eq!(model.classify("Red build again")?.label(), Some(&Emotion::Anger));
    /// assert_eq!(model.classify("I'm scared to deploy")?.label(), Some(&Emotion::Fear));
    /// # Ok::<(), affect_text::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [fitting](TextClassifier#errors), except that one class is enough, and past [`MAX_FEW_TEXTS`] texts.
    pub fn correct<S: AsRef<str>>(
        &self,
        texts: &[S],
        labels: &[Emotion],
        context: &Context<'_>,
    ) -> Result<TextClassifierModel<Emotion>> {
        Error::check_share("balance", self.balance)?;
        Error::check_at_most("texts to correct the ready model with", MAX_FEW_TEXTS, texts.len())?;
        let class_of_row = Vec::from_iter(labels.iter().map(|&emotion| emotion as usize));
        in_own_order(texts, &class_of_row, Emotion::ALL.len(), context, |texts, truth, context| {
            let counts = labels.iter().map(|label| (label, 1)).chain(Emotion::ALL.iter().map(|emotion| (emotion, 0)));
            let classes = Classes::from_counts(counts)?;
            let weights = context.weights_or_ones(texts.len())?;
            let sizes = class_sizes(&truth, &weights, classes.len());
            let task = OneLabel::new(truth, &weights, &sizes);
            // Inner folds would judge settings without the ready model, and on only some of its classes.
            let trainer = Trainer { settings: Some(self.trainer.settings.unwrap_or_default()), ..self.trainer.clone() };
            let plan = trainer.plan(texts, &task, Entry::Always, context)?;
            let ready = bundled(&plan).expect("it is bundled");
            let expected = Vec::from_iter(ready.rule.priors().iter().map(|share| share * READY_ROWS));
            let rule =
                self.rule(classes, &Vec::from_iter(sizes.iter().zip(&expected).map(|(own, more)| own + more)))?;
            let model =
                self.fit_few(Labels { texts, rule, task: &task, weights, expected }, plan, Some(ready), context)?;
            Ok(TextClassifierModel { messages: ready.messages.clone(), ..model })
        })
    }
}
