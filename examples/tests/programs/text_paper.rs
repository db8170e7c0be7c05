use std::fs;
use std::process::Command;

use affect_core::testing::data_path;
use tempfile::TempDir;

use crate::harness::{fails, program, succeeds};

/// Sixty headlines in the layout of SemEval-2007, where one word gives each away. All hold markup as text.
fn invented_corpus() -> TempDir {
    let folder = TempDir::new().unwrap();
    let words = ["Rage", "Disgust", "Terror", "Delight", "Grief", "Amazement"];
    for (part, ids) in [("trial", 0..12), ("test", 12..60)] {
        let instance = |id: usize| format!("<instance id=\"{id}\">{} in &lt;script&gt;</instance>\n", words[id % 6]);
        let scores = |id: usize| format!("{id}{} 90{}\n", " 0".repeat(id % 6), " 0".repeat(5 - id % 6));
        let xml = format!("<corpus>\n{}</corpus>\n", ids.clone().map(instance).collect::<String>());
        fs::write(folder.path().join(format!("affectivetext_{part}.xml")), xml).unwrap();
        let gold: String = ids.map(scores).collect();
        fs::write(folder.path().join(format!("affectivetext_{part}.emotions.gold")), gold).unwrap();
    }
    folder
}

/// The numbers in the row `name` of the table whose title starts with `title`.
fn row(output: &str, title: &str, name: &str) -> Vec<f64> {
    let table = output.split("\n\n").find(|table| table.starts_with(title)).unwrap();
    let cells = table.lines().find_map(|line| line.trim_start().strip_prefix(name)).unwrap();
    cells.split_whitespace().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn it_prints_the_tables_and_writes_predictions_and_a_report() {
    let (corpus, out) = (invented_corpus(), TempDir::new().unwrap());
    let (predictions, report) = (out.path().join("answers.csv"), out.path().join("report.html"));
    let mut command = program("text_paper");
    command.arg(corpus.path()).args(["--repeats", "2", "--predictions"]).arg(&predictions).arg("--report").arg(&report);
    let output = succeeds(&mut command);
    assert_eq!(row(&output, "Table 1", "ours"), [10.0; 6]);
    assert_eq!(row(&output, "Table 2", "micro-F1"), [100.0; 6]);
    assert_eq!(row(&output, "Table 4", "micro-F1"), [100.0; 4]);
    assert_eq!(row(&output, "Table 4", "features"), [6.0, 7.0, 7.0, 7.0]);
    assert_eq!(row(&output, "Table 5", "UPAR7"), [27.6, 5.68, 8.71]);

    let predictions = fs::read_to_string(predictions).unwrap();
    assert!(predictions.starts_with("system,repeat,id,label,predicted\nE/P,0,0,anger,anger\n"));
    assert!(predictions.ends_with("WC/D&R,1,59,surprise,surprise\n"));
    assert_eq!(predictions.lines().count(), 1 + 4 * 2 * 60);

    let report = fs::read_to_string(report).unwrap();
    assert!(
        report.contains("<mark") && report.contains("<svg") && report.contains("&lt;") && !report.contains("<script")
    );
}

#[test]
fn missing_input_gets_a_message_that_says_where_to_find_it() {
    let (corpus, empty) = (invented_corpus(), TempDir::new().unwrap());
    assert!(fails(program("text_paper").arg(empty.path())).contains("affectivetext"));
    let message = fails(program("text_paper").arg(corpus.path()).arg("--emotion-lists").arg(empty.path()));
    assert!(message.contains("no emotion lists"), "{message}");
}

fn on_semeval() -> Command {
    let mut command = program("text_paper");
    command.arg(data_path("data/semeval2007")).arg("--emotion-lists").arg(data_path("data/wordnet-affect"));
    command
}

#[test]
#[ignore = "needs SemEval-2007 and WordNet-Affect in AFFECT_DATA"]
fn semeval_gives_the_figures_of_nltk_and_liblinear() {
    let output = succeeds(on_semeval().args(["--folds", "../crates/affect-corpora/data/semeval-folds.tsv"]));
    assert_eq!(row(&output, "Table 1", "ours"), [91.0, 42.0, 194.0, 441.0, 265.0, 217.0]);
    for (ours, reference) in row(&output, "Table 4", "micro-F1")[1..].iter().zip([48.1, 48.2, 48.4]) {
        assert!((ours - reference).abs() <= 1.5, "{output}");
    }
}

#[test]
#[ignore = "needs SemEval-2007 and WordNet-Affect in AFFECT_DATA"]
fn shuffled_labels_score_at_chance() {
    let output = succeeds(on_semeval().args(["--shuffle-labels", "--repeats", "3"]));
    assert!(row(&output, "Table 4", "micro-F1")[1..].iter().all(|&score| score < 29.0), "{output}");
}

#[test]
fn no_output_replaces_a_file_of_the_corpus_or_the_other_output() {
    let corpus = invented_corpus();
    let run = |arguments: &str| fails(program("text_paper").current_dir(&corpus).args(arguments.split(' ')));
    assert!(run(". --predictions affectivetext_test.xml").contains("is not a table of predictions"));
    assert!(run(". --report o --predictions o").contains("name one file"));
}
