use std::collections::BTreeMap;

use affect_ahc_glr::Agglomerative;
use affect_core::prelude::*;
use affect_core::{Context, Dense, Error, Groups, Label, Result, Rows, Select, scale_within_groups};
use affect_metrics::{Folds, KFold, Split, cross_validate};
use affect_pfa::Pfa;
use affect_svm::KernelSvm;

use crate::{ClusterProfiles, EmotionProfiles, HeldOutSpeaker, NaiveBayes, Outcome, System};

/// The paper's experiment (sections 3 to 5), which compares cluster profiles with emotion profiles.
///
/// Each speaker's features are first z-normalised by all of that speaker's rows, with no label read. Then, with
/// each speaker held out in turn:
///
/// 1. features are selected on the other speakers' rows, of all emotions;
/// 2. those rows are clustered;
/// 3. profiles are learnt: over the clusters, and over the test emotions;
/// 4. naive Bayes classifies the held-out speaker's profiles, leaving one out at a time.
///
/// ```
/// use affect_profiles::{Groups, Protocol, System, ndarray::Array2};
///
/// // Three speakers, each with a pitch of their own that rises when they are angry.
/// let speakers = Groups::new(&Vec::from_iter((0..36).map(|row| row / 12)));
/// let labels = ["sad", "angry"].repeat(18);
/// let pitch = Array2::from_shape_fn((36, 1), |(row, _)| (100 + 50 * (row / 12) + 40 * (row % 2) + row % 5) as f64);
///
/// let outcome = Protocol::new().cluster_counts([2, 3]).run(&pitch, &labels, &speakers, &["angry", "sad"])?;
/// assert_eq!(outcome.predictions[&System::Features], outcome.truth);
/// assert_eq!(outcome.speakers[0].profiles[&System::ClusterProfile(3)].dim(), (12, 3));
/// # Ok::<(), affect_profiles::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Protocol<S = Pfa, F = KernelSvm> {
    selection: S,
    classifier: F,
    steps: Steps,
}

/// The parameters whose types are fixed.
#[derive(Clone, Debug)]
struct Steps {
    clustering: Agglomerative,
    cluster_counts: Vec<usize>,
    naive_bayes: NaiveBayes,
    folds: Option<usize>,
    guide: Option<Dense>,
}

/// The rows of one run, normalised by speaker.
struct Corpus<'a> {
    x: Dense,
    guide: Option<Dense>,
    speakers: &'a Groups,
    /// The place of each row's label among the test emotions.
    emotions: Vec<Option<usize>>,
}

impl Default for Protocol {
    fn default() -> Self {
        let steps = Steps {
            clustering: Agglomerative::new().ridge(0.1),
            cluster_counts: (3..=19).step_by(2).collect(),
            naive_bayes: NaiveBayes::new(),
            folds: None,
            guide: None,
        };
        Self { selection: Pfa::new(), classifier: KernelSvm::new(), steps }
    }
}

impl Protocol {
    /// The paper's settings: 20 features by PFA, 3 to 19 clusters, and RBF support vector machines.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<S, F> Protocol<S, F> {
    /// Sets step 1: any unsupervised transformer whose columns have about unit variance.
    pub fn selection<T>(self, selection: T) -> Protocol<T, F> {
        Protocol { selection, classifier: self.classifier, steps: self.steps }
    }

    /// Sets step 2. The default is GLR with full covariances and a ridge of 0.1.
    pub fn clustering(mut self, clustering: Agglomerative) -> Self {
        self.steps.clustering = clustering;
        self
    }

    /// Makes step 2 cluster the rows of `guide`, one for each utterance, in place of the selected features.
    ///
    /// This is not in the paper. Clusters follow the largest variance, which in features of audio is the speaker's and
    /// the words'. A guide in which it is the emotion's, such as the log-probabilities of a model from another corpus,
    /// steers them. It is normalised by speaker as the features are, and step 3 still learns from the features alone.
    /// [`System::Guide`] joins the outcome as a control.
    pub fn guide(mut self, guide: Dense) -> Self {
        self.steps.guide = Some(guide);
        self
    }

    /// Holds the speakers out in this many groups, which is quicker where they are many. The paper holds out each alone.
    ///
    /// Step 4 still keeps to one speaker at a time.
    pub fn folds(mut self, folds: usize) -> Self {
        self.steps.folds = Some(folds);
        self
    }

    /// Sets the numbers of clusters to try.
    pub fn cluster_counts(mut self, counts: impl IntoIterator<Item = usize>) -> Self {
        self.steps.cluster_counts = counts.into_iter().collect();
        self
    }

    /// Sets the classifier of step 3.
    pub fn classifier<G>(self, classifier: G) -> Protocol<S, G> {
        Protocol { selection: self.selection, classifier, steps: self.steps }
    }

    /// Sets step 4.
    pub fn naive_bayes(mut self, naive_bayes: NaiveBayes) -> Self {
        self.steps.naive_bayes = naive_bayes;
        self
    }
}

impl<S, F> Protocol<S, F>
where
    S: Fit<Dense, Model: Transform<Dense, Output = Dense>> + Sync,
    F: Fit<Dense, [usize], Model: Classify<Dense>> + Clone + Sync,
{
    /// Runs the experiment on utterances `x`, testing the rows whose label is one of `emotions`.
    ///
    /// # Errors
    ///
    /// If the labels, speakers or guide have other rows than `x`, there are fewer than two speakers or emotions, an
    /// emotion has no row, or a step cannot be fitted.
    pub fn run<L: Label>(
        &self,
        x: &(impl Rows + ?Sized),
        labels: &[L],
        speakers: &Groups,
        emotions: &[L],
    ) -> Result<Outcome<L>> {
        self.run_with(x, labels, speakers, emotions, &Context::new())
    }

    /// [`run`](Self::run) with progress reports.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), or if the callback cancels the work.
    pub fn run_with<L: Label>(
        &self,
        x: &(impl Rows + ?Sized),
        labels: &[L],
        speakers: &Groups,
        emotions: &[L],
        context: &Context<'_>,
    ) -> Result<Outcome<L>> {
        let x = scale_within_groups(x, speakers)?;
        Error::check_count("labels", x.nrows(), labels.len())?;
        Error::check_at_least("speakers", 2, speakers.count())?;
        Error::check_at_least("test emotions", 2, emotions.len())?;
        if let Some(absent) = emotions.iter().find(|emotion| !labels.contains(emotion)) {
            return Err(Error::Invalid(format!("no row has the test emotion {absent:?}")));
        }
        let corpus = Corpus {
            guide: self.steps.normalised_guide(speakers)?,
            x,
            speakers,
            emotions: labels.iter().map(|label| emotions.iter().position(|emotion| emotion == label)).collect(),
        };

        let held_out = self.steps.folds(speakers)?.map(&context.progress_only(), |split, context| {
            let classify = |speaker: HeldOutSpeaker| {
                let predictions = self.steps.classify(&speaker, &labels.select_rows(&speaker.rows))?;
                Ok((speaker, predictions))
            };
            self.hold_out(&corpus, split, context)?.into_iter().map(classify).collect::<Result<Vec<_>>>()
        })?;
        let (speakers, by_speaker): (Vec<_>, Vec<_>) = held_out.into_iter().flatten().unzip();
        Error::check_at_least("speakers with two or more rows of the test emotions", 1, speakers.len())?;

        let mut tested: Vec<(usize, usize, usize)> = Vec::new();
        for (speaker, HeldOutSpeaker { rows, .. }) in speakers.iter().enumerate() {
            tested.extend(rows.iter().enumerate().map(|(position, &row)| (row, speaker, position)));
        }
        tested.sort_unstable();
        let in_row_order =
            |system| tested.iter().map(|&(_, speaker, at)| by_speaker[speaker][&system][at].clone()).collect();
        let predictions = by_speaker[0].keys().map(|&system| (system, in_row_order(system))).collect();
        let rows: Vec<usize> = tested.iter().map(|&(row, ..)| row).collect();
        Ok(Outcome { truth: labels.select_rows(&rows), rows, predictions, speakers })
    }

    /// Steps 1 to 3, for each speaker whom `split` tests.
    fn hold_out(&self, corpus: &Corpus<'_>, split: &Split, context: &Context<'_>) -> Result<Vec<HeldOutSpeaker>> {
        let tested = corpus.tested_rows(split);
        if tested.is_empty() {
            return Ok(Vec::new());
        }
        let others = corpus.x.select_rows(&split.train);
        let selection = self.selection.fit_with(&others, &(), context)?;
        let others = selection.transform(&others)?;

        let guide = corpus.guide.as_ref().map(|guide| guide.select_rows(&split.train));
        let dendrogram = self.steps.clustering.dendrogram_with(guide.as_ref().unwrap_or(&others), context)?;
        let mut speakers = Vec::new();
        for rows in tested {
            let mut profiles = BTreeMap::from([(System::Features, selection.transform(&corpus.x.select_rows(&rows))?)]);
            profiles.extend(corpus.guide.as_ref().map(|guide| (System::Guide, guide.select_rows(&rows))));
            speakers.push(HeldOutSpeaker {
                rows,
                training_rows: split.train.clone(),
                dendrogram: dendrogram.clone(),
                profiles,
            });
        }

        for &count in &self.steps.cluster_counts {
            let estimator = ClusterProfiles::new().clusters(count).classifier(self.classifier.clone());
            let model = estimator.fit_dendrogram(&others, &dendrogram, context)?;
            add_profiles(&mut speakers, System::ClusterProfile(count), &model)?;
        }

        let labelled = split.train.iter().enumerate().filter_map(|(at, &row)| Some((at, corpus.emotions[row]?)));
        let (labelled, emotions): (Vec<usize>, Vec<usize>) = labelled.unzip();
        let estimator = EmotionProfiles::new().classifier(self.classifier.clone());
        let model = estimator.fit_with(&others.select_rows(&labelled), &emotions[..], context)?;
        add_profiles(&mut speakers, System::EmotionProfile, &model)?;
        Ok(speakers)
    }
}

fn add_profiles(
    speakers: &mut [HeldOutSpeaker],
    system: System,
    model: &impl Transform<Dense, Output = Dense>,
) -> Result<()> {
    for HeldOutSpeaker { profiles, .. } in speakers {
        profiles.insert(system, model.transform(&profiles[&System::Features])?);
    }
    Ok(())
}

impl Corpus<'_> {
    /// Each held-out speaker's rows of the test emotions, if there are enough to leave one out.
    fn tested_rows(&self, split: &Split) -> Vec<Vec<usize>> {
        let mut by_speaker = vec![Vec::new(); self.speakers.count()];
        for &row in split.test.iter().filter(|&&row| self.emotions[row].is_some()) {
            by_speaker[self.speakers.ids()[row]].push(row);
        }
        by_speaker.retain(|rows| rows.len() >= 2);
        by_speaker
    }
}

impl Steps {
    fn normalised_guide(&self, speakers: &Groups) -> Result<Option<Dense>> {
        let Some(guide) = &self.guide else { return Ok(None) };
        Error::check_count("rows of the guide", speakers.ids().len(), guide.nrows())?;
        scale_within_groups(guide, speakers).map(Some)
    }

    fn folds(&self, speakers: &Groups) -> Result<Folds> {
        match self.folds {
            None => Folds::leave_one_group_out(speakers),
            Some(folds) => KFold::new(folds).grouped(&vec![(); speakers.ids().len()], speakers),
        }
    }

    /// Step 4.
    fn classify<L: Label>(&self, speaker: &HeldOutSpeaker, labels: &[L]) -> Result<BTreeMap<System, Vec<L>>> {
        let folds = Folds::leave_one_out(labels.len())?;
        let answers = |profiles: &Dense| cross_validate(&self.naive_bayes, profiles, labels, &folds);
        speaker.profiles.iter().map(|(&system, profiles)| Ok((system, answers(profiles)?.concat()))).collect()
    }
}
