//! The answers of an evaluation, and which of them its page shows.

use std::collections::HashMap;
use std::ops::Range;

use crate::model::Answer;

/// How many right and how many wrong answers the page shows.
const EXAMPLES: usize = 20;

/// A model's answer for a text that it was not trained on.
pub struct Judged {
    pub answer: Answer,
    /// The bytes and the weight of each cue, if the page may show the text.
    pub marks: Option<Vec<(Range<usize>, f64)>>,
}

impl Judged {
    pub fn labels(&self) -> Vec<String> {
        self.answer.labels().into_iter().map(String::from).collect()
    }
}

/// The numbers of the surest right answers and of the surest wrong ones. The classes take turns, so that none fills the page.
pub fn surest<'a>(
    numbered: impl Iterator<Item = (usize, &'a Judged)>,
    truth: impl Fn(usize) -> Vec<String>,
) -> [Vec<usize>; 2] {
    let described =
        |(row, Judged { answer, .. }): (usize, &'a Judged)| Some((row, *answer.labels().first()?, answer.strength()));
    let mut answers = Vec::from_iter(numbered.filter_map(described));
    answers.sort_by(|a, b| b.2.total_cmp(&a.2));
    let (right, wrong): (Vec<_>, Vec<_>) =
        answers.into_iter().partition(|&(row, label, _)| truth(row).iter().any(|own| own == label));
    [right, wrong].map(|mut answers| {
        let mut turns = HashMap::new();
        answers.sort_by_cached_key(|&(_, label, _)| *turns.entry(label).and_modify(|turn| *turn += 1).or_insert(0));
        answers.into_iter().take(EXAMPLES).map(|(row, ..)| row).collect()
    })
}
