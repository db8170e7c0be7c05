//! Probabilities, curves and thresholds in `text evaluate` and `speech evaluate`.

use std::fs;

use affect_core::Prediction;
use affect_examples::{Curves, Probabilities, ThresholdOptions};
use clap::Parser;
use serde_json::json;
use tempfile::TempDir;

use crate::harness::{command, succeeds};
use crate::voices::{EMOTIONS, utterance, wav};

/// Holds `texts.csv`, in which a made-up word marks each of two classes of 40 rows. One glad text is empty.
fn texts() -> TempDir {
    let row = |row: usize| format!("ticket {row} is {}\n", ["blorf,glad,1,0,90,5", "zanky,cross,0,1,10,70"][row % 2]);
    let table = format!("text,label,glad,cross,joy,rage\n,glad,1,0,90,5\n{}", String::from_iter((1..80).map(row)));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("texts.csv"), table).unwrap();
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

/// The cells after `class` in the first table of average precision.
fn figures<'a>(output: &'a str, class: &str) -> Vec<&'a str> {
    let table = output.split_once("Average precision").unwrap().1;
    table.lines().find_map(|line| line.trim().strip_prefix(class)).unwrap().split_whitespace().collect()
}

#[test]
fn classifiers_and_taggers_get_probabilities_and_curves_and_an_empty_text_is_a_miss() {
    let folder = texts();
    fs::write(folder.path().join("p.csv"), "system,repeat,id,label,predicted\ntext,0,2,a,a\n").unwrap();
    let evaluate = "text evaluate texts.csv --encoder none --predictions p.csv --report r.html";
    for labels in ["", " --labels glad,cross"] {
        let output = succeeds(&mut command(&folder, &format!("{evaluate}{labels}")));
        assert_eq!([figures(&output, "cross"), figures(&output, "glad")], [["40", "100.00"], ["40", "97.50"]]);
        assert!(output.contains("Rows with no answer (1)"), "{output}");
        assert_eq!(read(&folder, "r.html").matches(">recall</text>").count(), 2);

        let written = read(&folder, "p.csv");
        let rows = Vec::from_iter(written.lines().map(|line| Vec::from_iter(line.split(','))));
        assert_eq!(rows[0], ["system", "repeat", "id", "label", "predicted", "p_cross", "p_glad"]);
        assert_eq!(rows[1][..5], ["text", "0", "2", "glad", ""]);
        assert!(rows[2..].iter().all(|row| (row[6].parse::<f64>().unwrap() > 0.5) == (row[3] == "glad")), "{written}");
    }
    let output = succeeds(&mut command(&folder, &format!("{evaluate} --labels joy,rage")));
    assert!(!output.contains("Average precision") && !read(&folder, "p.csv").contains("p_"), "{output}");
}

#[test]
fn each_way_to_present_recordings_gets_its_probabilities_and_curves() {
    let folder = tempfile::tempdir().unwrap();
    let mut table = String::from("path,label,speaker\nsilent.wav,calm,1\n");
    fs::write(folder.path().join("silent.wav"), wav(&[0.0; 16_000])).unwrap();
    for speaker in 0..4 {
        for emotion in EMOTIONS {
            let name = format!("{emotion}{speaker}.wav");
            fs::write(folder.path().join(&name), wav(&utterance(emotion, speaker, 0))).unwrap();
            table += &format!("{name},{emotion},{speaker}\n");
        }
    }
    fs::write(folder.path().join("voices.csv"), table).unwrap();
    let output = succeeds(&mut command(&folder, "speech evaluate voices.csv --predictions p.csv --report r.html"));
    assert_eq!(figures(&output, "calm"), ["5", "80.00"], "{output}");
    assert!(output.contains("Each recording alone\nAverage precision"), "{output}");
    assert_eq!(read(&folder, "r.html").matches(">recall</text>").count(), 6);

    let written = read(&folder, "p.csv");
    assert!(written.starts_with("system,repeat,id,label,predicted,p_angry,p_calm,p_sad\n"), "{written}");
    for line in written.lines().skip(1) {
        let sum: f64 = line.split(',').skip(5).map(|cell| cell.parse::<f64>().unwrap()).sum();
        assert!((sum - 1.0).abs() < 1e-5, "{line}");
    }
}

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    threshold: ThresholdOptions,
}

fn options(arguments: &str) -> Result<ThresholdOptions, clap::Error> {
    Ok(Options::try_parse_from(["evaluate"].into_iter().chain(arguments.split(' ')))?.threshold)
}

#[test]
fn a_threshold_leaves_a_margin_unless_told_not_to_and_a_note_says_why_there_is_none() {
    // The model has never heard of `odd`.
    let groups = [(40, 0.9000004, "a"), (4, 0.7, "b"), (4, 0.6, "a"), (5, 0.2, "b"), (1, 0.3, "odd")];
    let mut predictions: Vec<Prediction> = Vec::new();
    let mut truth = Vec::new();
    for (rows, a, label) in groups {
        let prediction = json!({"labels": ["a"], "probabilities": {"a": a, "b": 1.0 - a}});
        predictions.extend(vec![serde_json::from_value(prediction).unwrap(); rows]);
        truth.extend(vec![[label.to_owned()]; rows]);
    }
    let probabilities = Probabilities::new(&predictions);
    let print = |arguments| Curves::new(&probabilities, &truth, &options(arguments).unwrap()).unwrap().to_string();

    let output = print("--precision 0.9");
    assert_eq!(figures(&output, "a ")[2..], ["0.900000", "100.00", "90.91"]);
    assert_eq!(figures(&output, "odd"), ["1", "0.00", "none"]);
    assert!(output.contains("No threshold reaches 0.9 for odd.") && output.contains("to rely on for b;"), "{output}");

    let output = print("--precision 0.9 --no-margin");
    assert_eq!(figures(&output, "a ")[2..], ["0.600000", "91.67", "100.00"]);
    assert_eq!(figures(&output, "b ")[2..], ["0.800000", "100.00", "55.56"]);

    for bad in ["--precision 90", "--precision 0", "--precision NaN", "--no-margin"] {
        assert!(options(bad).is_err(), "{bad}");
    }
}
