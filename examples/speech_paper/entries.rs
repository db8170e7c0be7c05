//! Lists the utterances of any kind of corpus.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use affect_core::ndarray::ArrayView1;
use affect_corpora::{
    Corpus, FeatureTable, LabelledFeatures, LabelledRecordings, Recordings, crema_d, emodb, iemocap, ravdess,
};
use affect_examples::warn;
use anyhow::{Result, bail, ensure};

use crate::Arguments;

/// An utterance that is yet to be measured.
pub struct Entry {
    pub id: String,
    pub speaker: String,
    pub label: String,
    pub source: Source,
}

pub enum Source {
    Features(Vec<f64>),
    Recording { audio: PathBuf, markers: Option<PathBuf> },
    LeftOut(&'static str),
}

/// The corpus's name and its utterances.
pub fn list(arguments: &Arguments) -> Result<(String, Vec<Entry>)> {
    let path = &arguments.corpus;
    let is_table = if path.exists() { !path.is_dir() } else { path.extension().is_some() };
    let corpus = if is_table { None } else { Some(Corpus::of_speech(path)?) };
    ensure!(
        corpus == Some(Corpus::Iemocap)
            || !(arguments.no_markers || arguments.separate_excited || arguments.marker_pairs.is_some()),
        "--marker-pairs, --no-markers and --separate-excited apply to IEMOCAP alone"
    );
    let entries = match corpus {
        None => list_table(arguments)?,
        Some(Corpus::EmoDb) => list_recordings(emodb::read(path)?),
        Some(Corpus::Ravdess) => list_recordings(ravdess::read(path)?),
        Some(Corpus::CremaD) => list_recordings(crema_d::read(path)?),
        Some(Corpus::Iemocap) => list_iemocap(arguments)?,
        Some(other) => bail!("{other} is not a corpus of speech"),
    };
    Ok((corpus.map_or_else(|| "The table".into(), |corpus| corpus.to_string()), entries))
}

/// A table is one of features if it can be, unless a column of paths is named.
fn list_table(arguments: &Arguments) -> Result<Vec<Entry>> {
    let table = &arguments.corpus;
    let mut columns = arguments.columns();
    if let Some(column) = &arguments.path_column {
        columns = columns.path(column);
    } else {
        let fault = match LabelledFeatures::read(table, &columns) {
            Ok(features) => return list_features(features, arguments),
            Err(fault) => fault,
        };
        match Recordings::read(table, &columns) {
            Err(other) if other.to_string() == fault.to_string() => bail!(fault),
            Err(other) => bail!("as a table of features, {fault}\nas a table of recordings, {other}"),
            // It may have been meant as features.
            Ok(Recordings { ids: Some(_), .. }) => warn(format_args!("measuring the recordings, since {fault}")),
            Ok(_) => {}
        }
    }
    let recordings = LabelledRecordings::read(table, &columns)?;
    ensure!(recordings.speakers.is_some(), "{}: the method needs each recording's `speaker`", table.display());
    Ok(list_recordings(recordings))
}

fn list_features(table: LabelledFeatures, arguments: &Arguments) -> Result<Vec<Entry>> {
    ensure!(arguments.encoder.is_none(), "--encoder needs audio, and a table of features has none");
    let LabelledFeatures { features, speakers, labels, .. } = table;
    warn_of_ignored_columns(&arguments.corpus, &features);
    let rows = features.ids().iter().zip(features.values().rows()).zip(speakers).zip(labels);
    let entry = |(((id, row), speaker), label): (((&String, ArrayView1<'_, f64>), _), _)| Entry {
        id: id.clone(),
        speaker,
        label,
        source: Source::Features(row.to_vec()),
    };
    Ok(rows.map(entry).collect())
}

fn list_recordings(recordings: LabelledRecordings) -> Vec<Entry> {
    let LabelledRecordings { paths, labels, speakers, .. } = recordings;
    let stems_differ = BTreeSet::from_iter(paths.iter().map(|path| path.file_stem())).len() == paths.len();
    let entry = |((audio, label), speaker): ((PathBuf, _), _)| {
        let id = audio.file_stem().filter(|_| stems_differ).unwrap_or(audio.as_os_str()).to_string_lossy().into_owned();
        Entry { id, speaker, label, source: Source::Recording { audio, markers: None } }
    };
    paths.into_iter().zip(labels).zip(speakers.into_iter().flatten()).map(entry).collect()
}

fn list_iemocap(arguments: &Arguments) -> Result<Vec<Entry>> {
    let entry = |turn: iemocap::Utterance| {
        let source = match turn.markers {
            _ if arguments.no_markers => Source::Recording { audio: turn.audio, markers: None },
            markers @ Some(_) => Source::Recording { audio: turn.audio, markers },
            None if turn.wears_markers => {
                Source::LeftOut("with no file of markers (--no-markers uses the audio alone)")
            }
            None => Source::LeftOut("whose speaker wears no markers"),
        };
        let label = if turn.label == "excited" && !arguments.separate_excited { "happy".into() } else { turn.label };
        Entry { id: turn.id, speaker: turn.speaker, label, source }
    };
    Ok(iemocap::read(&arguments.corpus)?.into_iter().map(entry).collect())
}

pub fn warn_of_ignored_columns(path: &Path, table: &FeatureTable) {
    if !table.ignored_columns().is_empty() {
        warn(format_args!("{}: ignoring the columns with no number: {:?}", path.display(), table.ignored_columns()));
    }
}
