use std::fs;

use affect_core::testing::data_path;
use affect_textclust::wordnet::{Pos, WordNet};
use affect_textclust::{EmotionLexicon, Result};
use tempfile::TempDir;

fn read(files: &[(&str, &str)]) -> Result<EmotionLexicon> {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    EmotionLexicon::read(folder.path())
}

#[test]
fn the_derived_lexicon_has_plain_emotion_words_and_no_rare_senses() {
    let lexicon = EmotionLexicon::derive(WordNet::bundled());
    for (word, pos, emotion) in [
        ("wrath", Pos::Noun, "anger"),
        ("loathsome", Pos::Adjective, "disgust"),
        ("terrify", Pos::Verb, "fear"),
        ("merrily", Pos::Adverb, "joy"),
        ("mourn", Pos::Verb, "sadness"),
        ("stunned", Pos::Adjective, "surprise"),
    ] {
        assert!(lexicon.emotions_of(word, pos).eq([emotion]), "{word}");
    }
    for (word, pos) in [("get", Pos::Verb), ("score", Pos::Noun), ("blue", Pos::Adjective), ("weight", Pos::Noun)] {
        assert_eq!(lexicon.emotions_of(word, pos).next(), None, "{word}");
    }
}

#[test]
fn lists_give_the_same_lexicon_however_they_were_saved() {
    let expected = [("fear", "awe", Pos::Noun), ("joy", "awe", Pos::Noun), ("joy", "cheer_up", Pos::Verb)];
    let clean = read(&[("fear.txt", "n#01 awe\n"), ("joy.txt", "n#01 awe\nv#02 cheer_up\n")]).unwrap();
    assert!(clean.entries().eq(expected));
    let saved = [
        ("Fear.TXT", "\u{feff}n#01\tAwe"),
        ("joy.txt", "\r\n n#01  awe \r\nv#02 cheer_up\r\nn#01 awe\r\n"),
        ("README.txt", "These lists"),
        ("._joy.txt", "\0"),
    ];
    assert_eq!(read(&saved).unwrap(), clean);
}

#[test]
fn a_bad_list_is_refused_by_file_and_line() {
    for line in ["awe", "x#01 awe", "n#01", "n#01,awe", "n#01 awe\rv#02 fear"] {
        let error = read(&[("fear.txt", &format!("n#01 dread\n{line}"))]).unwrap_err().to_string();
        assert!(error.contains("fear.txt, line 2: expected a line such as"), "{error}");
    }
    assert!(read(&[]).unwrap_err().to_string().contains("no emotion lists"));
    assert!(EmotionLexicon::read("nowhere").unwrap_err().to_string().starts_with("nowhere: "));
}

#[test]
#[ignore = "needs WordNet-Affect in AFFECT_DATA"]
fn the_derived_lexicon_agrees_with_wordnet_affect_on_the_words_they_share() {
    let published = EmotionLexicon::read(data_path("data/wordnet-affect")).unwrap();
    let derived = EmotionLexicon::derive(WordNet::bundled());
    let shared = derived.entries().filter(|&(_, word, pos)| published.emotions_of(word, pos).next().is_some());
    let agree: Vec<_> =
        shared.map(|(emotion, word, pos)| published.emotions_of(word, pos).any(|e| e == emotion)).collect();
    let agreeing = agree.iter().filter(|&&agrees| agrees).count();
    assert!(agree.len() > 600 && agreeing * 10 > agree.len() * 9, "{agreeing} of {}", agree.len());
}
