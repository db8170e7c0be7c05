//! The program `speech`, on synthetic voices.

use std::fs::{self, File};
use std::ops::Range;
use std::process::Command;

use affect_core::testing::data_path;
use affect_signal::{Audio, Degradation};
use tempfile::TempDir;

use crate::harness::{fails, program, succeeds};
use crate::voices::{EMOTIONS, pcm, utterance, wav};

/// Holds `train.csv` of four speakers, `new.csv` of a fifth, their audio, `face.csv`, and two useless recordings.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let mut face = String::from("id,frown\n");
        for (name, speakers) in [("train.csv", 0..4), ("new.csv", 9..10)] {
            let mut table = String::from("path,label,speaker\n");
            for (speaker, take) in speakers.flat_map(|speaker| [(speaker, 0), (speaker, 1)]) {
                for (frown, emotion) in EMOTIONS.iter().enumerate() {
                    folder.write(&format!("{emotion}{speaker}{take}.wav"), wav(&utterance(emotion, speaker, take)));
                    table += &format!("{emotion}{speaker}{take}.wav,{emotion},{speaker}\n");
                    face += &format!("{emotion}{speaker}{take},{frown}\n");
                }
            }
            folder.write(name, table);
        }
        folder.write("face.csv", face);
        folder.write("silent.wav", wav(&[0.0; 16_000]));
        folder.write("broken.wav", "not audio");
        folder
    }

    /// Also holds `model`.
    fn trained() -> Self {
        let folder = Self::new();
        succeeds(&mut folder.speech("train train.csv model"));
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn speech(&self, arguments: &str) -> Command {
        let mut command = program("speech");
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }
}

fn column<'a>(csv: &'a str, name: &str) -> Vec<&'a str> {
    let at = csv.lines().next().unwrap().split(',').position(|header| header == name).unwrap();
    csv.lines().skip(1).map(|line| line.split(',').nth(at).unwrap()).collect()
}

#[test]
fn a_trained_model_labels_tables_and_files_in_order() {
    let output = succeeds(&mut Folder::trained().speech("predict --model model sad90.wav new.csv silent.wav"));
    assert!(output.starts_with("path,predicted,p_angry,p_calm,p_sad,note,line\n"), "{output}");
    assert_eq!(column(&output, "predicted"), [&["sad"][..], &EMOTIONS, &EMOTIONS, &[""]].concat());
    assert!(output.ends_with("silent.wav,,0.333333,0.333333,0.333333,no speech,\n"), "{output}");
}

#[test]
fn a_row_of_a_table_names_its_line_and_id_and_carries_the_kept_columns() {
    let folder = Folder::trained();
    folder.write("calls.csv", "id,path,team\n-a1,sad90.wav,=x\n\n007,calm90.wav,y\n");
    let output = succeeds(&mut folder.speech("predict --model model calls.csv angry90.wav --keep team"));
    assert_eq!(column(&output, "line"), ["2", "4", ""]);
    assert_eq!(column(&output, "id"), ["-a1", "007", ""]);
    assert_eq!(column(&output, "team"), ["'=x", "y", ""]);
    assert!(fails(&mut folder.speech("predict --model model sad90.wav --keep team")).contains("need a table"));

    let output = succeeds(&mut folder.speech("predict --model model calls.csv --format jsonl"));
    let last: serde_json::Value = serde_json::from_str(output.lines().last().unwrap()).unwrap();
    assert!(last["predicted"] == "calm" && last["line"] == 4 && last["id"] == "007", "{output}");
}

#[test]
fn a_dash_is_standard_input_for_every_table() {
    let folder = Folder::new();
    let input = |name| File::open(folder.0.path().join(name)).unwrap();
    succeeds(folder.speech("train - model --face face.csv").stdin(input("train.csv")));
    let from_files = succeeds(&mut folder.speech("predict --model model new.csv sad00.wav --face face.csv"));
    for (arguments, name) in [("- sad00.wav --face face.csv", "new.csv"), ("new.csv sad00.wav --face -", "face.csv")] {
        let mut command = folder.speech(&format!("predict --model model {arguments}"));
        assert_eq!(succeeds(command.stdin(input(name))), from_files);
    }
}

#[test]
fn an_unreadable_file_keeps_its_row_and_is_reported() {
    let run =
        Folder::trained().speech("predict --model model sad90.wav broken.wav gone.wav calm90.wav").output().unwrap();
    let [output, message] = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(column(&output, "predicted"), ["sad", "", "", "calm"]);
    assert_eq!(column(&output, "note"), ["", "unreadable", "unreadable", ""]);
    assert!(["broken.wav", "gone.wav", "2 of 4"].iter().all(|part| message.contains(part)), "{message}");
    assert_eq!(run.status.code(), Some(1));
}

#[test]
fn training_reports_useless_files_and_learns_from_the_rest() {
    let folder = Folder::trained();
    folder.write("more.csv", folder.read("train.csv") + "broken.wav,sad,0\nsilent.wav,calm,1\n");
    let message = String::from_utf8(folder.speech("train more.csv other").output().unwrap().stderr).unwrap();
    assert!(["broken.wav", "silent.wav: no speech", "2 of 26"].iter().all(|part| message.contains(part)), "{message}");
    let [clean, other] = ["model", "other"].map(|name| fs::read(folder.0.path().join(name)).unwrap());
    assert!(clean == other);
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::trained();
    for (arguments, expected) in [
        ("train train.csv new.csv", "is not a model"),
        ("train train.csv sad00.wav", "is not a model"),
        ("enrol --model model --output sad90.wav sad91.wav", "is not a model"),
        ("evaluate train.csv --report train.csv", "is not a report"),
        ("evaluate train.csv --predictions model", "is not a table of predictions"),
        ("enrol --model model -o model new.csv", "is an input"),
    ] {
        assert!(fails(&mut folder.speech(arguments)).contains(expected), "{arguments}");
    }
}

#[test]
fn a_model_needs_faces_just_if_it_was_trained_with_them() {
    let folder = Folder::trained();
    succeeds(&mut folder.speech("train train.csv filmed --face face.csv"));
    let output = succeeds(&mut folder.speech("predict --model filmed new.csv --face face.csv"));
    assert_eq!(column(&output, "predicted"), EMOTIONS.repeat(2));
    assert!(fails(&mut folder.speech("predict --model filmed new.csv")).contains("trained with --face"));
    assert!(fails(&mut folder.speech("predict --model model new.csv --face face.csv")).contains("leave out --face"));
    assert!(fails(&mut folder.speech("predict --model filmed silent.wav --face face.csv")).contains("silent"));
}

#[test]
fn evaluation_writes_its_answers_and_a_page_in_which_labels_stay_text() {
    let folder = Folder::new();
    folder.write("odd.csv", folder.read("train.csv").replace(",sad,", ",<i>sad,") + "silent.wav,calm,1\n");
    let output = succeeds(&mut folder.speech("evaluate odd.csv --report page.html --predictions answers.csv"));
    assert!(output.starts_with("25 recordings in 4 folds that keep 4 speakers apart"), "{output}");
    assert!(output.contains("96.00"), "the silent file is the one miss: {output}");
    assert_eq!(column(&folder.read("answers.csv"), "system"), [["pooled"; 25], ["alone"; 25]].concat());
    let page = folder.read("page.html");
    assert!(page.contains("&lt;i&gt;sad") && !page.contains("<i>sad"));
}

#[test]
fn evaluation_never_trains_on_the_speaker_that_it_tests() {
    let folder = Folder::new();
    let named_after_speaker = |line: &str| line.split(',').step_by(2).collect::<Vec<_>>().join(",") + "\n";
    folder.write("who.csv", String::from_iter(folder.read("train.csv").lines().map(named_after_speaker)));
    succeeds(&mut folder.speech("evaluate who.csv --label-column speaker --predictions answers.csv"));
    let answers = folder.read("answers.csv");
    assert!(
        column(&answers, "label").iter().zip(column(&answers, "predicted")).all(|(label, answer)| *label != answer)
    );
}

#[test]
fn enrolment_takes_some_labels_in_any_case_and_saves_a_model() {
    let folder = Folder::trained();
    folder.write("mia.csv", "path,label\ncalm90.wav,SAD\ncalm91.wav,sad\nangry90.wav,\n");
    assert!(
        succeeds(&mut folder.speech("enrol --model model --output mia mia.csv")).contains("3 recordings, 2 of them")
    );
    let sadness = |model| {
        let output = succeeds(&mut folder.speech(&format!("predict --model {model} calm90.wav")));
        column(&output, "p_sad")[0].parse::<f64>().unwrap()
    };
    assert!(sadness("mia") > sadness("model") + 0.2);

    folder.write("mia.csv", "path,label\ncalm90.wav,glum\n");
    assert!(fails(&mut folder.speech("enrol --model model --output mia mia.csv")).contains("`glum` is not among"));
}

#[test]
fn features_come_as_a_table_with_one_row_for_each_recording() {
    let output = succeeds(&mut Folder::new().speech("features new.csv silent.wav"));
    assert_eq!(column(&output, "id")[5..], ["sad91", "silent"]);
    assert_eq!(column(&output, "label")[5..], ["sad", ""]);
    let pitch: Vec<_> = column(&output, "pitch_median").iter().map(|cell| cell.parse::<f64>().ok()).collect();
    assert!(pitch[0] > pitch[1] && pitch[1] > pitch[2] && pitch[6].is_none(), "{pitch:?}");
}

#[test]
fn a_file_and_the_same_live_samples_give_one_timeline() {
    let folder = Folder::trained();
    let samples: Vec<f32> =
        EMOTIONS.iter().flat_map(|emotion| [vec![0.0; 16_000], utterance(emotion, 9, 0)].concat()).collect();
    folder.write("talk.wav", wav(&samples));
    folder.write("talk.raw", pcm(&samples));
    let output = succeeds(&mut folder.speech("timeline --model model talk.wav"));
    assert_eq!(column(&output, "predicted"), EMOTIONS);
    let live = File::open(folder.0.path().join("talk.raw")).unwrap();
    assert_eq!(succeeds(folder.speech("timeline --model model - --rate 16000").stdin(live)), output);
    for arguments in ["timeline --model model -", "timeline --model model - --rate 8000"] {
        let piped = File::open(folder.0.path().join("talk.wav")).unwrap();
        assert_eq!(succeeds(folder.speech(arguments).stdin(piped)), output);
    }
}

#[cfg(feature = "encoders")]
#[test]
fn prediction_follows_the_encoder_of_the_model() {
    let folder = Folder::new();
    let encoder = folder.0.path().join("whisper");
    fs::create_dir(&encoder).unwrap();
    affect_encoders::testing::write_speech_model(&encoder, 1).unwrap();
    succeeds(&mut folder.speech("train train.csv model --encoder whisper"));
    let output = succeeds(&mut folder.speech("predict --model model new.csv"));
    assert_eq!(column(&output, "predicted"), EMOTIONS.repeat(2));

    fs::rename(&encoder, folder.0.path().join("moved")).unwrap();
    assert!(fails(&mut folder.speech("predict --model model new.csv")).contains("no longer exists"));
    assert_eq!(succeeds(&mut folder.speech("predict --model model new.csv --encoder moved")), output);
}

#[cfg(not(feature = "encoders"))]
#[test]
fn a_build_without_encoders_says_how_to_get_them() {
    assert!(
        fails(&mut Folder::new().speech("train train.csv model --encoder whisper")).contains("--features encoders")
    );
}

/// A WAV file of two channels.
fn stereo(left: &[f32], right: &[f32]) -> Vec<u8> {
    let mut bytes = wav(&Vec::from_iter(left.iter().zip(right).flat_map(|(&left, &right)| [left, right])));
    // The channels, the bytes of a second, and those of a frame.
    bytes[22] = 2;
    bytes[28..32].copy_from_slice(&64_000_u32.to_le_bytes());
    bytes[32] = 4;
    bytes
}

/// Each of `turns` on the left and on the right in turn, after a gap of 0.1 to 0.3 s, and when each takes place.
fn call(turns: impl IntoIterator<Item = Vec<f32>>) -> ([Vec<f32>; 2], Vec<Range<f64>>) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut sides = [Vec::new(), Vec::new()];
    let mut times = Vec::new();
    for turn in turns {
        let start = sides[0].len() + rng.usize(1_600..4_800);
        let side = &mut sides[times.len() % 2];
        side.resize(start, 0.0);
        side.extend(&turn);
        for side in &mut sides {
            side.resize(start + turn.len(), 0.0);
        }
        times.push(start as f64 / 16_000.0..(start + turn.len()) as f64 / 16_000.0);
    }
    (sides, times)
}

#[test]
fn each_party_of_a_call_is_followed_in_every_format() {
    let folder = Folder::new();
    folder.write("train.csv", folder.read("train.csv").replace(",angry,", ",<b>&angry,"));
    succeeds(&mut folder.speech("train train.csv model"));
    let ([left, right], times) = call(["angry", "sad", "angry", "calm"].map(|emotion| utterance(emotion, 9, 0)));
    folder.write("call.wav", stereo(&left, &right));
    let timeline = |options: &str| succeeds(&mut folder.speech(&format!("timeline --model model call.wav {options}")));

    let rows = timeline("--channels --report page");
    assert_eq!(column(&rows, "channel"), ["1", "2", "1", "2"]);
    assert_eq!(column(&rows, "predicted"), ["<b>&angry", "sad", "<b>&angry", "calm"]);
    for (start, time) in column(&rows, "start_s").iter().zip(times) {
        assert!((start.parse::<f64>().unwrap() - time.start).abs() < 0.15, "{rows}");
    }
    let page = folder.read("page");
    assert!(page.matches("class=\"bar ").count() == 4 && page.contains("Channel 2: ") && !page.contains("<b>"));

    let second: serde_json::Value = timeline("--channels --format jsonl").lines().nth(1).unwrap().parse().unwrap();
    assert!(second["channel"] == 2 && second["predicted"] == "sad", "{second}");
    let subtitles = timeline("--channels --format vtt");
    assert!(subtitles.starts_with("WEBVTT\n\n00:00:00.") && subtitles.matches(" --> 00:00:0").count() == 4);
    assert!(subtitles.contains("\n<v Channel 1>&lt;b&gt;&amp;angry ("), "{subtitles}");
    assert!(fails(&mut folder.speech("timeline --model model - --channels")).contains("needs a file"));
}

#[test]
#[ignore = "needs the EmoDB corpus in AFFECT_DATA"]
fn the_turns_of_a_noisy_call_are_found_on_their_channel() {
    let mut paths = affect_corpora::emodb::read(data_path("data/emodb")).unwrap().paths;
    fastrand::Rng::with_seed(2).shuffle(&mut paths);
    let turns = Vec::from_iter(paths[..200].iter().map(|path| Audio::open(path).unwrap().into_samples()));
    let samples = turns.iter().flatten();
    let speech_power = samples.clone().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.count() as f64;
    let ([left, right], times) = call(turns);
    let noisy = |(seed, side): (u64, Vec<f32>)| {
        // The noise lies 15 dB below the speech, which fills only part of a channel.
        let power = side.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / side.len() as f64;
        let ratio = 15.0 + 10.0 * (power / speech_power).log10() as f32;
        let noisy = Degradation::new(seed).noise(ratio).apply(&Audio::new(side, 16_000).unwrap());
        Vec::from_iter(noisy.samples().iter().map(|sample| sample / 2.0))
    };
    let [left, right] = [(1, left), (2, right)].map(noisy);
    let folder = Folder::new();
    folder.write("call.wav", stereo(&left, &right));

    let rows = succeeds(&mut folder.speech("timeline call.wav --channels"));
    let [starts, ends, channels] = ["start_s", "end_s", "channel"]
        .map(|name| Vec::from_iter(column(&rows, name).iter().map(|cell| cell.parse::<f64>().unwrap())));
    // A turn is found if one segment on its channel shares most of the time that the two span.
    let is_found = |&(turn, time): &(usize, &Range<f64>)| {
        (0..starts.len()).filter(|&row| channels[row] as usize == 1 + turn % 2).any(|row| {
            let shared = ends[row].min(time.end) - starts[row].max(time.start);
            shared > 0.5 * (ends[row].max(time.end) - starts[row].min(time.start))
        })
    };
    let found = times.iter().enumerate().filter(is_found).count();
    assert!(found >= 190 && starts.len() <= 220, "{found} of 200 turns, in {} segments", starts.len());
}

#[test]
fn the_ready_model_answers_without_training_and_can_be_adapted_and_then_enrolled() {
    let folder = Folder::new();
    // Its detector takes few synthetic voices for speech, but does take this one.
    for take in 0..3 {
        folder.write(&format!("{take}.wav"), wav(&utterance("sad", 10, take)));
    }
    let ready = succeeds(&mut folder.speech("predict 0.wav silent.wav"));
    assert!(ready.starts_with("path,predicted,p_anger,p_disgust,p_fear,p_joy,p_neutral,p_sadness,note\n"), "{ready}");
    assert_eq!(column(&ready, "note"), ["", "no speech"]);

    succeeds(&mut folder.speech("adapt --output room 1.wav 2.wav silent.wav"));
    assert_ne!(succeeds(&mut folder.speech("predict --model room 0.wav silent.wav")), ready);
    folder.write("mia.csv", "path,label\n1.wav,joy\n2.wav,joy\n");
    succeeds(&mut folder.speech("enrol --model room --output mia mia.csv"));
    assert_eq!(column(&succeeds(&mut folder.speech("predict --model mia 0.wav")), "predicted"), ["joy"]);
}

#[test]
fn the_bundled_encoder_is_in_a_model_unless_left_out_and_in_the_features_if_asked_for() {
    let folder = Folder::trained();
    succeeds(&mut folder.speech("train train.csv plain --encoder none"));
    let [with, without] = ["model", "plain"].map(|name| fs::metadata(folder.0.path().join(name)).unwrap().len());
    assert!(with > without + 4_000_000, "{with} and {without} bytes");
    assert_eq!(column(&succeeds(&mut folder.speech("predict --model plain new.csv")), "predicted"), EMOTIONS.repeat(2));

    assert!(!succeeds(&mut folder.speech("features sad90.wav")).contains("encoder1"));
    assert!(succeeds(&mut folder.speech("features sad90.wav --encoder bundled")).contains(",encoder1152\n"));
}
