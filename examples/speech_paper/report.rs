//! The page that `--report` writes.

use affect_examples::report::{LineChart, Page};
use affect_metrics::ConfusionMatrix;
use affect_profiles::System;
use anyhow::Result;

use crate::published;
use crate::results::Results;
use crate::scores::CP15;
use crate::variant::{self, Variant};

pub fn page(results: &Results, variant: Option<&Variant>) -> Result<Page> {
    let mut page = Page::new("Cluster profiles against emotion profiles");
    results.summary().iter().for_each(|line| page.paragraph(line));
    page.table(&results.table());
    page.table(&published::table());
    page.paragraph(&results.significance()?);
    page.line_chart(&accuracy_chart(results));

    if results.outcomes.len() > 1 {
        page.paragraph("What follows is from the first seed.");
    }
    for (system, name) in [(System::EmotionProfile, "Emotion profiles"), (CP15, "Profiles over 15 clusters")] {
        page.heading(name);
        page.confusion("Confusion matrix", &results.scores.confusions[&system][0]);
        page.scores("Scores", &results.scores.confusions[&system][0])?;
    }
    add_one_speaker(&mut page, results);
    if let Some(Variant { summary, table, significance }) = variant {
        page.heading(variant::HEADING);
        for line in summary {
            page.paragraph(line);
        }
        page.table(table);
        page.paragraph(significance);
    }
    Ok(page)
}

fn accuracy_chart(results: &Results) -> LineChart {
    let accuracy = |system| 100.0 * results.scores.mean(system, ConfusionMatrix::accuracy);
    let ours = published::CLUSTER_COUNTS.map(|count| (count.into(), accuracy(System::ClusterProfile(count.into()))));
    let theirs = published::CLUSTER_COUNTS.map(f64::from).into_iter().zip(published::ACCURACY.into_iter().skip(1));
    LineChart::new("Accuracy against the number of clusters", "clusters", "accuracy (%)")
        .series("CP", ours)
        .series("CP, paper (IEMOCAP)", theirs)
        .level("EP", accuracy(System::EmotionProfile))
        .level("features", accuracy(System::Features))
}

/// The steps of the method, for the first speaker and their first tested utterance.
fn add_one_speaker(page: &mut Page, results: &Results) {
    let (utterances, speaker) = (&results.utterances, &results.outcomes[0].speakers[0]);
    let row = speaker.rows[0];
    page.heading(&format!("With speaker {} held out", utterances.speakers[row]));
    let merges = speaker.dendrogram.linkage_matrix();
    let merges: Vec<_> = merges.outer_iter().map(|merge| [merge[0], merge[1], merge[2], merge[3]]).collect();
    page.dendrogram("The other speakers' utterances in 15 clusters", &merges, 15);

    let title = |kind| format!("The {kind} profile of {}, which is {}", utterances.ids[row], utterances.labels[row]);
    let profile = |system| speaker.profiles[&system].row(0).to_vec();
    // An emotion that only held-out speakers show has no component.
    let others = || speaker.training_rows.iter().map(|&row| &utterances.labels[row]);
    let emotions = utterances.emotions.iter().filter(|&emotion| others().any(|label| label == emotion));
    page.bar_chart(&title("emotion"), emotions.zip(profile(System::EmotionProfile)));
    page.bar_chart(&title("cluster"), (1..).map(|cluster| format!("cluster {cluster}")).zip(profile(CP15)));
}
