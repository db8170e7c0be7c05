//! The emotion task of TweetEval (Barbieri et al., 2020; from Mohammad et al., 2018): 5,052 English tweets.

use std::collections::HashMap;
use std::path::Path;

use super::Folder;
use crate::error::excerpt;
use crate::lines::Lines;
use crate::{Corpus, Error, LabelledTexts, Result, Splits};

/// Reads the task's folder, or a checkout of the whole benchmark.
///
/// The labels are those of `mapping.txt`: `anger`, `joy`, `optimism` and `sadness`.
///
/// ```no_run
/// let tweets = affect_corpora::tweeteval::read("tweeteval/datasets/emotion")?;
/// assert_eq!(tweets.train.texts.len(), 3257);
/// # Ok::<(), affect_corpora::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::MissingCorpus`] if `mapping.txt`, or the texts or labels of a split, are not there. It also fails if a file
/// is there twice or cannot be read, a label is not in the mapping, or a split is empty or has not one label for each
/// text.
pub fn read(folder: impl AsRef<Path>) -> Result<Splits<LabelledTexts>> {
    let task = folder.as_ref().join("datasets/emotion");
    let folder = Folder::list(Corpus::TweetEval, if task.is_dir() { &task } else { folder.as_ref() })?;
    let mapping = read_mapping(folder.file("mapping.txt")?)?;
    let split = |name| {
        read_split(folder.file(&format!("{name}_text.txt"))?, folder.file(&format!("{name}_labels.txt"))?, &mapping)
    };
    Ok(Splits { train: split("train")?, dev: split("val")?, test: split("test")? })
}

fn read_mapping(path: &Path) -> Result<HashMap<String, String>> {
    let (mut lines, mut mapping) = (Lines::open(path)?, HashMap::new());
    while let Some(line) = lines.next_filled()? {
        let fields = line.text.trim().split_once(char::is_whitespace);
        let (code, label) = fields.ok_or_else(|| lines.error(line.number, "expected a number and a label"))?;
        mapping.insert(code.to_owned(), label.trim().to_owned());
    }
    Ok(mapping)
}

/// Line n of one file is the label of line n of the other.
fn read_split(texts: &Path, labels: &Path, mapping: &HashMap<String, String>) -> Result<LabelledTexts> {
    let (mut texts, mut labels) = (Lines::open(texts)?, Lines::open(labels)?);
    let mut split = LabelledTexts::default();
    while let Some(code) = labels.next_filled()? {
        let unknown = || labels.error(code.number, format!("mapping.txt has no label {}", excerpt(&code.text)));
        let label = mapping.get(code.text.trim()).ok_or_else(unknown)?;
        let text = texts.next_line()?.ok_or_else(|| labels.error(code.number, "there are more labels than texts"))?;
        split.push(&text.text, label, text.number);
    }
    match texts.next_filled()? {
        Some(text) => Err(texts.error(text.number, "there are more texts than labels")),
        None if split.texts.is_empty() => Err(Error::file(texts.path(), "the file is empty")),
        None => Ok(split),
    }
}
