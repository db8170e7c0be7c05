//! Grows the default lexicon from a few senses of each emotion.

use affect_wordnet::{Lemma, Pos, Relation, Sense, Synset, WordNet};
use foldhash::HashSet;

const SEEDS: [(&str, &str); 6] = [
    ("anger", "anger.n.01 hate.n.01 anger.v.01 annoy.v.01 hate.v.01 angry.a.01 annoyed.a.01 annoying.a.01"),
    (
        "disgust",
        "disgust.n.01 disgust.v.01 disgust.v.02 abhor.v.01 disgusted.a.01 disgusting.a.01 abhorrent.a.01 \
         nauseating.a.01",
    ),
    ("fear", "fear.n.01 anxiety.n.02 fear.v.02 frighten.v.01 afraid.a.01 alarming.a.01 anxious.a.02"),
    (
        "joy",
        "joy.n.01 happiness.n.02 pleasure.n.01 enthusiasm.n.01 love.n.01 rejoice.v.01 please.v.01 elate.v.01 \
         gladden.v.01 enjoy.v.01 love.v.01 happy.a.01 joyful.a.01 joyous.a.01 cheerful.a.01 glad.a.01 \
         elated.a.01 pleased.a.01",
    ),
    (
        "sadness",
        "sadness.n.01 despair.n.02 grieve.v.01 sadden.v.01 depress.v.01 weep.v.01 sad.a.01 unhappy.a.01 sorrowful.a.01 \
         dejected.a.01 depressing.a.01",
    ),
    ("surprise", "astonishment.n.01 surprise.v.01 amaze.v.01 surprised.a.01 surprising.a.01 astonishing.a.02"),
];

/// The lemmas of each emotion, some more than once. A seed that `wordnet` lacks gives none.
pub(super) fn grow(wordnet: &WordNet) -> Vec<(&'static str, Lemma<'_>)> {
    let families = SEEDS.map(|(emotion, seeds)| {
        (emotion, seeds.split(' ').filter_map(|name| wordnet.synset(name)).flat_map(family).collect::<HashSet<_>>())
    });
    // Derivation crosses from one emotion to another, as from "sicken" to "outrage"; the synset's own family keeps it.
    let is_free = |synset: &Synset<'_>| families.iter().all(|(_, family)| !family.contains(synset));
    let mut entries = Vec::new();
    for &(emotion, ref family) in &families {
        let derived = family.iter().flat_map(|synset| synset.related(Relation::Derivation));
        let derived = derived.filter(|synset| is_free(synset) && can_be_felt(*synset));
        #[expect(clippy::mutable_key_type, reason = "a synset hashes its id, not the caches of its WordNet")]
        let synsets: HashSet<_> = family.iter().copied().chain(derived).collect();
        let is_manner = |adverb: &Synset<'_>| adverb.related(Relation::Pertainym).any(|of| synsets.contains(&of));
        let adverbs = wordnet.all_synsets(Pos::Adverb).filter(is_manner);
        let senses = synsets.iter().copied().chain(adverbs).flat_map(Synset::senses);
        entries.extend(senses.filter(|&sense| is_usual(sense)).map(|sense| (emotion, sense.lemma())));
    }
    entries
}

/// A seed with its kinds, or with its satellites. A satellite's head is broader than it, and stays out.
fn family(seed: Synset<'_>) -> Vec<Synset<'_>> {
    seed.closure(|synset| {
        synset.hyponyms().chain(synset.related(Relation::SimilarTo).filter(|similar| similar.is_satellite()))
    })
}

/// Derivation also leads to people and things, as from "annoy" to "teaser".
fn can_be_felt(synset: Synset<'_>) -> bool {
    matches!(synset.category(), "noun.feeling" | "noun.state" | "verb.emotion" | "adj.all")
}

/// Whether a reader would think of this sense: it is the word's first, or has a quarter of its count.
fn is_usual(sense: Sense<'_>) -> bool {
    sense.number() == 1 || (sense.count() > 0 && 4 * u64::from(sense.count()) >= sense.lemma().count())
}

#[cfg(all(test, feature = "bundled"))]
mod tests {
    use super::*;

    #[test]
    fn every_seed_names_a_synset() {
        for name in SEEDS.iter().flat_map(|(_, seeds)| seeds.split(' ')) {
            assert!(WordNet::bundled().synset(name).is_some(), "{name}");
        }
    }
}
