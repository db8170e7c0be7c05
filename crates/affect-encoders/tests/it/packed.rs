//! The networks that travel inside a saved model.

use affect_core::testing::data_path;
use affect_encoders::{Context, Precision, SmallWhisper, SpeechEncoder, VoiceDetector};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::reference::sweep;
use crate::{assert_fails_with, on_threads, speech_folder};

fn saved_and_loaded<T: Serialize + DeserializeOwned>(network: &T) -> (usize, T) {
    let bytes = postcard::to_stdvec(network).unwrap();
    (bytes.len(), postcard::from_bytes(&bytes).unwrap())
}

/// How far the `small` encoder's features lie from the `whole` one's, as a share of their length.
fn distance(small: &SmallWhisper, whole: &SpeechEncoder, samples: &[f32]) -> f64 {
    let whole = whole.encode(&[samples]).unwrap();
    let (mut error, mut length) = (0.0, 0.0);
    for (small, whole) in small.encode(samples).unwrap().into_iter().zip(whole) {
        error += (small - whole).powi(2);
        length += whole.powi(2);
    }
    f64::sqrt(error / length)
}

#[test]
fn the_first_layers_need_no_folder_once_packed_and_stay_near_the_whole_encoder() {
    let folder = speech_folder();
    let whole = SpeechEncoder::open(&folder).unwrap();
    let (_, small) = saved_and_loaded(&SmallWhisper::pack(&folder, 1).unwrap());
    assert_fails_with(SmallWhisper::pack(&folder, 3), "no 3 first layers");
    drop(folder);
    assert_eq!(small.dimension(), 2 * 24);
    let distance = distance(&small, &whole, &sweep(70_001));
    assert!(distance < 0.1, "{distance}");
    assert_fails_with(small.encode(&sweep(100)), "the shortest has 400");
}

#[test]
fn one_recording_has_the_same_features_at_any_thread_count() {
    let small = SmallWhisper::pack(speech_folder(), 2).unwrap();
    for samples in [400, 8_170, 70_001].map(sweep) {
        let [alone, shared @ ..] = [1, 2, 5].map(|threads| on_threads(threads, || small.encode(&samples).unwrap()));
        assert!(shared.iter().all(|features| *features == alone));
    }
}

#[test]
fn packed_weights_with_any_byte_changed_are_refused_or_give_finite_features() {
    let bytes = postcard::to_stdvec(&SmallWhisper::pack(speech_folder(), 1).unwrap()).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for at in (0..100).chain(Vec::from_iter((0..200).map(|_| rng.usize(..bytes.len())))) {
        let mut changed = bytes.clone();
        changed[at] = rng.choice([0x00, 0x01, 0x7f, 0xff]).unwrap();
        match postcard::from_bytes::<SmallWhisper>(&changed).ok().and_then(|small| small.encode(&sweep(900)).ok()) {
            Some(features) => assert!(features.iter().all(|value| value.is_finite()), "byte {at}"),
            None => refused += 1,
        }
    }
    assert!((1..300).contains(&refused));
}

/// A German sentence, whose samples follow a plain header of 44 bytes.
fn sentence() -> Vec<f32> {
    let bytes = std::fs::read(data_path("data/emodb/wav/03a01Fa.wav")).unwrap();
    bytes[44..].as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / 32_768.0).collect()
}

#[test]
#[ignore = "needs EmoDB in AFFECT_DATA, and downloads a model"]
fn two_layers_of_whisper_tiny_take_under_five_megabytes() {
    let (bytes, small) = saved_and_loaded(&SmallWhisper::pack("openai/whisper-tiny", 2).unwrap());
    let whole = SpeechEncoder::open_at("openai/whisper-tiny", Precision::SixteenBits, &Context::new()).unwrap();
    let distance = distance(&small, &whole, &sentence());
    assert!(bytes < 5_000_000 && distance < 0.1, "{bytes} bytes, {distance}");
}

#[test]
#[ignore = "needs EmoDB in AFFECT_DATA, and the weights of silero-vad 6.3 at AFFECT_SILERO"]
fn the_voice_detector_agrees_with_sileros_onnx_model() {
    let weights = std::env::var_os("AFFECT_SILERO").expect("set AFFECT_SILERO to silero_vad_16k.safetensors");
    let (_, detector) = saved_and_loaded(&VoiceDetector::pack(weights).unwrap());
    // Three times the sentence takes more than one batch.
    let log_odds = detector.log_odds(&sentence().repeat(3)).unwrap();
    // Of every twentieth step, from ONNX Runtime.
    let expected = [0.1272, 0.9981, 1.0, 0.0258, 0.9999, 1.0, 0.0047, 1.0, 1.0];
    let found = Vec::from_iter(log_odds.iter().step_by(20).map(|log_odds| 1.0 / (1.0 + (-log_odds).exp())));
    approx::assert_abs_diff_eq!(found[..], expected[..], epsilon = 0.01);
}
