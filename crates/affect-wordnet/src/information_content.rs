use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::folder::TextFile;
use crate::{Error, Pos, Result, Synset, WordNet};

/// How much it tells to meet each noun or verb synset: −ln of the share of a corpus that it and its descendants take.
///
/// It is never negative, and never falls from a synset to its hyponym.
#[derive(Clone)]
pub struct InformationContent {
    pub(crate) wordnet: WordNet,
    /// For each node of the taxonomy; infinite where there is no count.
    values: Arc<[f64]>,
}

impl InformationContent {
    /// From the SemCor counts that come with WordNet, with 1 added to every synset's.
    ///
    /// Two thirds of the synsets have no count of their own, and adding one agrees far better with people's ratings.
    ///
    /// If the WordNet [has no counts](WordNet::has_counts) at all, no synset has information content.
    /// [`with_smoothing`](Self::with_smoothing) makes that an error.
    pub fn new(wordnet: &WordNet) -> Self {
        Self::from_own_counts(wordnet, if wordnet.has_counts() { 1.0 } else { 0.0 })
    }

    /// From the SemCor counts that come with WordNet, with `smoothing` added to every synset's.
    ///
    /// At 0, a synset with no count on or below it has no information content, and matches only itself.
    ///
    /// # Errors
    ///
    /// Fails if `smoothing` is out of range, or if the WordNet [has no counts](WordNet::has_counts).
    pub fn with_smoothing(wordnet: &WordNet, smoothing: f64) -> Result<Self> {
        if smoothing != 0.0 && !(1e-9..=1e9).contains(&smoothing) {
            return Err(Error::Smoothing(smoothing));
        }
        if !wordnet.has_counts() {
            return Err(Error::NoCounts);
        }
        Ok(Self::from_own_counts(wordnet, smoothing))
    }

    /// From one of the `ic-*.dat` files of WordNet::Similarity, which NLTK calls `wordnet_ic`.
    ///
    /// Such a file names synsets by their offsets in Princeton's WordNet 3.0. It suits the bundled WordNet, and is
    /// refused with WordNet 3.1 or Debian's copy, whose offsets differ.
    ///
    /// ```no_run
    /// use affect_wordnet::{InformationContent, Similarity, WordNet};
    ///
    /// let wordnet = WordNet::open("WordNet-3.0")?;
    /// let similarity = Similarity::from(InformationContent::read(&wordnet, "ic-brown.dat")?);
    /// # Ok::<(), affect_wordnet::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file cannot be read, a line is malformed, repeats a synset or names one that `wordnet` lacks, or over 1%
    /// of the nouns or verbs are not listed.
    pub fn read(wordnet: &WordNet, path: impl AsRef<Path>) -> Result<Self> {
        let listed = read_totals(wordnet, &TextFile::read(path.as_ref().into())?)?;
        // Where a copy of WordNet has mended Princeton's verb cycle, a synset can outnumber its new ancestors.
        Ok(Self::from_counts(wordnet, &listed, f64::max))
    }

    /// The information content of `synset` in nats, unless it has no count, is not a noun or a verb, or belongs to
    /// another WordNet.
    pub fn get(&self, synset: Synset<'_>) -> Option<f64> {
        (*synset.wordnet == self.wordnet).then(|| self.at(synset.id)).filter(|value| value.is_finite())
    }

    #[inline]
    pub(crate) fn at(&self, node: u32) -> f64 {
        self.values[node as usize]
    }

    fn from_own_counts(wordnet: &WordNet, smoothing: f64) -> Self {
        let store = wordnet.store();
        let mut counts = vec![smoothing; store.offsets.len() as usize];
        for sense in 0..store.sense_counts.len() {
            counts[store.senses.values.get(sense) as usize] += f64::from(store.sense_counts.get(sense));
        }
        Self::from_counts(wordnet, &counts, |total, count| total + count)
    }

    /// Lets each synset's count `join` the total of each of its ancestors, once.
    fn from_counts(wordnet: &WordNet, counts: &[f64], join: impl Fn(f64, f64) -> f64) -> Self {
        let taxonomy = wordnet.taxonomy();
        let mut totals = vec![0.0; counts.len() + 1];
        let mut values = vec![f64::INFINITY; counts.len() + 1];
        if counts.iter().any(|&count| count > 0.0) {
            values[taxonomy.verb_root as usize] = 0.0;
        }
        for synsets in [Pos::Noun, Pos::Verb].map(|pos| wordnet.store().synsets_of(pos)) {
            for synset in synsets.clone().filter(|&synset| counts[synset as usize] > 0.0) {
                for ancestor in taxonomy.ancestors(synset) {
                    let total = &mut totals[ancestor.node() as usize];
                    *total = join(*total, counts[synset as usize]);
                }
            }
            let roots = taxonomy.roots.iter().filter(|root| synsets.contains(root));
            let corpus: f64 = roots.map(|&root| totals[root as usize]).sum();
            for synset in synsets.map(|synset| synset as usize).filter(|&synset| totals[synset] > 0.0) {
                values[synset] = (corpus / totals[synset]).ln();
            }
        }
        Self { wordnet: wordnet.clone(), values: values.into() }
    }
}

/// Each synset's count with those of its descendants, from lines such as `1740n 128767 ROOT`.
fn read_totals(wordnet: &WordNet, file: &TextFile) -> Result<Vec<f64>> {
    let mut totals = vec![None; wordnet.store().offsets.len() as usize];
    for mut record in file.records() {
        if record.fields.clone().next().is_some_and(|field| field.starts_with("wnver::")) {
            continue;
        }
        let (pos, offset) = record.parse("an offset that ends in n or v", |field| {
            let (offset, letter) = field.split_at_checked(field.len() - 1)?;
            Some((Pos::from_field(letter).filter(|pos| pos.has_hierarchy())?, offset.parse().ok()?))
        })?;
        let total = record.parse("a count", |field| {
            field.parse().ok().filter(|&count: &f64| count == 0.0 || (1e-30..=1e30).contains(&count))
        })?;
        let synset = wordnet.synset_at(pos, offset).ok_or_else(|| {
            record.error(format!(
                "this WordNet has no {pos} at offset {offset}, so the counts were made for another copy of WordNet"
            ))
        })?;
        if totals[synset.index()].replace(total).is_some() {
            return Err(record.error(format!("the {pos} at offset {offset} has a count already")));
        }
    }
    // The published files list all synsets but the few dozen below the verb cycle.
    for pos in [Pos::Noun, Pos::Verb] {
        let all = wordnet.all_synsets(pos).len();
        let missing = wordnet.all_synsets(pos).filter(|synset| totals[synset.index()].is_none()).count();
        if missing * 100 > all {
            return Err(file.invalid(format!("{missing} of the {all} {pos} synsets are not listed; is it cut short?")));
        }
    }
    Ok(totals.into_iter().map(Option::unwrap_or_default).collect())
}

impl fmt::Debug for InformationContent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InformationContent").field("wordnet", &self.wordnet).finish_non_exhaustive()
    }
}
