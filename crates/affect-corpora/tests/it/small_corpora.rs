//! The corpora's layouts, on a few invented rows.

use affect_corpora::{Corpus, emodb, goemotions, iemocap, ravdess, semeval, tweeteval, xed};

use crate::{Scratch, assert_refused};

#[test]
fn a_missing_corpus_says_where_to_obtain_it() {
    assert_refused(semeval::read("nowhere"), "web.eecs.umich.edu/~mihalcea/affectivetext");
    assert_refused(goemotions::read("nowhere"), "github.com/google-research");
    assert_refused(tweeteval::read("nowhere"), "github.com/cardiffnlp/tweeteval");
    assert_refused(xed::read("nowhere"), "github.com/Helsinki-NLP/XED");
    assert_refused(emodb::read("nowhere"), "emodb.bilderbar.info");
    assert_refused(ravdess::read("nowhere"), "zenodo.org/record/1188976");
    assert_refused(iemocap::read("nowhere"), "sail.usc.edu/iemocap");
    assert_refused(Corpus::of_speech("nowhere"), "or RAVDESS from https://zenodo.org");
}

fn headlines() -> Scratch {
    let scratch = Scratch::new();
    let xml = |id, text| format!("<corpus>\n<instance id=\"{id}\">{text}</instance>\n</corpus>\n");
    scratch.write("trial/affectivetext_trial.xml", xml(1, "Cats &amp; dogs"));
    scratch.write("trial/affectivetext_trial.emotions.gold", "1 0 0 0 9 0 80\n");
    scratch.write("test/affectivetext_test.xml", xml(500, "Storm nears"));
    scratch.write("test/affectivetext_test.emotions.gold", "500 0 0 40 0 40 3\r\n");
    scratch
}

#[test]
fn a_headline_takes_the_first_of_its_highest_scores() {
    let read = semeval::read(headlines().path()).unwrap();
    assert_eq!(read.texts, ["Cats & dogs", "Storm nears"]);
    assert_eq!(read.labels, ["surprise", "fear"]);
    assert_eq!(read.scores[[0, 3]], 9.0);
}

#[test]
fn folds_are_matched_by_id_and_must_cover_each_headline_once() {
    let scratch = headlines();
    let read = semeval::read(scratch.path()).unwrap();
    let folds = |contents| read.read_folds(scratch.write("folds.tsv", contents));
    assert_eq!(folds("500\t1\t0\t1\n1\t0\t1\t0\n").unwrap(), [[0, 1], [1, 0], [0, 1]]);
    assert_refused(folds("1\t0\n"), "no line for the headline with the id \"500\"");
    assert_refused(folds("1\t0\n1\t1\n"), "line 2: the id \"1\" is there twice");
    assert_refused(folds("1\t0\n500\t1\t0\n"), "line 2: expected 1 numbers");
    assert_refused(folds("1\t0\n7\t1\n"), "line 2: no headline has the id");
    assert_refused(folds("1\t-1\n"), "line 1: \"-1\" is not a whole number");
}

#[test]
fn ekman_keeps_the_comments_whose_labels_share_a_group() {
    let scratch = Scratch::new();
    for split in ["train", "dev", "test"] {
        scratch.write(&format!("data/{split}.tsv"), "\"a \"\"b\"\"\"\t2,3\tx\nmixed\t2,17\ty\nplain\t27\tz\n");
    }
    assert_eq!(goemotions::read(scratch.path()).unwrap().dev.label_sets()[1], ["anger", "joy"]);
    let test = goemotions::read_ekman(scratch.path()).unwrap().test;
    assert_eq!(test.texts, ["a \"b\"", "plain"]);
    assert_eq!(test.labels, ["anger", "neutral"]);
    scratch.write("data/dev.tsv", "a\t28\tx\n");
    assert_refused(goemotions::read(scratch.path()), "dev.tsv, line 1: the label \"28\" is not a number from 0 to 27");
}

#[test]
fn tweets_and_their_labels_must_be_as_many() {
    let scratch = Scratch::new();
    scratch.write("datasets/hate/mapping.txt", "0\tnot-hate");
    scratch.write("datasets/emotion/mapping.txt", "0\tanger\n1\tjoy");
    for split in ["train", "val", "test"] {
        scratch.write(&format!("datasets/emotion/{split}_text.txt"), "\"yes\nno\n");
        scratch.write(&format!("datasets/emotion/{split}_labels.txt"), "1\n0\n");
    }
    assert_eq!(tweeteval::read(scratch.path()).unwrap().dev.labels, ["joy", "anger"]);
    for (labels, fault) in [("1\n", "more texts than labels"), ("1\n0\n0\n", "more labels than texts")] {
        scratch.write("datasets/emotion/test_labels.txt", labels);
        assert_refused(tweeteval::read(scratch.path()), fault);
    }
}

#[test]
fn xed_joins_its_two_files() {
    let scratch = Scratch::new();
    scratch.write("en-annotated.tsv", "\"Run !\t8, 4\n");
    scratch.write("neu_en.txt", "9\tTwo pair.\n");
    let read = xed::read(scratch.path()).unwrap();
    assert_eq!(read.texts, ["\"Run !", "Two pair."]);
    assert_eq!(read.label_sets(), [vec!["fear", "trust"], vec!["neutral"]]);
}

#[test]
fn emodb_names_give_speaker_and_label_and_a_stray_recording_is_refused() {
    let scratch = Scratch::new();
    for name in ["wav/16b10Tb.wav", "wav/03a01Fa.WAV", "wav/._03a01Fa.wav", "silb/03a01Fa.silb"] {
        scratch.write(name, "");
    }
    assert_eq!(Corpus::of_speech(scratch.path()).unwrap(), Corpus::EmoDb);
    let read = emodb::read(scratch.path()).unwrap();
    assert_eq!(read.labels, ["happy", "sad"]);
    assert_eq!(read.speakers.unwrap(), ["03", "16"]);
    scratch.write("wav/03a01Fa (1).wav", "");
    assert_refused(emodb::read(scratch.path()), "03a01Fa (1).wav: EmoDB's files have names like");
}

#[test]
fn ravdess_names_give_speaker_and_label_and_a_second_copy_is_refused() {
    let scratch = Scratch::new();
    scratch.write("Actor_17/03-01-05-02-01-01-17.wav", "");
    assert_eq!(Corpus::of_speech(scratch.path()).unwrap(), Corpus::Ravdess);
    let read = ravdess::read(scratch.path()).unwrap();
    assert_eq!(read.labels, ["angry"]);
    assert_eq!(read.speakers.unwrap(), ["17"]);
    scratch.write("copy/Actor_17/03-01-05-02-01-01-17.wav", "");
    assert_refused(ravdess::read(scratch.path()), "this has the same name as");
}
