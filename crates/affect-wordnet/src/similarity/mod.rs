//! The six measures of how alike two meanings are.

mod meaning;
mod memo;
mod nearest;
mod pairs;
mod prepared;

use std::sync::Arc;

pub use meaning::Meaning;
pub use nearest::Nearest;
pub use pairs::Pair;
pub use prepared::Prepared;

use self::meaning::Ids;
use self::memo::Memo;
use crate::taxonomy::Taxonomy;
use crate::{InformationContent, Synset, WordNet};

/// Measures how alike two words or synsets are.
///
/// Each measure takes any two [`Meaning`]s, in either order, and reports their closest pair of senses. It gives
/// `None` where there is nothing to compare: an unknown word, a noun against a verb, or two different synsets of
/// adjectives or adverbs, which have no hierarchy. Verbs have many roots, so a false root joins them, as in NLTK.
#[derive(Clone, Debug)]
pub struct Similarity {
    content: InformationContent,
    memo: Arc<Memo>,
}

impl From<InformationContent> for Similarity {
    fn from(content: InformationContent) -> Self {
        Self { content, memo: Arc::default() }
    }
}

impl Similarity {
    /// Measures over `wordnet`, with [`InformationContent::new`]. For other counts, use [`Similarity::from`].
    pub fn new(wordnet: &WordNet) -> Self {
        InformationContent::new(wordnet).into()
    }

    /// The WordNet that it measures.
    pub fn wordnet(&self) -> &WordNet {
        &self.content.wordnet
    }

    /// The information content (IC) behind the measures of Resnik, Lin, and Jiang and Conrath.
    pub fn information_content(&self) -> &InformationContent {
        &self.content
    }

    /// Jiang and Conrath's **distance**: IC(a) + IC(b) − 2 IC(most informative common ancestor).
    ///
    /// It is 0 from a synset to itself, and `None` to any other from a synset with no count. NLTK gives its reciprocal.
    ///
    /// Up to 65,000 words are remembered once looked up, which makes their later distances several times as quick.
    pub fn jiang_conrath_distance(&self, a: impl Meaning, b: impl Meaning) -> Option<f64> {
        self.recall(&a).distance(&self.recall(&b))
    }

    /// Lin's similarity, from 0 to 1: 2 IC(most informative common ancestor) / (IC(a) + IC(b)).
    pub fn lin(&self, a: impl Meaning, b: impl Meaning) -> Option<f64> {
        self.best(&self.ids(&a), &self.ids(&b), Self::lin_of)
    }

    /// Resnik's similarity, from 0 up: the IC of the most informative common ancestor that has a count.
    pub fn resnik(&self, a: impl Meaning, b: impl Meaning) -> Option<f64> {
        self.best(&self.ids(&a), &self.ids(&b), Self::resnik_of)
    }

    /// Path similarity, from 0 to 1: 1 / (1 + the fewest steps by way of a common ancestor).
    pub fn path(&self, a: impl Meaning, b: impl Meaning) -> Option<f64> {
        self.best(&self.ids(&a), &self.ids(&b), Self::path_of)
    }

    /// Leacock and Chodorow's similarity: −ln((1 + steps) / (2 × the height of the hierarchy)).
    pub fn leacock_chodorow(&self, a: impl Meaning, b: impl Meaning) -> Option<f64> {
        self.best(&self.ids(&a), &self.ids(&b), Self::leacock_chodorow_of)
    }

    /// Wu and Palmer's similarity, from 0 to 1: 2d / (2d + the steps of both up to their lowest common ancestor),
    /// where d is that ancestor's depth counting from 1.
    ///
    /// The ancestor is the one that NLTK takes, but order never matters, and a synset scores 1 with itself.
    pub fn wu_palmer(&self, a: impl Meaning, b: impl Meaning) -> Option<f64> {
        self.best(&self.ids(&a), &self.ids(&b), Self::wu_palmer_of)
    }

    fn ids(&self, meaning: &impl Meaning) -> Ids {
        let mut ids = Ids::new();
        meaning.add_to(&mut ids, self.wordnet());
        ids
    }

    fn taxonomy(&self) -> &Taxonomy {
        self.wordnet().taxonomy()
    }

    fn best(&self, a: &[u32], b: &[u32], measure: fn(&Self, u32, u32) -> Option<f64>) -> Option<f64> {
        a.iter().flat_map(|&a| b.iter().filter_map(move |&b| measure(self, a, b))).reduce(f64::max)
    }

    fn resnik_of(&self, a: u32, b: u32) -> Option<f64> {
        let contents = self.taxonomy().common(a, b).map(|(ancestor, _)| self.content.at(ancestor.node()));
        contents.filter(|content| content.is_finite()).reduce(f64::max)
    }

    fn lin_of(&self, a: u32, b: u32) -> Option<f64> {
        if a == b {
            return Some(1.0);
        }
        let sum = Some(self.content.at(a) + self.content.at(b)).filter(|sum| sum.is_finite())?;
        self.resnik_of(a, b).map(|common| if sum > 0.0 { 2.0 * common / sum } else { 1.0 })
    }

    fn path_of(&self, a: u32, b: u32) -> Option<f64> {
        self.taxonomy().steps_between(a, b).map(|steps| 1.0 / f64::from(steps + 1))
    }

    fn leacock_chodorow_of(&self, a: u32, b: u32) -> Option<f64> {
        let steps = self.taxonomy().steps_between(a, b)?;
        let height = self.taxonomy().heights[self.wordnet().store().pos_of(a) as usize];
        (height > 0).then(|| (2.0 * f64::from(height) / f64::from(steps + 1)).ln())
    }

    fn wu_palmer_of(&self, a: u32, b: u32) -> Option<f64> {
        if a == b {
            return Some(1.0);
        }
        let taxonomy = self.taxonomy();
        // The ancestor farthest from a root by its shortest way; then one of the pair, the false root, the first name.
        let rank = |node: u32| (taxonomy.depth(node).shortest, node == a || node == b, node == taxonomy.verb_root);
        let name = |node: u32| Synset::new(self.wordnet(), node).to_string();
        let common = || taxonomy.common(a, b).map(|(ancestor, _)| ancestor.node());
        let highest = common().map(rank).max()?;
        let lowest = common().filter(|&node| rank(node) == highest).min_by(|&x, &y| name(x).cmp(&name(y)))?;
        let depth = 2 * (u32::from(taxonomy.depth(lowest).longest) + 1);
        let steps = taxonomy.steps_between(a, lowest)? + taxonomy.steps_between(b, lowest)?;
        Some(f64::from(depth) / f64::from(depth + steps))
    }
}
