//! The Berlin Database of Emotional Speech (Burkhardt et al., 2005): 535 acted German sentences of ten speakers.

use std::path::Path;

use super::Folder;
use crate::{Corpus, LabelledRecordings, Result};

/// Reads the recordings in or below `folder`, in the order of their names.
///
/// The labels are `angry`, `bored`, `disgust`, `fear`, `happy`, `neutral` and `sad`.
///
/// ```no_run
/// let emodb = affect_corpora::emodb::read("data/emodb")?;
/// assert_eq!(emodb.paths.len(), 535);
/// # Ok::<(), affect_corpora::Error>(())
/// ```
pub fn read(folder: impl AsRef<Path>) -> Result<LabelledRecordings> {
    Folder::list(Corpus::EmoDb, folder.as_ref())?.recordings(parse_name, "03a01Fa.wav")
}

/// A name is the speaker (2 characters), the text (3), the German initial of the emotion, and the take.
pub(super) fn parse_name(stem: &str) -> Option<(&str, &'static str)> {
    let [b'0'..=b'9', b'0'..=b'9', b'a'..=b'z', b'0'..=b'9', b'0'..=b'9', emotion, b'a'..=b'z'] = stem.as_bytes()
    else {
        return None;
    };
    let label = match emotion {
        b'W' => "angry",
        b'L' => "bored",
        b'E' => "disgust",
        b'A' => "fear",
        b'F' => "happy",
        b'N' => "neutral",
        b'T' => "sad",
        _ => return None,
    };
    Some((&stem[..2], label))
}
