//! The files of a pretrained encoder, each opened and then applied.
#![no_main]

use std::fs;
use std::path::Path;

use affect_encoders::{SpeechEncoder, TextEncoder, testing};
use affect_fuzz::{Case, assert_finite, scratch};
use anyhow::Result;

affect_fuzz::target!(cases);

const SPEECH_FILES: [&str; 2] = ["config.json", "model.safetensors"];

/// The tokenizer comes first.
const TEXT_FILES: [&str; 6] = [
    "tokenizer.json",
    "config.json",
    "model.safetensors",
    "modules.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
];

fn cases() -> Vec<Case> {
    let folder = scratch();
    let with_contents = |name| (name, fs::read(folder.path().join(name)).unwrap());
    testing::write_speech_model(folder.path(), 1).unwrap();
    let mut cases = Case::folder(&SPEECH_FILES.map(with_contents), speech);
    testing::write_text_model(folder.path(), 1).unwrap();
    // The tokenizers crate parses its own file.
    cases.extend(Case::folder(&TEXT_FILES.map(with_contents), text).into_iter().skip(1));
    cases
}

fn speech(folder: &Path) -> Result<()> {
    assert_finite(&SpeechEncoder::open(folder)?.encode(&[[0.25, -0.5].repeat(300)])?);
    Ok(())
}

fn text(folder: &Path) -> Result<()> {
    assert_finite(&TextEncoder::open(folder)?.encode(&["So glad 2 é", ""])?);
    Ok(())
}
