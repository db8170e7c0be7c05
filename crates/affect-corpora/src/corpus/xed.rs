//! The English part of XED (Öhman et al., 2020): lines of film subtitles, each with one or more of Plutchik's eight
//! emotions, or neutral.

use std::path::Path;

use super::{Folder, indicators};
use crate::lines::Lines;
use crate::{Corpus, Error, Result, ScoredTexts};

/// The labels, in the order of their numbers.
pub const LABELS: [&str; 9] =
    ["anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust", "neutral"];

/// Reads `en-annotated.tsv` and then `neu_en.txt`, in or below `folder`, with 0 or 1 for each of the [`LABELS`].
///
/// ```no_run
/// let subtitles = affect_corpora::xed::read("XED/AnnotatedData")?.single_label();
/// # Ok::<(), affect_corpora::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::MissingCorpus`] if one of the files is not there. It also fails if one is
/// there twice, empty or unreadable, a line has no tab, or a label is not a number from 1 to 9.
pub fn read(folder: impl AsRef<Path>) -> Result<ScoredTexts> {
    let folder = Folder::list(Corpus::Xed, folder.as_ref())?;
    let mut subtitles = ScoredTexts::new(&LABELS);
    append(&mut subtitles, folder.file("en-annotated.tsv")?, |line| line.rsplit_once('\t'))?;
    append(&mut subtitles, folder.file("neu_en.txt")?, |line| {
        line.split_once('\t').map(|(label, text)| (text, label))
    })?;
    Ok(subtitles)
}

/// Adds the lines of a file, each of which `split` turns into its text and its labels.
fn append(subtitles: &mut ScoredTexts, path: &Path, split: fn(&str) -> Option<(&str, &str)>) -> Result<()> {
    let mut lines = Lines::open(path)?;
    let earlier = subtitles.texts.len();
    while let Some(line) = lines.next_filled()? {
        // Some lines were padded with empty cells by a spreadsheet.
        let fields = split(line.text.trim_end_matches('\t'));
        let (text, labels) =
            fields.ok_or_else(|| lines.error(line.number, "no tab between the text and its labels"))?;
        let scores = indicators(labels, 1, LABELS.len()).map_err(|cause| lines.error(line.number, cause))?;
        subtitles.push(text, &scores, line.number);
    }
    if subtitles.texts.len() == earlier { Err(Error::file(path, "the file is empty")) } else { Ok(()) }
}
