//! Opus, as browsers and messengers record it, if the copy of CREMA-D is in that format. `--nocapture` shows the figures.
#![expect(clippy::print_stdout, reason = "the figures go into the docs")]

use std::path::PathBuf;

use affect_core::testing::data_path;
use affect_corpora::{LabelledRecordings, crema_d};
use affect_speech::{Audio, Extractor, Recording, SpeechClassifier, prelude::*};

use crate::measure;

fn measure_files(paths: &[PathBuf]) -> Vec<Recording> {
    measure(&Extractor::new().copies(0), &Vec::from_iter(paths.iter().map(Recording::file)))
}

fn corpus() -> LabelledRecordings {
    crema_d::read(data_path("data/crema-d")).unwrap()
}

#[test]
#[ignore = "needs CREMA-D in AFFECT_DATA"]
fn every_recording_of_crema_d_decodes() {
    let paths = corpus().paths;
    assert_eq!(paths.len(), 7_442);
    for path in paths {
        assert!((1.2..5.1).contains(&Audio::open(&path).unwrap().duration()), "{}", path.display());
    }
}

#[test]
#[ignore = "needs CREMA-D in AFFECT_DATA"]
fn a_part_of_crema_d_trains_a_model_for_other_actors() {
    let LabelledRecordings { paths, labels, speakers, .. } = corpus();
    let split = speakers.unwrap().partition_point(|actor| actor.as_str() < "1012");
    let recordings = measure_files(&paths[..1_200]);
    let model = SpeechClassifier::new().fit(&recordings[..split], &labels[..split]).unwrap();
    let answers = model.predict(&recordings[split..]).unwrap();
    let right = answers.iter().zip(&labels[split..]).filter(|(answer, label)| answer.as_ref() == Some(label)).count();
    println!("{right} of {} right", answers.len());
    // Twice what chance gives with six emotions.
    assert!(3 * right > answers.len());
}
