/// Enough texts that each distinct word's description is shared among many.
const BATCH_TEXTS: usize = 1 << 16;

const BATCH_BYTES: usize = 1 << 23;

/// Gathers a stream of texts into batches that keep every core busy in bounded memory.
///
/// A batch closes at 65,536 texts or 8 MiB. For texts that must be answered as they arrive, apply the model to each.
///
/// ```
/// use affect_text::{TextClassifier, batches, prelude::*};
///
/// let model = TextClassifier::new().fit(&["so good", "so bad"], &["joy", "anger"])?;
/// let mut joyful = 0;
/// for batch in batches((0..100_000).map(|day| format!("day {day} was good"))) {
///     joyful += model.predict(&batch)?.iter().filter(|&&label| label == Some("joy")).count();
/// }
/// assert_eq!(joyful, 100_000);
/// # Ok::<(), affect_text::Error>(())
/// ```
pub fn batches<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> impl Iterator<Item = Vec<S>> {
    let mut texts = texts.into_iter().fuse();
    std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < BATCH_TEXTS
            && bytes < BATCH_BYTES
            && let Some(text) = texts.next()
        {
            bytes += text.as_ref().len();
            batch.push(text);
        }
        (!batch.is_empty()).then_some(batch)
    })
}
