use affect_encoders::{Context, EncoderRecord, Precision, SavedEncoder, SpeechEncoder, testing};
use tempfile::TempDir;

use crate::reference::sweep;
use crate::{on_threads, speech_folder};

const BOTH: [Precision; 2] = [Precision::EightBits, Precision::SixteenBits];

fn wide_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    testing::write_wide_speech_model(&folder, 1).unwrap();
    folder
}

fn open(folder: &TempDir, precision: Precision) -> SpeechEncoder {
    SpeechEncoder::open_at(folder, precision, &Context::new()).unwrap()
}

#[test]
fn eight_bits_give_features_near_those_of_sixteen_and_the_same_fingerprint() {
    let folder = wide_folder();
    let [eight, sixteen] = BOTH.map(|precision| open(&folder, precision));
    assert_eq!(eight.record().fingerprint(), sixteen.record().fingerprint());
    let [found, expected] = [eight, sixteen].map(|encoder| encoder.encode(&[sweep(30_000)]).unwrap());
    let error = ((&found - &expected).pow2().sum() / expected.pow2().sum()).sqrt();
    assert!(0.0 < error && error < 0.03, "{error}");
}

#[test]
fn a_row_in_eight_bits_is_the_same_in_any_batch_and_at_any_thread_count() {
    let encoder = open(&wide_folder(), Precision::EightBits);
    let recordings = [400, 3_000, 31_999, 8_170].map(sweep);
    let together = on_threads(1, || encoder.encode(&recordings).unwrap());
    for (recording, row) in recordings.iter().zip(together.outer_iter()) {
        assert_eq!(on_threads(3, || encoder.encode(&[recording]).unwrap()).row(0), row);
    }
}

#[test]
fn a_saved_record_reopens_at_its_own_precision_even_from_a_copy_at_another() {
    let folder = wide_folder();
    let encode = |encoder: &SpeechEncoder| encoder.encode(&[sweep(2_000)]).unwrap();
    let reopen = |record: &EncoderRecord| Ok(SpeechEncoder::reopen(record, &Context::new())?);
    for precision in BOTH {
        let encoder = open(&folder, precision);
        let record: EncoderRecord = postcard::from_bytes(&postcard::to_stdvec(encoder.record()).unwrap()).unwrap();
        assert_eq!(record.relocated("new/name").unwrap().precision(), precision);
        let mut saved = SavedEncoder::from(record);
        assert_eq!(encode(saved.open(reopen).unwrap()), encode(&encoder));
        for copy in BOTH.map(|precision| open(&folder, precision)) {
            saved.replace(SavedEncoder::new(copy.record().clone(), copy)).unwrap();
            assert_eq!(encode(saved.open(reopen).unwrap()), encode(&encoder));
        }
    }
}

#[test]
fn a_name_keeps_its_commit_and_precision_and_an_older_record_has_sixteen_bits() {
    let older: EncoderRecord = postcard::from_bytes(b"\0\x05a/b@c\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x01\x02").unwrap();
    assert_eq!(older.precision(), Precision::SixteenBits);
    let bytes = b"\x02\x05a/b@c\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x01\x02";
    let newer = older.at(Precision::EightBits);
    assert_eq!(postcard::to_stdvec(&newer).unwrap(), bytes);
    assert_eq!(postcard::from_bytes::<EncoderRecord>(bytes).unwrap(), newer);
}

#[test]
fn a_narrow_model_takes_sixteen_bits() {
    assert_eq!(open(&speech_folder(), Precision::EightBits).record().precision(), Precision::SixteenBits);
}
