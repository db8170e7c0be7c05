//! The corpora's layouts, on a few invented rows.

use affect_corpora::{Corpus, crema_d, emodb, goemotions, iemocap, ravdess, semeval, tweeteval, xed};

use crate::{Scratch, assert_refused};

#[test]
fn a_missing_corpus_says_where_to_obtain_it() {
    assert_refused(semeval::read("nowhere"), "web.eecs.umich.edu/~mihalcea/affectivetext");
    assert_refused(goemotions::read("nowhere"), "github.com/google-research");
    assert_refused(tweeteval::read("nowhere"), "github.com/cardiffnlp/tweeteval");
    assert_refused(xed::read("nowhere"), "github.com/Helsinki-NLP/XED");
    assert_refused(emodb::read("nowhere"), "emodb.bilderbar.info");
    assert_refused(ravdess::read("nowhere"), "zenodo.org/record/1188976");
    assert_refused(crema_d::read("nowhere"), "github.com/CheyneyComputerScience/CREMA-D");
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
    scratch.write("neu_en.txt", "\t\t\t\t\n9\tTwo pair.\t\t\t\n");
    let read = xed::read(scratch.path()).unwrap();
    assert_eq!(read.texts, ["\"Run !", "Two pair."]);
    assert_eq!(read.label_sets(), [vec!["fear", "trust"], vec!["neutral"]]);
    scratch.write("neu_en.txt", "\n");
    assert_refused(xed::read(scratch.path()), "neu_en.txt: the file is empty");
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
fn ravdess_names_give_speaker_and_label_and_a_second_copy_counts_once() {
    let scratch = Scratch::new();
    scratch.write("Actor_17/03-01-05-02-01-01-17.wav", "");
    assert_eq!(Corpus::of_speech(scratch.path()).unwrap(), Corpus::Ravdess);
    let read = ravdess::read(scratch.path()).unwrap();
    assert_eq!(read.labels, ["angry"]);
    assert_eq!(read.speakers.unwrap(), ["17"]);
    scratch.write("audio_speech_actors_01-24/Actor_17/03-01-05-02-01-01-17.wav", "");
    scratch.write("01-01-05-02-01-01-17.m4a", "the video's sound");
    assert_eq!(ravdess::read(scratch.path()).unwrap().paths, read.paths);
    scratch.write("noisy/03-01-05-02-01-01-17.wav", "other audio");
    assert_refused(ravdess::read(scratch.path()), "this has the same name as");
}

#[test]
fn emodb_2_gives_the_speech_that_is_not_ambiguous() {
    let scratch = Scratch::new();
    for name in ["wav/03a01Fa.wav", "wav/03a01Eb.wav", "laryngo/03a01Fa.wav", "laryngo/03a01Eb.wav"] {
        scratch.write(name, name);
    }
    assert_refused(emodb::read(scratch.path()), "found no db.emotion.categories.ambiguous.csv");
    scratch.write("db.emotion.categories.ambiguous.csv", "file,emotion\nwav/03a01Eb.wav,disgust\n");
    scratch.write("db.laryngo.emotion.categories.ambiguous.csv", "file,emotion\nlaryngo/03a01Eb.wav,disgust\n");
    for folder in ["", "wav"] {
        assert_eq!(emodb::read(scratch.path().join(folder)).unwrap().paths, [scratch.path().join("wav/03a01Fa.wav")]);
    }
}

#[test]
fn crema_d_gives_each_recording_once_and_the_votes_on_its_voice() {
    let scratch = Scratch::new();
    let wavs = ["1001_IEO_HAP_LO", "1040_ITH_SAD_X"].map(|stem| scratch.write(&format!("AudioWAV/{stem}.wav"), ""));
    for name in ["AudioMP3/1001_IEO_HAP_LO.mp3", "AudioMP3/1040_ITH_SAD_XX.mp3", "VideoFlash/1001_IEO_HAP_LO.flv"] {
        scratch.write(name, name);
    }
    assert_eq!(Corpus::of_speech(scratch.path()).unwrap(), Corpus::CremaD);
    let read = crema_d::read(scratch.path()).unwrap();
    assert_eq!(read.paths, wavs);
    assert_eq!(read.labels, ["happy", "sad"]);
    assert_eq!(read.speakers.unwrap(), ["1001", "1040"]);

    assert_eq!(crema_d::voice_votes(scratch.path(), &wavs).unwrap(), None);
    let table = r#""","A","D","F","H","N","S","fileName"
"100001",0,0,1,0,2,7,"1040_ITH_SAD_XX"
"100002",0,0,0,3,6,0,"1001_IEO_HAP_LO"
"200002",0,0,0,9,0,0,"1001_IEO_HAP_LO"
"#;
    scratch.write("processedResults/tabulatedVotes.csv", table);
    for folder in ["", "AudioWAV"] {
        let votes = crema_d::voice_votes(scratch.path().join(folder), &wavs).unwrap();
        assert_eq!(votes.unwrap(), [[0, 0, 0, 3, 6, 0], [0, 0, 1, 0, 2, 7]]);
    }
    assert_refused(crema_d::voice_votes(scratch.path(), &["1002_IEO_HAP_LO.wav"]), "no votes on the voice of 1002");
}
