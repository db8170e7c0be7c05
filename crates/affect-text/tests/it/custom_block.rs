use affect_core::testing::check_model_file;
use affect_text::prelude::*;
use affect_text::{Error, FeatureBlock, Features, TextClassifier, TextClassifierModel};
use serde::{Deserialize, Serialize};

/// Whether a text is a number above a limit, which no built-in block can tell.
#[derive(Clone, Serialize, Deserialize)]
struct Above {
    limit: u32,
    value: f32,
}

impl FeatureBlock for Above {
    fn extract(&self, text: &str, features: &mut Features<'_>) {
        if let Ok(number) = text.parse::<u32>() {
            features.add(if number > self.limit { "above" } else { "below" }, self.value, 0..text.len());
        }
    }
}

fn fit(value: f32) -> affect_text::Result<TextClassifierModel<bool, Above>> {
    let (texts, labels): (Vec<_>, Vec<_>) = (0..100).map(|n| ((n * 37).to_string(), n * 37 > 1_850)).unzip();
    TextClassifier::new().block(Above { limit: 1_850, value }).fit(&texts, &labels)
}

#[test]
fn a_block_of_any_scale_decides_explains_and_is_saved_with_the_model() {
    for value in [1e-6, 1.0, 1e9] {
        let model = check_model_file(&fit(value).unwrap());
        assert_eq!(model.predict(&["1850", "1851"]).unwrap(), [Some(false), Some(true)], "{value}");
        assert_eq!(model.explain("1851", &true).unwrap()[0].range, 0..4);
    }
}

#[test]
fn a_model_does_not_load_without_its_block() {
    let error = TextClassifierModel::<bool>::from_bytes(&fit(1.0).unwrap().to_bytes().unwrap()).unwrap_err();
    assert!(error.to_string().contains("label and feature types"), "{error}");
}

#[test]
fn a_value_that_is_not_finite_is_refused_by_row() {
    assert!(matches!(fit(f32::NAN), Err(Error::Row { row: 0, .. })));
}
