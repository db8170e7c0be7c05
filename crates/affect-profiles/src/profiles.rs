use affect_ahc_glr::{Agglomerative, Dendrogram};
use affect_core::ndarray::Array2;
use affect_core::prelude::*;
use affect_core::{Classes, Context, Error, Label, Result, Rows};
use affect_svm::KernelSvm;
use serde::{Deserialize, Serialize};

/// Emotion profiles (section 3.3 of the paper): a classifier's score for each labelled emotion, used as features.
///
/// The paper takes each SVM's distance from its hyperplane. The default's decision values are those times one
/// constant for each column, which naive Bayes ignores.
///
/// ```
/// use affect_profiles::{EmotionProfiles, ndarray::array, prelude::*};
/// use affect_svm::LinearSvm;
///
/// let x = array![[1.0, 0.0], [0.0, 1.0], [-1.0, -1.0]];
/// let model = EmotionProfiles::new().classifier(LinearSvm::new()).fit(&x, &["angry", "happy", "sad"])?;
/// let profile = model.transform(&array![[2.0, 0.0]])?;
/// assert!(profile[[0, 0]] > 0.0 && profile[[0, 2]] < 0.0); // angry, and not sad
/// # Ok::<(), affect_profiles::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct EmotionProfiles<F = KernelSvm> {
    classifier: F,
}

/// Cluster profiles (sections 3.2 and 3.3): as [`EmotionProfiles`], with GLR clusters in the place of emotions.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClusterProfiles<F = KernelSvm> {
    clustering: Agglomerative,
    clusters: usize,
    classifier: F,
}

/// Turns rows into profiles, with one column for each emotion or cluster in [`classes`](Labelled::classes).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProfileModel<M> {
    classifier: M,
}

impl Default for EmotionProfiles {
    fn default() -> Self {
        Self { classifier: KernelSvm::new() }
    }
}

impl EmotionProfiles {
    /// Profiles from one-vs-rest RBF support vector machines.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<F> EmotionProfiles<F> {
    /// Sets the classifier whose scores are the profile.
    pub fn classifier<G>(self, classifier: G) -> EmotionProfiles<G> {
        EmotionProfiles { classifier }
    }
}

impl<X: ?Sized, L: Label, F: Fit<X, [L]>> Fit<X, [L]> for EmotionProfiles<F> {
    type Model = ProfileModel<F::Model>;

    fn fit_with(&self, x: &X, labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        Ok(ProfileModel { classifier: self.classifier.fit_with(x, labels, context)? })
    }
}

impl Default for ClusterProfiles {
    fn default() -> Self {
        Self { clustering: Agglomerative::new(), clusters: 15, classifier: KernelSvm::new() }
    }
}

impl ClusterProfiles {
    /// Profiles over 15 clusters, the paper's best count, from one-vs-rest RBF support vector machines.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<F> ClusterProfiles<F> {
    /// Sets the number of clusters, which is the width of a profile.
    pub fn clusters(self, clusters: usize) -> Self {
        Self { clusters, ..self }
    }

    /// Sets how the dendrogram is built. It is cut at [`clusters`](Self::clusters), whatever its own stopping rule.
    pub fn clustering(self, clustering: Agglomerative) -> Self {
        Self { clustering, ..self }
    }

    /// Sets the classifier whose scores are the profile.
    pub fn classifier<G>(self, classifier: G) -> ClusterProfiles<G> {
        ClusterProfiles { clustering: self.clustering, clusters: self.clusters, classifier }
    }

    /// Clusters the rows of `x`, and learns to tell the clusters apart.
    ///
    /// # Errors
    ///
    /// If [the clustering](Agglomerative::dendrogram) fails, [`clusters`](Self::clusters) is below 2 or above the
    /// number of its leaves, or the classifier cannot be fitted.
    pub fn fit<X: Rows + ?Sized>(&self, x: &X) -> Result<ProfileModel<F::Model>>
    where
        F: Fit<X, [usize]>,
    {
        self.fit_with(x, &(), &Context::new())
    }

    /// Like [`fit`](Self::fit), from a `dendrogram` of `x` that is at hand. One serves every number of clusters.
    ///
    /// # Errors
    ///
    /// If [`clusters`](Self::clusters) is below 2 or above the number of leaves, or the classifier cannot be fitted, as
    /// when the dendrogram has other rows than `x`.
    pub fn fit_dendrogram<X: ?Sized>(
        &self,
        x: &X,
        dendrogram: &Dendrogram,
        context: &Context<'_>,
    ) -> Result<ProfileModel<F::Model>>
    where
        F: Fit<X, [usize]>,
    {
        check_clusters(self.clusters, dendrogram.leaf_count())?;
        let clusters = dendrogram.cut(self.clusters)?;
        Ok(ProfileModel { classifier: self.classifier.fit_with(x, &clusters, &context.progress_only())? })
    }
}

impl<X: Rows + ?Sized, F: Fit<X, [usize]>> Fit<X> for ClusterProfiles<F> {
    type Model = ProfileModel<F::Model>;

    fn fit_with(&self, x: &X, (): &(), context: &Context<'_>) -> Result<Self::Model> {
        check_clusters(self.clusters, x.as_matrix().check_for_fit()?.nrows())?;
        self.fit_dendrogram(x, &self.clustering.dendrogram_with(x, context)?, context)
    }
}

fn check_clusters(clusters: usize, rows: usize) -> Result<()> {
    if clusters < 2 {
        return Err(Error::parameter("clusters", "at least 2", clusters));
    }
    Error::check_at_least("rows for that many clusters", clusters, rows)
}

impl<M> ProfileModel<M> {
    /// The classifier whose scores are the profile.
    pub fn classifier(&self) -> &M {
        &self.classifier
    }
}

impl<M: Labelled> Labelled for ProfileModel<M> {
    type Label = M::Label;

    fn classes(&self) -> &Classes<M::Label> {
        self.classifier.classes()
    }
}

impl<X: ?Sized, M: Classify<X>> Transform<X> for ProfileModel<M> {
    type Output = Array2<f64>;

    fn transform(&self, x: &X) -> Result<Array2<f64>> {
        self.classifier.scores(x)
    }
}

impl<M: ModelFile> ModelFile for ProfileModel<M> {
    const KIND: &'static str = "profiles";

    fn kind() -> String {
        format!("{}({})", Self::KIND, M::kind())
    }

    fn class_names(&self) -> Vec<String> {
        self.classifier.class_names()
    }

    fn validate(&self) -> Result<()> {
        self.classifier.validate()
    }
}
