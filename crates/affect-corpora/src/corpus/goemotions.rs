//! GoEmotions (Demszky et al., 2020): 54,263 English Reddit comments, each with one or more of 28 labels.
//!
//! ```no_run
//! use affect_corpora::goemotions;
//!
//! assert_eq!(goemotions::read("data/goemotions")?.test.scores.dim(), (5427, 28));
//! assert_eq!(goemotions::read_ekman("data/goemotions")?.test.texts.len(), 4968);
//! # Ok::<(), affect_corpora::Error>(())
//! ```

use std::path::Path;

use super::{Folder, indicators};
use crate::table::Table;
use crate::{Corpus, LabelledTexts, Result, ScoredTexts, Splits};

/// Each label in the order of its number, with its group in the authors' mapping to Ekman's emotions.
pub const EKMAN_GROUPS: [(&str, &str); 28] = [
    ("admiration", "joy"),
    ("amusement", "joy"),
    ("anger", "anger"),
    ("annoyance", "anger"),
    ("approval", "joy"),
    ("caring", "joy"),
    ("confusion", "surprise"),
    ("curiosity", "surprise"),
    ("desire", "joy"),
    ("disappointment", "sadness"),
    ("disapproval", "anger"),
    ("disgust", "disgust"),
    ("embarrassment", "sadness"),
    ("excitement", "joy"),
    ("fear", "fear"),
    ("gratitude", "joy"),
    ("grief", "sadness"),
    ("joy", "joy"),
    ("love", "joy"),
    ("nervousness", "fear"),
    ("optimism", "joy"),
    ("pride", "joy"),
    ("realization", "surprise"),
    ("relief", "joy"),
    ("remorse", "sadness"),
    ("sadness", "sadness"),
    ("surprise", "surprise"),
    ("neutral", "neutral"),
];

/// Reads `train.tsv`, `dev.tsv` and `test.tsv` in or below `folder`, with 0 or 1 for each of the 28 labels.
///
/// # Errors
///
/// [`Error::MissingCorpus`](crate::Error::MissingCorpus) if one of the files is not there. It also fails if one is
/// there twice, cannot be read or has no rows, or a label is not a number from 0 to 27.
pub fn read(folder: impl AsRef<Path>) -> Result<Splits<ScoredTexts>> {
    let folder = Folder::list(Corpus::GoEmotions, folder.as_ref())?;
    let split = |name| read_split(folder.file(name)?);
    Ok(Splits { train: split("train.tsv")?, dev: split("dev.tsv")?, test: split("test.tsv")? })
}

/// Reads the comments whose labels all fall in one of the [`EKMAN_GROUPS`], under that group's name.
///
/// # Errors
///
/// As [`read`].
pub fn read_ekman(folder: impl AsRef<Path>) -> Result<Splits<LabelledTexts>> {
    let Splits { train, dev, test } = read(folder)?;
    Ok(Splits { train: ekman(&train), dev: ekman(&dev), test: ekman(&test) })
}

fn read_split(path: &Path) -> Result<ScoredTexts> {
    let mut table = Table::without_header(path, &["text", "labels", "id"])?;
    let mut split = ScoredTexts::new(&EKMAN_GROUPS.map(|(label, _)| label));
    while let Some(row) = table.next_row()? {
        let scores = indicators(row.cell(1), 0, EKMAN_GROUPS.len()).map_err(|cause| table.error(row.line, cause))?;
        split.push(row.cell(0), &scores, row.line);
    }
    table.check_rows(split.texts.len())?;
    Ok(split)
}

fn ekman(split: &ScoredTexts) -> LabelledTexts {
    let mut single = LabelledTexts::default();
    for ((text, scores), &line) in split.texts.iter().zip(split.scores.rows()).zip(&split.lines) {
        let mut groups =
            scores.iter().zip(EKMAN_GROUPS).filter(|&(&score, _)| score > 0.0).map(|(_, (_, group))| group);
        if let Some(group) = groups.next()
            && groups.all(|other| other == group)
        {
            single.push(text, group, line);
        }
    }
    single
}
