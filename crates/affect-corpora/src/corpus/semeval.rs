//! Affective Text, task 14 of SemEval-2007 (Strapparava and Mihalcea): 1,250 English news headlines, each scored from
//! 0 to 100 for six emotions.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use affect_core::ndarray::Array2;

use super::Folder;
use crate::error::excerpt;
use crate::lines::Lines;
use crate::{Corpus, Error, Result};

/// The emotions, in the order of the scores.
pub const EMOTIONS: [&str; 6] = ["anger", "disgust", "fear", "joy", "sadness", "surprise"];

/// The headlines of the trial set, then those of the test set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Headlines {
    /// The id of each headline.
    pub ids: Vec<String>,
    /// The headlines.
    pub texts: Vec<String>,
    /// The emotion with the highest score; a tie goes to the first of the [`EMOTIONS`].
    pub labels: Vec<String>,
    /// Headlines by [`EMOTIONS`].
    pub scores: Array2<f64>,
}

/// Reads `affectivetext_trial.xml`, `affectivetext_test.xml` and their `.emotions.gold` files, in or below `folder`.
///
/// ```no_run
/// let headlines = affect_corpora::semeval::read("data/semeval2007")?;
/// assert_eq!(headlines.scores.dim(), (1250, 6));
/// # Ok::<(), affect_corpora::Error>(())
/// ```
///
/// # Errors
///
/// Fails if one of the four files is missing, damaged or there twice, if an id is used twice, or if a headline has no
/// scores.
pub fn read(folder: impl AsRef<Path>) -> Result<Headlines> {
    let folder = Folder::list(Corpus::SemEval, folder.as_ref())?;
    let (mut ids, mut texts, mut scores, mut seen) = (Vec::new(), Vec::new(), Vec::new(), HashSet::new());
    for part in ["trial", "test"] {
        let (xml, start) = (folder.file(&format!("affectivetext_{part}.xml"))?, ids.len());
        for (id, text) in read_instances(xml)? {
            if !seen.insert(id.clone()) {
                return Err(Error::file(xml, format!("the id {} is used twice", excerpt(&id))));
            }
            ids.push(id);
            texts.push(text);
        }
        let gold = folder.file(&format!("affectivetext_{part}.emotions.gold"))?;
        scores.extend(read_by_id(gold, &ids[start..], Some(EMOTIONS.len()), 100)?);
    }
    // Of equal maxima `max_by_key` takes the last, hence the reversal.
    let label = |scores: &Vec<usize>| Some(EMOTIONS.iter().zip(scores).rev().max_by_key(|it| it.1)?.0.to_string());
    let labels = scores.iter().filter_map(label).collect();
    let scores = Array2::from_shape_fn((ids.len(), EMOTIONS.len()), |(row, emotion)| scores[row][emotion] as f64);
    Ok(Headlines { ids, texts, labels, scores })
}

impl Headlines {
    /// Reads a file with a line for each headline: its id, then its fold (from 0) in each repeat.
    ///
    /// The result has a list for each repeat, with the fold of each headline. This crate's
    /// `data/semeval-folds.tsv` has the ten repeats of five folds on which the project's figures are measured.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, does not have one line for each headline, or has lines of unequal length or
    /// a fold that is no whole number.
    pub fn read_folds(&self, path: impl AsRef<Path>) -> Result<Vec<Vec<usize>>> {
        let rows = read_by_id(path.as_ref(), &self.ids, None, self.ids.len())?;
        let repeats = rows.first().map_or(0, Vec::len);
        Ok((0..repeats).map(|repeat| rows.iter().map(|folds| folds[repeat]).collect()).collect())
    }
}

/// The id and the text of each `<instance>`.
fn read_instances(path: &Path) -> Result<Vec<(String, String)>> {
    let (mut lines, mut xml) = (Lines::open(path)?, String::new());
    while let Some(line) = lines.next_line()? {
        xml.extend([&line.text, "\n"]);
    }
    let document = roxmltree::Document::parse(&xml).map_err(|cause| Error::file(path, cause))?;
    let instance = |node: roxmltree::Node<'_, '_>| {
        let line = || document.text_pos_at(node.range().start).row as usize;
        let id = node.attribute("id").ok_or_else(|| lines.error(line(), "the instance has no id"))?;
        let text: String = node.descendants().filter(|part| part.is_text()).filter_map(|part| part.text()).collect();
        Ok((id.trim().to_owned(), text.trim().to_owned()))
    };
    let instances = document.root_element().children().filter(|node| node.has_tag_name("instance"));
    match instances.map(instance).collect::<Result<Vec<_>>>()? {
        instances if instances.is_empty() => Err(Error::file(path, "found no <instance>")),
        instances => Ok(instances),
    }
}

/// For each of `ids`, the whole numbers up to `highest` that follow it on its line. All lines have one `width`.
fn read_by_id(path: &Path, ids: &[String], mut width: Option<usize>, highest: usize) -> Result<Vec<Vec<usize>>> {
    let positions: HashMap<&str, usize> = ids.iter().map(String::as_str).zip(0..).collect();
    let (mut lines, mut rows) = (Lines::open(path)?, vec![None; ids.len()]);
    while let Some(line) = lines.next_filled()? {
        let error = |cause: String| lines.error(line.number, cause);
        let mut fields = line.text.split([' ', '\t', ',', ';']).filter(|field| !field.is_empty());
        let Some(id) = fields.next() else { continue };
        let &row = positions.get(id).ok_or_else(|| error(format!("no headline has the id {}", excerpt(id))))?;
        let number = |field: &str| {
            let number = field.parse().ok().filter(|&number| number <= highest);
            number.ok_or_else(|| error(format!("{} is not a whole number from 0 to {highest}", excerpt(field))))
        };
        let numbers = fields.map(number).collect::<Result<Vec<usize>>>()?;
        let width = *width.get_or_insert(numbers.len().max(1));
        if numbers.len() != width {
            return Err(error(format!("expected {width} numbers after the id, found {}", numbers.len())));
        }
        if rows[row].replace(numbers).is_some() {
            return Err(error(format!("the id {} is there twice", excerpt(id))));
        }
    }
    let missing = |id: &str| Error::file(path, format!("no line for the headline with the id {}", excerpt(id)));
    rows.into_iter().zip(ids).map(|(numbers, id)| numbers.ok_or_else(|| missing(id))).collect()
}
