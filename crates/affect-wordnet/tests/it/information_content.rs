use affect_wordnet::{InformationContent, Pos, Similarity, WordNet};
use approx::assert_relative_eq;

use crate::toy::Toy;

fn content_of(content: &InformationContent, wordnet: &WordNet, word: &str) -> Option<f64> {
    content.get(wordnet.lemma(word).unwrap().first_synset())
}

#[test]
fn a_synset_counts_with_its_descendants() {
    let wordnet = Toy::new().open().unwrap();
    let plain = InformationContent::with_smoothing(&wordnet, 0.0).unwrap();
    assert_eq!(content_of(&plain, &wordnet, "entity"), Some(0.0));
    assert_relative_eq!(content_of(&plain, &wordnet, "animal").unwrap(), (8.0f64 / 4.0).ln());
    assert_eq!(content_of(&plain, &wordnet, "cat"), None);
    assert_eq!(content_of(&plain, &wordnet, "damp"), None);

    let smoothed = InformationContent::new(&wordnet);
    assert_relative_eq!(content_of(&smoothed, &wordnet, "animal").unwrap(), (14.0f64 / 8.0).ln());
    assert_relative_eq!(content_of(&smoothed, &wordnet, "cat").unwrap(), 14f64.ln());
}

#[test]
fn it_is_never_negative_and_never_falls_from_parent_to_child() {
    let wordnet = WordNet::bundled();
    for smoothing in [0.0, 1e-9, 0.1, 1.0, 1e9] {
        let content = InformationContent::with_smoothing(wordnet, smoothing).unwrap();
        for synset in wordnet.all_synsets(Pos::Noun).chain(wordnet.all_synsets(Pos::Verb)) {
            let Some(own) = content.get(synset) else { continue };
            assert!(own >= 0.0 && synset.hypernyms().all(|parent| content.get(parent).unwrap() <= own), "{synset}");
        }
    }
}

#[test]
fn smoothing_out_of_range_is_refused() {
    for smoothing in [-1.0, f64::NAN, f64::INFINITY, 1e-320] {
        assert!(InformationContent::with_smoothing(WordNet::bundled(), smoothing).is_err());
    }
}

const COUNTS: &str = "wnver::x\n10n 100 ROOT\n20n 10\n30n 25\n40n 0\n50n 0.5\n60n 1\n10v 4 ROOT\n20v 4\n30v 1\n";

#[test]
fn a_file_gives_totals_and_a_parent_is_raised_to_its_largest_child() {
    let toy = Toy::new();
    let wordnet = toy.open().unwrap();
    let content = InformationContent::read(&wordnet, toy.write("ic.dat", COUNTS)).unwrap();
    assert_relative_eq!(content_of(&content, &wordnet, "goose").unwrap(), 200f64.ln());
    assert_relative_eq!(content_of(&content, &wordnet, "animal").unwrap(), 4f64.ln());
}

#[test]
fn a_file_that_would_lose_counts_is_refused() {
    let toy = Toy::new();
    let wordnet = toy.open().unwrap();
    for (good, bad, message) in [
        ("30v", "48v", "ic.dat, line 10: this WordNet has no verb at offset 48"),
        ("30v", "20v", "line 10: the verb at offset 20 has a count already"),
        ("30v 1\n", "", "1 of the 3 verb synsets are not listed"),
        ("0.5", "-1", "line 6: expected a count, found `-1`"),
        ("0.5", "NaN", "line 6: expected a count"),
        ("60n", "60é", "line 7: expected an offset that ends in n or v"),
    ] {
        let error = InformationContent::read(&wordnet, toy.write("ic.dat", &COUNTS.replace(good, bad))).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_synset_of_another_wordnet_is_not_measured() {
    let (toy, dog) = (Toy::new().open().unwrap(), crate::synset("dog.n.01"));
    assert_eq!(InformationContent::new(&toy).get(dog), None);
    assert_eq!(Similarity::new(&toy).path(dog, "cat"), None);
}
