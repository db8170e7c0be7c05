use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::harness::{fails, program, succeeds};

/// A folder with `train.csv`, in which a made-up word marks each class.
fn folder() -> TempDir {
    let row = |row: usize| {
        let (label, marker, flags) = [("Glad", "blorf", "1,0,90,5"), ("=cross", "zanky", "0,1,10,70")][row % 2];
        format!("<b>ticket</b> {row} is {marker},{label},{flags}\n")
    };
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "train.csv", &format!("text,label,glad,cross,joy,rage\n{}", String::from_iter((0..50).map(row))));
    write(&folder, "new.csv", "id,text\n1,so blorf\n2,\n3,é zanky\n");
    folder
}

fn write(folder: &TempDir, name: &str, contents: &str) {
    fs::write(folder.path().join(name), contents).unwrap();
}

fn text(folder: &TempDir, arguments: &str) -> Command {
    let mut command = program("text");
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn cells(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().map(|line| line.split(',').collect()).collect()
}

#[test]
fn a_trained_model_predicts_and_explains_each_row_in_order() {
    let folder = folder();
    succeeds(&mut text(&folder, "train train.csv model"));
    let output = succeeds(&mut text(&folder, "predict --model model --explain new.csv"));
    let rows = cells(&output);
    assert_eq!(rows[0], ["predicted", "p_=cross", "p_Glad", "explanation"]);
    assert!(rows[1][0] == "Glad" && rows[1][2].parse::<f64>().unwrap() > 0.8, "{output}");
    assert_eq!(rows[2], ["", "0.500000", "0.500000", ""]);
    assert!(rows[3][0] == "'=cross" && rows[3][3].starts_with("zanky [3..8] +"), "{output}");
}

#[test]
fn without_a_model_the_bundled_one_predicts() {
    let folder = folder();
    write(&folder, "chat.jsonl", "{\"message\": \"I love it, thanks!\"}\n");
    let output = succeeds(&mut text(&folder, "predict chat.jsonl --text-column message"));
    assert!(output.starts_with("predicted,p_anger,p_disgust,p_fear,p_joy,p_neutral,p_sadness,p_surprise\njoy,"));
}

#[test]
fn columns_of_flags_give_several_labels_and_columns_of_numbers_give_intensities() {
    let folder = folder();
    succeeds(&mut text(&folder, "train train.csv flags --labels glad,cross"));
    let output = succeeds(&mut text(&folder, "predict --model flags new.csv"));
    assert_eq!(Vec::from_iter(cells(&output).iter().map(|row| row[0])), ["predicted", "glad", "", "cross"]);

    succeeds(&mut text(&folder, "train train.csv numbers --labels joy,rage"));
    let output = succeeds(&mut text(&folder, "predict --model numbers new.csv"));
    let rows = cells(&output);
    assert!(rows[1][0] == "joy" && rows[1][1].parse::<f64>().unwrap() > 70.0, "{output}");
    assert_eq!(rows[2], ["", "50.000000", "37.500000"]);
    assert!(fails(&mut text(&folder, "evaluate --model numbers train.csv")).contains("needs --labels joy,rage"));
}

#[test]
fn evaluation_prints_scores_and_writes_a_page_in_which_text_stays_text() {
    let folder = folder();
    for (labels, score) in
        [("", "macro-F1 100.00"), (" --labels glad,cross", "macro-F1 100.00"), (" --labels joy,rage", "1.000")]
    {
        let output =
            succeeds(&mut text(&folder, &format!("evaluate train.csv --report r.html --predictions p.csv{labels}")));
        assert!(output.contains("50 texts, 5-fold") && output.contains(score), "{output}");
        let page = fs::read_to_string(folder.path().join("r.html")).unwrap();
        assert!(page.contains(">blorf</mark>") && page.contains("&lt;") && !page.contains("<b>ticket"));
        assert_eq!(fs::read_to_string(folder.path().join("p.csv")).unwrap().lines().count(), 51);
    }
}

#[test]
fn a_test_table_may_spell_its_labels_in_another_case() {
    let folder = folder();
    write(&folder, "test.csv", "text,label\nblorf,GLAD\nzanky,=Cross\n");
    assert!(succeeds(&mut text(&folder, "evaluate train.csv --test test.csv")).contains("accuracy 100.00"));
    assert!(fails(&mut text(&folder, "evaluate --bundled test.csv")).contains("none of its labels"));
}

#[test]
fn failures_name_the_file_and_the_line_and_destroy_nothing() {
    let folder = folder();
    write(&folder, "long.csv", &format!("text,label\na,x\n{},y\n", "b".repeat((1 << 20) + 1)));
    write(&folder, "unset.csv", "text,a,b\nyes,1,0\nno,0,0\n");
    for (arguments, expected) in [
        ("train long.csv model", "long.csv, line 3"),
        ("predict long.csv", "long.csv, line 3"),
        ("train unset.csv model --labels a,b", "`b` is 0 in every row"),
        ("evaluate long.csv", "two classes with at least two texts each"),
        ("train train.csv train.csv", "is an input"),
        ("predict --model train.csv new.csv", "train.csv: this is not an affect model file"),
        (
            "train train.csv model --encoder ./absent",
            if cfg!(feature = "encoders") { "absent" } else { "--features encoders" },
        ),
    ] {
        let message = fails(&mut text(&folder, arguments));
        assert!(message.contains(expected), "{arguments}: {message}");
    }
    assert!(!folder.path().join("model").exists());
}
