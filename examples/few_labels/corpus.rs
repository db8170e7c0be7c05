//! Texts and recordings behind one interface.

use std::path::Path;

use affect_core::{Context, Emotion, Groups, Prediction, Result, prelude::*};
use affect_corpora::{Columns, LabelledRecordings, LabelledTexts, Recordings, Texts};
use affect_metrics::ConfusionMatrix;
use affect_speech::{Extractor, Recording, SpeechClassifier, SpeechClassifierModel};
use affect_text::{TextClassifier, TextClassifierModel};
use anyhow::Context as _;

pub struct Corpus<M: Medium> {
    /// As a model is tested on them.
    pub rows: Vec<M::Row>,
    pub labels: Vec<String>,
    /// What stays on one side of a draw.
    pub groups: Groups,
}

pub trait Medium: Sized {
    type Row: Clone + Send + Sync;
    type Model: Recognise<[Self::Row], Label = String>;
    const SCORE: &str;

    fn read(table: &Path, context: &Context<'_>) -> anyhow::Result<Corpus<Self>>;
    fn read_unlabelled(table: &Path, context: &Context<'_>) -> anyhow::Result<Vec<Self::Row>>;
    fn score(confusion: &ConfusionMatrix<String>) -> f64;
    /// `row` with the name of its `group`, where training can use that.
    fn in_group(row: &Self::Row, group: usize) -> Self::Row;

    fn ready(rows: &[Self::Row]) -> Result<Vec<Prediction<Emotion>>>;
    fn fit(rows: &[Self::Row], labels: &[String], unlabelled: &[Self::Row], clusters: bool) -> Result<Self::Model>;
    fn correct(rows: &[Self::Row], labels: &[Emotion]) -> Result<Self::Model>;
    fn suggest(model: Option<&Self::Model>, rows: &[Self::Row], count: usize) -> Result<Vec<usize>>;
}

pub struct Text;

impl Medium for Text {
    type Row = String;
    type Model = TextClassifierModel;
    const SCORE: &str = "macro-F1";

    fn read(table: &Path, _: &Context<'_>) -> anyhow::Result<Corpus<Self>> {
        let LabelledTexts { texts, labels, .. } = LabelledTexts::read(table, &Columns::new())?;
        Ok(Corpus { groups: Groups::new(&texts), rows: texts, labels })
    }

    fn read_unlabelled(table: &Path, _: &Context<'_>) -> anyhow::Result<Vec<String>> {
        Texts::open(table, &Columns::new())?.map(|row| Ok(row?.text)).collect()
    }

    fn score(confusion: &ConfusionMatrix<String>) -> f64 {
        confusion.macro_f1()
    }

    fn in_group(text: &String, _: usize) -> String {
        text.clone()
    }

    fn ready(texts: &[String]) -> Result<Vec<Prediction<Emotion>>> {
        affect_text::english().classify_all(texts)
    }

    fn fit(texts: &[String], labels: &[String], unlabelled: &[String], clusters: bool) -> Result<Self::Model> {
        let classifier = TextClassifier::new().unlabelled(unlabelled);
        if clusters { classifier } else { classifier.cluster_profiles(0) }.fit(texts, labels)
    }

    fn correct(texts: &[String], labels: &[Emotion]) -> Result<Self::Model> {
        Ok((&TextClassifier::new().correct(texts, labels, &Context::new())?).into())
    }

    fn suggest(model: Option<&Self::Model>, texts: &[String], count: usize) -> Result<Vec<usize>> {
        match model {
            Some(model) => model.suggest(texts, count, &Context::new()),
            None => affect_text::suggest(texts, count, &Context::new()),
        }
    }
}

pub struct Speech;

impl Medium for Speech {
    type Row = Recording;
    type Model = SpeechClassifierModel;
    const SCORE: &str = "mean recall";

    fn read(table: &Path, context: &Context<'_>) -> anyhow::Result<Corpus<Self>> {
        let list = LabelledRecordings::read(table, &Columns::new())?;
        let speakers = list.speakers.with_context(|| format!("{} names no speakers", table.display()))?;
        let files = Vec::from_iter(list.paths.iter().map(Recording::file));
        let mut rows = Vec::new();
        let mut labels = Vec::new();
        let mut names = Vec::new();
        for (row, measured) in Extractor::new().measure_all(&files, context)?.into_iter().enumerate() {
            let measured = measured?;
            if measured.features().is_some() {
                rows.push(measured);
                labels.push(list.labels[row].clone());
                names.push(&speakers[row]);
            }
        }
        Ok(Corpus { rows, labels, groups: Groups::new(&names) })
    }

    fn read_unlabelled(table: &Path, context: &Context<'_>) -> anyhow::Result<Vec<Recording>> {
        let files = Vec::from_iter(Recordings::read(table, &Columns::new())?.paths.iter().map(Recording::file));
        Extractor::new().copies(0).measure_all(&files, context)?.into_iter().map(|measured| Ok(measured?)).collect()
    }

    fn score(confusion: &ConfusionMatrix<String>) -> f64 {
        confusion.mean_recall()
    }

    fn in_group(recording: &Recording, speaker: usize) -> Recording {
        recording.clone().speaker(speaker.to_string())
    }

    fn ready(recordings: &[Recording]) -> Result<Vec<Prediction<Emotion>>> {
        affect_speech::ready().classify_all(recordings)
    }

    fn fit(
        recordings: &[Recording],
        labels: &[String],
        unlabelled: &[Recording],
        clusters: bool,
    ) -> Result<Self::Model> {
        let classifier = SpeechClassifier::new().unlabelled(unlabelled);
        if clusters { classifier } else { classifier.cluster_profiles(0) }.fit(recordings, labels)
    }

    fn correct(recordings: &[Recording], labels: &[Emotion]) -> Result<Self::Model> {
        Ok((&SpeechClassifier::new().correct(recordings, labels, &Context::new())?).into())
    }

    fn suggest(model: Option<&Self::Model>, recordings: &[Recording], count: usize) -> Result<Vec<usize>> {
        match model {
            Some(model) => model.suggest(recordings, count, &Context::new()),
            None => affect_speech::suggest(recordings, count, &Context::new()),
        }
    }
}
