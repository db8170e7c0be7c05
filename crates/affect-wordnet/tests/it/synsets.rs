use affect_wordnet::{Pos, Relation, WordNet};

use crate::{names, synset};

/// The figures are those of Princeton's manual page wnstats(7WN).
#[test]
fn the_pack_holds_all_of_wordnet_in_under_8_mb_with_its_notice() {
    let wordnet = WordNet::bundled();
    assert_eq!(Pos::ALL.map(|pos| wordnet.all_synsets(pos).len()), [82_115, 13_767, 18_156, 3_621]);
    assert_eq!(Pos::ALL.map(|pos| wordnet.all_lemmas(pos).count()), [117_798, 11_529, 21_479, 4_481]);
    assert!(wordnet.to_pack().len() < 8_000_000);
    assert!(wordnet.notice().contains("WordNet 3.0 Copyright 2006 by Princeton University"));
    assert_eq!(wordnet.version(), Some("3.0"));
}

#[test]
fn a_name_or_an_offset_leads_back_to_its_synset() {
    let wordnet = WordNet::bundled();
    for synset in Pos::ALL.iter().flat_map(|&pos| wordnet.all_synsets(pos)).step_by(7) {
        assert_eq!(wordnet.synset(&synset.to_string()), Some(synset));
        assert_eq!(wordnet.synset_at(synset.pos(), synset.offset()), Some(synset));
    }
    assert_eq!((synset("dog.n.01").offset(), synset("dog.n.01").category()), (2_084_071, "noun.animal"));
    assert_eq!(synset("domestic_dog.n.1"), synset("dog.n.01"));
    assert_eq!(synset("damp.a.01").to_string(), "damp.s.01");
}

#[test]
fn a_wrong_name_or_offset_finds_nothing() {
    for name in ["", "dog", "dog.n", "dog.n.00", "dog.n.08", "dog.x.01", "dog.n.-1", "wet.s.01"] {
        assert_eq!(WordNet::bundled().synset(name), None, "{name}");
    }
    assert_eq!(WordNet::bundled().synset_at(Pos::Noun, 2_084_072), None);
}

#[test]
fn every_relation_has_its_example() {
    let examples = [
        ("dog", Relation::Hypernym, "canine"),
        ("einstein", Relation::InstanceHypernym, "physicist"),
        ("dog", Relation::Hyponym, "poodle"),
        ("physicist", Relation::InstanceHyponym, "einstein"),
        ("dog", Relation::MemberHolonym, "pack"),
        ("flour", Relation::SubstanceHolonym, "bread"),
        ("finger", Relation::PartHolonym, "hand"),
        ("pack", Relation::MemberMeronym, "dog"),
        ("bread", Relation::SubstanceMeronym, "flour"),
        ("hand", Relation::PartMeronym, "finger"),
        ("weight", Relation::Attribute, "heavy"),
        ("snore", Relation::Entailment, "sleep"),
        ("kill", Relation::Cause, "die"),
        ("breathe", Relation::VerbGroup, "respire"),
        ("wet", Relation::SimilarTo, "damp"),
        ("happy", Relation::AlsoSee, "cheerful"),
        ("happy", Relation::Antonym, "unhappy"),
        ("happy", Relation::Derivation, "happiness"),
        ("elapsed", Relation::Participle, "elapse"),
        ("dental", Relation::Pertainym, "tooth"),
        ("checkmate", Relation::TopicDomain, "chess"),
        ("rugby", Relation::RegionDomain, "britain"),
        ("nifty", Relation::UsageDomain, "colloquialism"),
        ("chess", Relation::TopicMember, "checkmate"),
        ("britain", Relation::RegionMember, "rugby"),
        ("colloquialism", Relation::UsageMember, "nifty"),
    ];
    assert_eq!(examples.map(|(_, relation, _)| relation), Relation::ALL);
    for (from, relation, to) in examples {
        let sources = Pos::ALL.iter().flat_map(|&pos| WordNet::bundled().synsets(from, pos));
        let mut words = sources.flat_map(|source| source.related(relation)).flat_map(|target| target.words());
        assert!(words.any(|word| word == to), "{from} has no {relation:?} {to}");
    }
}

#[test]
fn a_sense_has_its_own_antonym_and_not_its_synonyms() {
    let antonyms = |word: &str| {
        let sense = synset("large.a.01").senses().find(|sense| sense.lemma().as_str() == word).unwrap();
        names(sense.related(Relation::Antonym).map(|sense| sense.lemma()))
    };
    assert_eq!(antonyms("large"), ["small"]);
    assert_eq!(antonyms("big"), ["little"]);
    assert_eq!(names(synset("large.a.01").related(Relation::Antonym)), ["small.a.01"]);
}

#[test]
fn a_policeman_and_a_chef_are_persons() {
    assert_eq!(names(synset("policeman.n.01").lowest_common_hypernyms(synset("chef.n.01"))), ["person.n.01"]);
    assert!(synset("dog.n.01").lowest_common_hypernyms(synset("run.v.01")).is_empty());
    assert_eq!([synset("entity.n.01").depth(), synset("dog.n.01").depth()], [0, 13]);
}

#[test]
fn a_definition_keeps_its_content_words_and_not_its_examples() {
    // draw air into, and expel out of, the lungs; "I can breathe better when the air is clean"
    let mut words = names(synset("breathe.v.01").definition_words());
    words.sort();
    assert_eq!(words, ["air", "draw", "expel", "lung"]);
}
