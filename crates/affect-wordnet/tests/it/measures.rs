use affect_wordnet::{InformationContent, Meaning, Pos, Similarity, WordNet};
use approx::assert_relative_eq;

use crate::synset;
use crate::toy::Toy;

/// Path, Wu-Palmer, Leacock-Chodorow, Resnik, the Jiang-Conrath distance and Lin.
pub fn all_six(similarity: &Similarity, a: impl Meaning, b: impl Meaning) -> [Option<f64>; 6] {
    [
        similarity.path(&a, &b),
        similarity.wu_palmer(&a, &b),
        similarity.leacock_chodorow(&a, &b),
        similarity.resnik(&a, &b),
        similarity.jiang_conrath_distance(&a, &b),
        similarity.lin(&a, &b),
    ]
}

pub fn unsmoothed(wordnet: &WordNet) -> Similarity {
    InformationContent::with_smoothing(wordnet, 0.0).unwrap().into()
}

#[test]
fn the_six_measures_follow_their_formulas() {
    let [animal, dog, cat] = [8.0, 4.0, 1.0].map(|count: f64| (14.0 / count).ln());
    let expected =
        [1.0 / 3.0, 4.0 / 6.0, (4.0f64 / 3.0).ln(), animal, dog + cat - 2.0 * animal, 2.0 * animal / (dog + cat)];
    let found = all_six(&Similarity::new(&Toy::new().open().unwrap()), "dogs", "cat");
    assert_relative_eq!(found.map(Option::unwrap)[..], expected[..], epsilon = 1e-12);
}

#[test]
fn the_measures_of_shape_match_nltk_on_dog_and_cat() {
    let found = all_six(&Similarity::new(WordNet::bundled()), synset("dog.n.01"), synset("cat.n.01"));
    assert_relative_eq!(found.map(Option::unwrap)[..3], [0.2, 0.8571428571428571, 2.0281482472922856][..]);
}

#[test]
fn a_synset_is_at_distance_zero_from_itself() {
    let similarity = unsmoothed(WordNet::bundled());
    for same in ["dog.n.01", "entity.n.01", "aardvark.n.01", "run.v.01", "happy.a.01"].map(synset) {
        let [path, wu_palmer, _, _, distance, lin] = all_six(&similarity, same, same);
        assert_eq!([path, wu_palmer, distance, lin], [1.0, 1.0, 0.0, 1.0].map(Some), "{same}");
    }
}

#[test]
fn two_uncounted_synsets_are_not_identical() {
    let similarity = unsmoothed(WordNet::bundled());
    let (a, b) = (synset("emperor_penguin.n.01"), synset("king_penguin.n.01"));
    assert_eq!(similarity.information_content().get(a.lowest_common_hypernyms(b)[0]), None);
    assert_eq!((similarity.jiang_conrath_distance(a, b), similarity.lin(a, b)), (None, None));
    assert!(similarity.resnik(a, b).unwrap() < 12.0);
    assert!(Similarity::new(WordNet::bundled()).jiang_conrath_distance(a, b).unwrap() > 0.0);
}

#[test]
fn what_cannot_be_compared_gives_none() {
    let similarity = Similarity::new(WordNet::bundled());
    for [a, b] in [["dog.n.01", "run.v.01"], ["run.v.01", "dog.n.01"], ["happy.a.01", "sad.a.01"]] {
        assert_eq!(all_six(&similarity, synset(a), synset(b)), [None; 6]);
    }
    assert_eq!(all_six(&similarity, "dog", "qwzx"), [None; 6]);
    assert_eq!(all_six(&similarity, ("dog", Pos::Noun), ("dog", Pos::Verb)), [None; 6]);
}

#[test]
fn the_order_of_the_two_never_matters() {
    let similarity = Similarity::new(WordNet::bundled());
    let mut random = fastrand::Rng::with_seed(1);
    for pos in [Pos::Noun, Pos::Verb] {
        let all: Vec<_> = WordNet::bundled().all_synsets(pos).collect();
        for _ in 0..2_000 {
            let a = all[random.usize(..all.len())];
            for b in a.hypernyms().chain([all[random.usize(..all.len())]]) {
                assert_eq!(all_six(&similarity, a, b), all_six(&similarity, b, a), "{a} and {b}");
            }
        }
    }
}
