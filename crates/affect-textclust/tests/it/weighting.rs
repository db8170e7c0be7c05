use affect_textclust::prelude::*;
use affect_textclust::{ClusterClassifier, Context, Weighting};
use approx::assert_relative_eq;

use crate::clustering;
use crate::clustering::OnALine;

/// "ant" and "bee" make the first cluster. They lie 4 apart, so each has the representation degree 1/√8.
fn classifier(weighting: Weighting) -> ClusterClassifier<OnALine> {
    let clustering = clustering().distance(OnALine(&[("ant", 0.0), ("bee", 4.0)])).alpha(0.1);
    ClusterClassifier::with_clustering(clustering).weighting(weighting)
}

const TEXTS: [&str; 7] = ["ant ant", "bee", "cow", "cow", "ant", "cow", "cow"];
const LABELS: [u8; 7] = [0, 0, 0, 0, 1, 1, 1];

#[test]
fn each_weighting_follows_its_formula() {
    let representation = 3.0 / 8f32.sqrt();
    // "ant" is in 1 of 4 texts of one class and 1 of 3 of the other; "bee" is in 1 of the 4.
    let as_printed = (1.0 / (4f32.ln() + 3f32.ln()) + 1.0 / 4f32.ln()) / 2.0;
    let by_entropy = (1.0 / (1.0 + 2f32.ln()) + 1.0) / 2.0;
    for (weighting, expected) in [
        (Weighting::Presence, 1.0),
        (Weighting::Count, 3.0),
        (Weighting::RelativeCount, 0.75),
        (Weighting::TfIdf, 3.0 * (7f32 / 3.0).ln()),
        (Weighting::Degrees, as_printed * representation),
        (Weighting::EntropyDegrees, by_entropy * representation),
    ] {
        let rows = classifier(weighting)
            .fit(&TEXTS, &LABELS)
            .unwrap()
            .transform(&["ants, a bee, an ant, a cow, a zebra"])
            .unwrap();
        assert_eq!(rows.row(0).columns, [0, 1]);
        assert_relative_eq!(rows.row(0).values[0], expected, epsilon = 1e-6);
    }
}

#[test]
fn a_word_in_every_text_of_its_class_has_a_finite_weight() {
    let model = classifier(Weighting::Degrees).fit(&["cow", "dog"], &[0, 1]).unwrap();
    assert_eq!(model.transform(&["cow"]).unwrap().row(0).values, [1.0]);
}

#[test]
fn a_weighted_text_counts_as_that_many_copies() {
    for weighting in [Weighting::TfIdf, Weighting::Degrees, Weighting::EntropyDegrees] {
        let (texts, labels) = (["ant ant", "bee", "cow", "ant", "cow", "zebra ant"], [0, 0, 0, 1, 1, 1]);
        let context = Context::new().with_weights(&[1.0, 1.0, 2.0, 1.0, 2.0, 0.0]);
        let weighted = classifier(weighting).fit_with(&texts, &labels, &context).unwrap();
        let copied = classifier(weighting).fit(&TEXTS, &LABELS).unwrap();
        assert_eq!(weighted.transform(&texts).unwrap(), copied.transform(&texts).unwrap());
    }
}

#[test]
fn the_parts_of_the_words_add_up_to_the_scores() {
    let text = "Ants, a zebra, a bee, an ant and a cow";
    for weighting in [Weighting::Presence, Weighting::RelativeCount, Weighting::Degrees] {
        let model = classifier(weighting).fit(&TEXTS, &LABELS).unwrap();
        let evidence = model.explain(text).unwrap();
        assert!(evidence.iter().map(|word| &text[word.place.clone()]).eq(["Ants", "bee", "ant", "cow"]));
        let sum: f64 = evidence.iter().map(|word| word.scores[1]).sum();
        assert_relative_eq!(sum, model.scores(&[text]).unwrap()[[0, 1]], epsilon = 1e-6);
    }
}
