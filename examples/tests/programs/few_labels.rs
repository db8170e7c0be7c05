//! From no labels to a model, with both programs.

use std::fs;

use affect_core::testing::data_path;
use affect_corpora::emodb;
use tempfile::TempDir;

use crate::harness::{command, fails, program, succeeds};
use crate::voices::{EMOTIONS, utterance, wav};

const INBOX: &str = "id,text\n1,@shop I love it\n2,What a great day\n3,I hate waiting\n4,This makes me furious\n\
    5,So happy with this\n6,Utterly useless\n7,\n8,I hate waiting\n";

fn write(folder: &TempDir, name: &str, contents: impl AsRef<[u8]>) {
    fs::write(folder.path().join(name), contents).unwrap();
}

/// `table` with its empty column of labels filled in by `label`.
fn filled(table: &str, label: impl Fn(&str) -> &'static str) -> String {
    table.lines().map(|row| row.replacen(",,", &format!(",{},", label(row)), 1) + "\n").collect()
}

/// The figures of one way in the output of `few_labels`.
fn scores(output: &str, way: &str) -> Vec<f64> {
    let row = output.lines().find(|row| row.split_whitespace().next() == Some(way)).unwrap();
    row.split_whitespace().skip(1).map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn suggested_texts_are_labelled_trained_on_and_not_suggested_again() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "inbox.csv", INBOX);
    let all = succeeds(&mut command(&folder, "text suggest inbox.csv"));
    assert!(all.starts_with("text,label,line,id\n") && all.contains("'@shop I love it,,2,1\n"), "{all}");
    assert_eq!(all.lines().count(), 7);

    let some = all.lines().filter(|row| !row.contains("happy") && !row.contains("useless"));
    let label = |row: &str| if row.contains("love") || row.contains("great") { "Happy" } else { "angry" };
    write(&folder, "labelled.csv", filled(&Vec::from_iter(some).join("\n"), label));
    let rest = succeeds(&mut command(&folder, "text suggest inbox.csv --labelled labelled.csv"));
    assert!(rest.lines().count() == 3 && rest.contains("happy") && rest.contains("useless"), "{rest}");

    succeeds(&mut command(&folder, "text train labelled.csv model --unlabelled inbox.csv"));
    let answers = succeeds(&mut command(&folder, "text predict --model model inbox.csv"));
    let answers = Vec::from_iter(answers.lines().skip(5).map(|row| row.split(',').next().unwrap()));
    assert_eq!(answers, ["Happy", "angry", "", "angry"]);
    assert_eq!(succeeds(&mut command(&folder, "text suggest inbox.csv --model model --count 2")).lines().count(), 3);

    let tested = succeeds(&mut command(&folder, "text evaluate labelled.csv --model model --precision 0.9"));
    assert!(tested.contains("threshold for a precision of 0.9"), "{tested}");

    let trained = succeeds(&mut command(&folder, "text train labelled.csv model --correct"));
    assert!(trained.contains("anger, disgust, fear, joy, neutral, sadness, surprise"), "{trained}");
    write(&folder, "odd.csv", "text,label\nFine,joy\nHmm,puzzled\n");
    assert!(
        fails(&mut command(&folder, "text train odd.csv model --correct")).contains("odd.csv, line 3: \"puzzled\"")
    );
    assert!(
        fails(&mut command(&folder, "text train labelled.csv model --unlabelled absent.csv")).contains("absent.csv")
    );
    assert!(
        fails(&mut command(&folder, "text evaluate labelled.csv --bundled --unlabelled inbox.csv"))
            .contains("training")
    );
}

#[test]
fn suggested_recordings_are_labelled_trained_on_and_not_suggested_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut tables = [String::from("path,label,speaker\n"), String::from("path,speaker\n")];
    for (speaker, emotion) in (0..6).flat_map(|speaker| EMOTIONS.map(|emotion| (speaker, emotion))) {
        write(&folder, &format!("{emotion}{speaker}.wav"), wav(&utterance(emotion, speaker, 0)));
        tables[0].extend((speaker < 3).then(|| format!("{emotion}{speaker}.wav,{emotion},{speaker}\n")));
        tables[1] += &format!("./{emotion}{speaker}.wav,{speaker}\n");
    }
    write(&folder, "labelled.csv", &tables[0]);
    write(&folder, "calls.csv", &tables[1]);

    let rest = succeeds(&mut command(&folder, "speech suggest calls.csv --labelled labelled.csv"));
    assert!(rest.lines().count() == 10 && rest.lines().skip(1).all(|row| row.ends_with(['3', '4', '5'])), "{rest}");
    let elsewhere = tempfile::tempdir().unwrap();
    let label = |row: &str| EMOTIONS.into_iter().find(|emotion| row.contains(&format!("/{emotion}"))).unwrap_or("");
    write(&elsewhere, "more.csv", filled(&rest, label));
    succeeds(&mut command(&elsewhere, "speech train more.csv model"));

    assert!(
        succeeds(&mut command(&folder, "speech evaluate labelled.csv --unlabelled calls.csv")).contains("9 recordings")
    );
    succeeds(&mut command(&folder, "speech train labelled.csv model --unlabelled calls.csv"));
    let tested =
        succeeds(&mut command(&folder, "speech evaluate labelled.csv --model model --precision 0.9 --no-margin"));
    assert!(tested.contains("tested with model") && tested.contains("threshold for a precision of 0.9"), "{tested}");
    assert!(fails(&mut command(&folder, "speech train labelled.csv model --correct")).contains("\"calm\""));
}

#[test]
#[ignore = "needs EmoDB in AFFECT_DATA"]
fn on_emodb_twelve_corrections_help_and_five_labels_a_class_reach_78_with_unlabelled_audio() {
    let corpus = emodb::read(data_path("data/emodb")).unwrap();
    let mut table = String::from("path,label,speaker\n");
    for ((path, label), speaker) in corpus.paths.iter().zip(&corpus.labels).zip(corpus.speakers.unwrap()) {
        table += &format!("{},{label},{speaker}\n", path.display());
    }
    let folder = tempfile::tempdir().unwrap();
    let known = table.lines().filter(|row| !row.contains(",bored"));
    write(&folder, "known.csv", Vec::from_iter(known).join("\n"));
    let output = succeeds(&mut command(&folder, "few_labels speech known.csv --labels 12 --ways ready,corrected"));
    assert!(scores(&output, "corrected")[0] >= scores(&output, "ready")[0], "{output}");

    write(&folder, "emodb.csv", table);
    let line = "few_labels speech emodb.csv --per-class --labels 5 --ways random,unlabelled,lopsided";
    let output = succeeds(&mut command(&folder, line));
    let [random, unlabelled, lopsided] = ["random", "unlabelled", "lopsided"].map(|way| scores(&output, way)[0]);
    assert!(unlabelled >= 78.0 && unlabelled >= random + 2.0 && lopsided >= random - 0.5, "{output}");
}

#[test]
#[ignore = "needs CARER in AFFECT_DATA"]
fn fifty_texts_improve_on_the_ready_model() {
    let mut command = program("few_labels");
    command.arg("text").arg(data_path("data/text-tests/carer.csv")).args(["--labels", "50", "--ways", "ready,random"]);
    let output = succeeds(&mut command);
    assert!(scores(&output, "random")[0] >= scores(&output, "ready")[0], "{output}");
}
