//! The real models, against sentence-transformers and transformers.

use affect_core::testing::data_path;
use affect_encoders::{Context, Precision, SpeechEncoder, TextEncoder};

use crate::reference::{assert_agrees, assert_within, texts};

/// A cosine above 0.998. ONNX Runtime's MiniLM in eight bits is off by twice as much on average.
const EIGHT_BIT_TOLERANCE: f64 = 0.06;

fn check_text(name: &str, max_tokens: usize) {
    let encode = |precision| {
        let encoder = TextEncoder::open_at(name, precision, &Context::new()).unwrap();
        assert_eq!(encoder.max_tokens(), max_tokens);
        let is_narrow = encoder.dimension() <= 512;
        assert_eq!(encoder.record().precision(), if is_narrow { precision } else { Precision::SixteenBits });
        encoder.encode(&texts()).unwrap()
    };
    assert_agrees(name, &encode(Precision::SixteenBits), 1);
    assert_within(EIGHT_BIT_TOLERANCE, name, &encode(Precision::EightBits), 1);
}

fn check_speech(name: &str, recordings: &[Vec<f32>]) {
    let open = |precision| SpeechEncoder::open_at(name, precision, &Context::new()).unwrap();
    let encoder = open(Precision::SixteenBits);
    assert_agrees(name, &encoder.encode(recordings).unwrap(), encoder.layers());
    assert_within(EIGHT_BIT_TOLERANCE, name, &open(Precision::EightBits).encode(recordings).unwrap(), encoder.layers());
}

/// EmoDB's files are 16-bit samples at 16 kHz after a header of 44 bytes.
fn recordings() -> [Vec<f32>; 2] {
    ["03a01Fa", "16b10Td"].map(|stem| {
        let bytes = std::fs::read(data_path(&format!("data/emodb/wav/{stem}.wav"))).unwrap();
        bytes[44..].as_chunks().0.iter().map(|&sample| f32::from(i16::from_le_bytes(sample)) / 32_768.0).collect()
    })
}

#[test]
#[ignore = "downloads models"]
fn minilm_agrees_and_reads_its_declared_length() {
    check_text(TextEncoder::DEFAULT_MODEL, 256);
    check_text("sentence-transformers/all-MiniLM-L12-v2", 128);
}

#[test]
#[ignore = "downloads a model"]
fn minilm_reopens_at_its_commit_and_can_read_the_end_of_a_long_text() {
    let record = TextEncoder::open(TextEncoder::DEFAULT_MODEL).unwrap().record().clone();
    assert_eq!(record.commit().map(str::len), Some(40));
    let encoder = TextEncoder::reopen(&record, &Context::new()).unwrap();
    assert_eq!(encoder.record(), &record);
    let long = "The train leaves at nine. ".repeat(50) + &"I miss her so much. ".repeat(50);
    let [cut, whole] = [false, true].map(|whole_texts| {
        let rows = encoder.clone().whole_texts(whole_texts).encode(&[&long, "I miss her so much."]).unwrap();
        rows.row(0).dot(&rows.row(1))
    });
    assert!(whole > cut + 0.1, "{whole} against {cut}");
}

#[test]
#[ignore = "downloads a model"]
fn e5_agrees() {
    check_text("intfloat/e5-small-v2", 512);
}

#[test]
#[ignore = "downloads a model"]
fn a_multilingual_model_without_normalisation_agrees() {
    check_text("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 128);
}

#[test]
#[ignore = "downloads a model"]
fn mpnet_agrees() {
    check_text("sentence-transformers/all-mpnet-base-v2", 384);
}

#[test]
#[ignore = "downloads models"]
fn language_models_without_pooling_settings_agree() {
    for name in [
        "distilbert/distilbert-base-uncased",
        "google-bert/bert-base-cased",
        "FacebookAI/roberta-base",
        "FacebookAI/xlm-roberta-base",
    ] {
        check_text(name, 512);
    }
}

#[test]
#[ignore = "downloads models and needs EmoDB in AFFECT_DATA"]
fn whisper_base_and_small_agree_in_every_layer() {
    check_speech(SpeechEncoder::DEFAULT_MODEL, &recordings());
    check_speech("openai/whisper-small", &recordings());
}

#[test]
#[ignore = "downloads a model and needs EmoDB in AFFECT_DATA"]
fn whisper_tiny_agrees_on_utterances_and_on_a_minute() {
    let [first, second] = recordings();
    let minute = second.iter().copied().cycle().take(60 * 16_000).collect();
    check_speech("openai/whisper-tiny", &[first, second, minute]);
}
