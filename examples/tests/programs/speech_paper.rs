use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use affect_core::testing::data_path;
use fastrand::Rng;
use tempfile::TempDir;

use crate::harness::{fails, program, succeeds};
use crate::invented_iemocap;
use crate::voices::{EMOTIONS, utterance, wav};

const EP: usize = 0;
const CP15: usize = 7;
const OURS: &str = "Our variant, which is not in the paper";

fn speech_paper(corpus: &Path) -> Command {
    let mut command = program("speech_paper");
    command.arg(corpus);
    command
}

/// The figures in a row of our Table 1, which is printed first.
fn figures(output: &str, row: &str) -> Vec<f64> {
    let cells = output.lines().find_map(|line| line.trim_start().strip_prefix(row)).unwrap();
    cells.split_whitespace().map(|cell| cell.parse().unwrap()).collect()
}

/// A table of 4 speakers with 30 rows each, whose features follow the label to the degree `signal`.
fn feature_table(folder: &TempDir, labels: [&str; 3], signal: f64) -> PathBuf {
    let mut rng = Rng::with_seed(1);
    let mut table = String::from("id,speaker,label,x,y,z\n");
    for row in 0..120 {
        let (speaker, class) = (row / 30, row % 3);
        let [x, y, z] = [0, 1, 2].map(|axis| speaker as f64 + rng.f64() + if axis == class { signal } else { 0.0 });
        table += &format!("u{row},s{speaker},{},{x},{y},{z}\n", labels[class]);
    }
    let path = folder.path().join("features.csv");
    fs::write(&path, table).unwrap();
    path
}

#[test]
fn a_table_gives_predictions_that_match_the_printed_accuracy() {
    let folder = TempDir::new().unwrap();
    let (table, predictions) = (feature_table(&folder, ["a", "b", "c"], 0.6), folder.path().join("predictions.csv"));
    let output =
        succeeds(speech_paper(&table).args(["--classes", "B, a", "--repeats", "2", "--predictions"]).arg(&predictions));
    assert!(output.contains("Tested 80 utterances: a, b") && output.contains("McNemar"), "{output}");

    let predictions = fs::read_to_string(predictions).unwrap();
    let rows: Vec<Vec<_>> = predictions.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0], ["system", "repeat", "id", "label", "predicted"]);
    assert_eq!(rows[1][..4], ["EP", "0", "u0", "a"]);
    assert_eq!(rows.len(), 1 + 10 * 2 * 80);
    let right = rows.iter().filter(|row| row[0] == "CP15" && row[3] == row[4]).count();
    assert!((figures(&output, "accuracy")[CP15] - right as f64 / 1.6).abs() < 0.01);
    assert!(figures(&output, "accuracy")[EP] > 80.0, "{output}");
}

#[test]
fn features_that_ignore_the_labels_score_near_chance() {
    let folder = TempDir::new().unwrap();
    let output = succeeds(&mut speech_paper(&feature_table(&folder, ["a", "b", "c"], 0.0)));
    assert!(figures(&output, "accuracy").iter().all(|&accuracy| accuracy < 48.0), "{output}");
}

#[test]
fn the_report_has_its_pictures_and_keeps_labels_as_text() {
    let folder = TempDir::new().unwrap();
    let (table, report) = (feature_table(&folder, ["<script>", "b", "c"], 1.0), folder.path().join("report.html"));
    succeeds(speech_paper(&table).arg("--report").arg(&report));
    let page = fs::read_to_string(report).unwrap();
    for part in ["Accuracy against the number", "in 15 clusters", "The cluster profile of u0", "&lt;script&gt;"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script"));
}

#[test]
fn mistakes_get_a_message_and_cost_no_file() {
    let folder = TempDir::new().unwrap();
    let table = feature_table(&folder, ["a", "b", "c"], 1.0);
    assert!(fails(&mut speech_paper(&folder.path().join("emodb"))).contains("emodb.bilderbar.info"));
    assert!(fails(speech_paper(&table).args(["--classes", "a,joy"])).contains("no label \"joy\"; it has a, b, c"));
    assert!(fails(speech_paper(&table).arg("--predictions").arg(&table)).contains("is not a table of predictions"));
    let face = folder.path().join("face.csv");
    fs::write(&face, "id,smile\nu0.wav,1\n").unwrap();
    assert!(fails(speech_paper(&table).arg("--face").arg(face)).contains("120 with no row in the face table"));
}

/// A table of three speakers' synthetic voices, whose files have the same names in a folder for each.
fn recordings(folder: &TempDir) -> PathBuf {
    let mut table = String::from("path,label,speaker\n");
    for speaker in 0..3 {
        fs::create_dir(folder.path().join(speaker.to_string())).unwrap();
        for emotion in EMOTIONS {
            for take in 0..4 {
                let name = format!("{speaker}/{emotion}{take}.wav");
                fs::write(folder.path().join(&name), wav(&utterance(emotion, speaker, take))).unwrap();
                table += &format!("{name},{emotion},{speaker}\n");
            }
        }
    }
    let path = folder.path().join("recordings.csv");
    fs::write(&path, table).unwrap();
    path
}

#[test]
fn a_table_of_recordings_gets_the_papers_recipe_even_where_our_variant_cannot_run() {
    let folder = TempDir::new().unwrap();
    let table = recordings(&folder);
    let predictions = folder.path().join("predictions.csv");
    let run = speech_paper(&table).arg("--predictions").arg(&predictions).output().unwrap();
    let [output, warnings] = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(run.status.success() && warnings.contains("not run: the ready model hears no speech"), "{warnings}");
    assert!(output.contains("36 utterances of 3 speakers, with 120 features"), "{output}");
    assert!(figures(&output, "accuracy")[EP] > 80.0, "{output}");
    assert!(fs::read_to_string(predictions).unwrap().contains("sad3.wav,"), "shared stems tell no rows apart");

    // A column of numbers makes features of a table with ids, unless the paths are asked for.
    let rows = fs::read_to_string(&table).unwrap();
    let rows = rows.lines().enumerate().skip(1).map(|(id, row)| format!("{row},{id},{}\n", id % 7));
    fs::write(&table, format!("path,label,speaker,id,age\n{}", String::from_iter(rows))).unwrap();
    assert!(succeeds(&mut speech_paper(&table)).contains("with 1 features"));
    let output = succeeds(speech_paper(&table).args(["--path-column", "path", "--paper-only"]));
    assert!(output.contains("with 120 features"), "{output}");

    fs::write(&table, "path,label\n0/sad0.wav,sad\n").unwrap();
    assert!(fails(&mut speech_paper(&table)).contains("needs each recording's `speaker`"));
}

#[test]
fn speakers_may_be_held_out_in_groups() {
    let folder = TempDir::new().unwrap();
    let table = feature_table(&folder, ["a", "b", "c"], 0.6);
    let output = succeeds(speech_paper(&table).args(["--folds", "2"]));
    assert!(output.contains("in 2 groups") && output.contains("Tested 120 utterances"), "{output}");
    assert_ne!(figures(&output, "accuracy"), figures(&succeeds(&mut speech_paper(&table)), "accuracy"));
}

#[test]
fn on_an_invented_iemocap_only_the_face_tells_happy_from_neutral() {
    let folder = TempDir::new().unwrap();
    invented_iemocap::write(folder.path());
    let turn = folder.path().join("Session1/sentences/wav/Ses01F_impro01/Ses01F_impro01_F000.wav");
    fs::write(&turn, invented_iemocap::voice(100.0, 0.0)).unwrap();

    let both = succeeds(&mut speech_paper(folder.path()));
    for line in [
        "IEMOCAP: 143 utterances of 4 speakers, with 392 features",
        "Left out 144 whose speaker wears no markers",
        "Left out 1 with an undefined feature: Ses01F_impro01_F000",
        "Tested 119 utterances: angry, happy, neutral, sad",
    ] {
        assert!(both.contains(line), "{both}");
    }
    assert!(figures(&both, "F neutral")[EP] > 90.0 && figures(&both, "F neutral")[CP15] > 85.0, "{both}");

    let audio = succeeds(speech_paper(folder.path()).args(["--no-markers", "--separate-excited", "--paper-only"]));
    assert!(audio.contains("Tested 191 utterances"), "{audio}");
    assert!(figures(&audio, "F angry")[EP] > 90.0 && figures(&audio, "F neutral")[EP] < 65.0, "{audio}");

    let pairs = folder.path().join("pairs.txt");
    fs::write(&pairs, "forehead FH1 FH2\n").unwrap();
    assert!(
        succeeds(speech_paper(folder.path()).args(["--paper-only", "--marker-pairs"]).arg(pairs))
            .contains("with 128 features")
    );

    fs::write(&turn, "not audio").unwrap();
    assert!(fails(&mut speech_paper(folder.path())).contains("Ses01F_impro01_F000.wav"));
}

#[test]
#[cfg(feature = "encoders")]
fn an_encoder_takes_the_place_of_the_papers_audio_features() {
    let (corpus, model) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    invented_iemocap::write(corpus.path());
    affect_encoders::testing::write_speech_model(model.path(), 1).unwrap();
    let output =
        succeeds(speech_paper(corpus.path()).args(["--no-markers", "--paper-only", "--encoder"]).arg(model.path()));
    assert!(output.contains("with 72 features") && figures(&output, "F sad")[EP] > 80.0, "{output}");
}

/// The floors are the project's targets. The ceilings lie well above a Python reference: past them, suspect a leak.
fn check_accuracy(command: &mut Command, tested: usize, ep: std::ops::Range<f64>, cp15: std::ops::Range<f64>) {
    let output = succeeds(command.arg("--paper-only"));
    assert!(output.contains(&format!("Tested {tested} utterances")), "{output}");
    let accuracy = figures(&output, "accuracy");
    assert!(ep.contains(&accuracy[EP]) && cp15.contains(&accuracy[CP15]), "{output}");
}

#[test]
#[ignore = "needs EmoDB under $AFFECT_DATA"]
fn emodb_scores_near_the_reference() {
    check_accuracy(&mut speech_paper(&data_path("data/emodb")), 339, 76.0..86.0, 65.0..80.0);
}

#[test]
#[ignore = "needs EmoDB under $AFFECT_DATA"]
fn on_emodb_our_variant_beats_the_papers_clusters_but_not_its_own_control() {
    let output = succeeds(&mut speech_paper(&data_path("data/emodb")));
    let (paper, ours) = output.split_once(OURS).unwrap();
    assert!(ours.contains("borrows labels") && !ours.contains("no fair test"), "{output}");
    let [ep, cp15, ..] = figures(ours, "accuracy")[..] else { panic!("{output}") };
    assert!(figures(paper, "accuracy")[CP15] < cp15 && cp15 < ep && (90.0..99.0).contains(&ep), "{output}");
}

/// Three actors stand for the corpus, which takes minutes.
#[test]
#[ignore = "needs CREMA-D under $AFFECT_DATA"]
fn on_crema_d_our_variant_says_that_it_is_no_fair_test() {
    let folder = TempDir::new().unwrap();
    let mut table = String::from("path,label,speaker\n");
    for path in affect_corpora::crema_d::read(data_path("data/crema-d")).unwrap().paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        if let [speaker @ ("1001" | "1002" | "1003"), _, label @ ("ANG" | "SAD"), _] =
            Vec::from_iter(name.split('_'))[..]
        {
            fs::copy(&path, folder.path().join(name)).unwrap();
            table += &format!("{name},{label},{speaker}\n");
        }
    }
    let [list, report] = ["list.csv", "report.html"].map(|name| folder.path().join(name));
    fs::write(&list, table).unwrap();
    for corpus in [folder.path(), &list] {
        let output = succeeds(speech_paper(corpus).arg("--report").arg(&report));
        for text in [output, fs::read_to_string(&report).unwrap()] {
            assert!(text.split_once(OURS).unwrap().1.contains("no fair test on CREMA-D"), "{text}");
        }
    }
}

#[test]
#[ignore = "needs RAVDESS under $AFFECT_DATA"]
fn ravdess_scores_near_the_reference() {
    check_accuracy(&mut speech_paper(&data_path("data/ravdess")), 672, 63.0..72.0, 53.0..62.0);
}

#[test]
#[ignore = "needs RAVDESS and its action units under $AFFECT_DATA"]
fn ravdess_with_the_face_scores_near_the_reference() {
    let face = data_path("data/ravdess-face/action-unit-means.csv");
    check_accuracy(speech_paper(&data_path("data/ravdess")).arg("--face").arg(face), 672, 84.0..93.0, 66.0..77.0);
}
