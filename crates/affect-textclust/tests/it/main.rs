//! Tests of `affect-textclust` through its public API.

mod classifier;
mod clustering;
mod lexicon;
mod weighting;

use std::sync::LazyLock;

use affect_textclust::{WordClustering, WordClusteringModel};

/// The default clustering, set up once for all tests.
fn clustering() -> WordClustering {
    static CLUSTERING: LazyLock<WordClustering> = LazyLock::new(WordClustering::new);
    CLUSTERING.clone()
}

/// Each cluster's words, joined by spaces, in alphabetical order.
fn spelt_out(model: &WordClusteringModel) -> Vec<String> {
    let words =
        |cluster: &affect_textclust::Cluster<'_>| cluster.words.iter().map(|word| word.0).collect::<Vec<_>>().join(" ");
    let mut clusters: Vec<_> = model.clusters().iter().map(words).collect();
    clusters.sort();
    clusters
}
