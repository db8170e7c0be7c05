//! Each kind of model that takes a matrix, loaded and then applied.
#![no_main]

use affect_ahc_glr::{Agglomerative, AgglomerativeModel, Covariance, Stop};
use affect_core::ndarray::{Array2, array};
use affect_core::prelude::*;
use affect_core::{Dense, Error, Pipeline, Scaler};
use affect_fuzz::{Case, assert_finite};
use affect_metrics::{GridSearch, KFold};
use affect_pfa::{Pca, Pfa};
use affect_profiles::{EmotionProfiles, NaiveBayes};
use affect_svm::{Calibrated, Kernel, KernelSvm, LinearSvm, LinearSvr, MultiLabelSvm, MultiTargetSvr, Multiclass};
use affect_svm::{SigmoidCalibrator, SoftmaxCalibrator};
use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

affect_fuzz::target!(cases);

/// The seeds are fitted here, which reaches more variants than the crates' fixtures hold.
fn cases() -> Vec<Case> {
    let x =
        &array![[2.0, 0.0, 0.5], [3.0, 1.0, 0.0], [0.0, 2.0, 1.0], [1.0, 4.0, 0.0], [0.0, 1.0, 3.0], [1.0, 0.0, 2.0]];
    let labels = &[0usize, 0, 1, 1, 2, 2][..];
    let sets = &labels.iter().map(|&label| [label == 0, label == 1, label > 0]).collect::<Vec<_>>();
    let targets = &x.column(0).to_vec();
    let polynomial = Kernel::Polynomial { degree: 2, offset: 1.0 };
    let clustering = Agglomerative::new().stop(Stop::Count(2));
    vec![
        case(Scaler::new().fit(x), transform),
        case(Pca::new().components(2).fit(x), transform),
        case(Pfa::new().features(2).fit(x), transform),
        case(clustering.fit(x), cluster),
        case(clustering.covariance(Covariance::Diagonal).fit(x), cluster),
        case(LinearSvm::new().fit(x, labels), classify),
        case(LinearSvm::new().multiclass(Multiclass::OneVsOne).fit(x, labels), classify),
        case(KernelSvm::new().fit(x, labels), classify),
        case(KernelSvm::new().kernel(polynomial).multiclass(Multiclass::OneVsOne).fit(x, labels), classify),
        case(MultiLabelSvm::new(LinearSvm::new()).fit(x, sets), |model| Ok(apply(|x| model.predict(x)).map(drop)?)),
        case(LinearSvr::new().fit(x, targets), |model| finite(&apply(|x| model.predict(x))?)),
        case(MultiTargetSvr::new(LinearSvr::new()).fit(x, &[[1.0, 2.0], [0.0, 3.0]].repeat(3)), |model| {
            finite(apply(|x| model.predict(x))?.iter().flatten())
        }),
        case(SoftmaxCalibrator::new().fit(x, labels), transform),
        case(SigmoidCalibrator::new().fit(x, sets), transform),
        case(Calibrated::new(LinearSvm::new()).folds(2).fit(x, labels), classify),
        case(NaiveBayes::new().fit(x, labels), classify),
        case(EmotionProfiles::new().fit(x, labels), transform),
        case(GridSearch::new([LinearSvm::new()]).folds(KFold::new(2)).fit(x, labels), classify),
        case(Pipeline::new(Scaler::new(), LinearSvm::new()).fit(x, labels), classify),
    ]
}

fn case<M>(fitted: Result<M, Error>, apply: fn(&M) -> Result<()>) -> Case
where
    M: ModelFile + Serialize + DeserializeOwned + 'static,
{
    Case::model(&fitted.and_then(|model| model.to_bytes()).unwrap(), apply)
}

/// Calls `method` with rows of the width that it asks for, of small and large numbers.
fn apply<T>(method: impl Fn(&Dense) -> Result<T, Error>) -> Result<T, Error> {
    let values = [0.0, 1.0, -0.5, 1e6, -1e6];
    let rows =
        |width| Array2::from_shape_fn((values.len(), width), |(row, column)| values[row.saturating_sub(column % 2)]);
    match method(&rows(3)) {
        Err(Error::Mismatch { expected, .. }) if expected <= 1024 => method(&rows(expected)),
        result => result,
    }
}

fn finite<'a>(values: impl IntoIterator<Item = &'a f64>) -> Result<()> {
    assert_finite(values);
    Ok(())
}

fn transform(model: &impl Transform<Dense, Output = Dense>) -> Result<()> {
    finite(&apply(|x| model.transform(x))?)
}

fn classify(model: &impl Classify<Dense>) -> Result<()> {
    let scores = apply(|x| model.scores(x))?;
    assert_eq!(scores.dim(), (apply(|x| model.predict(x))?.len(), model.classes().len()));
    finite(&scores)
}

fn cluster(model: &AgglomerativeModel) -> Result<()> {
    assert!(model.labels().iter().all(|&label| label < model.cluster_count()));
    assert_finite(&model.dendrogram().linkage_matrix());
    model.dendrogram().cut(model.dendrogram().leaf_count())?;
    assert!(apply(|x| model.predict(x))?.iter().all(|&label| label < model.cluster_count()));
    transform(model)
}
