//! IEMOCAP (Busso et al., 2008): dialogues of ten actors, with audio and facial motion capture.
//!
//! The corpus is licensed to each user. This reader follows its documented layout and is tested on invented files;
//! it has not run on the real corpus.
//!
//! ```no_run
//! use affect_corpora::iemocap::{self, Markers};
//!
//! for utterance in iemocap::read("IEMOCAP_full_release")? {
//!     if let Some(path) = &utterance.markers {
//!         println!("{}: {} frames", utterance.id, Markers::read(path)?.times.len());
//!     }
//! }
//! # Ok::<(), affect_corpora::Error>(())
//! ```

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use affect_core::limits::MAX_MAGNITUDE;
use affect_core::ndarray::Array3;

use super::folder::entries;
use crate::error::excerpt;
use crate::lines::Lines;
use crate::{Corpus, Error, Result};

const LABELS: [(&str, &str); 11] = [
    ("ang", "angry"),
    ("dis", "disgust"),
    ("exc", "excited"),
    ("fea", "fear"),
    ("fru", "frustrated"),
    ("hap", "happy"),
    ("neu", "neutral"),
    ("oth", "other"),
    ("sad", "sad"),
    ("sur", "surprised"),
    ("xxx", "undecided"),
];

/// One turn of a dialogue.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Utterance {
    /// Its name, such as `Ses01F_impro01_M003`.
    pub id: String,
    /// The session and the sex of who speaks, such as `Ses01M`.
    pub speaker: String,
    /// The raters' majority: `angry`, `disgust`, `excited`, `fear`, `frustrated`, `happy`, `neutral`, `other`, `sad`
    /// or `surprised`; `undecided` where there is none.
    pub label: String,
    /// Its audio file.
    pub audio: PathBuf,
    /// Whether the speaker is the one actor who wears the markers in this dialogue.
    pub wears_markers: bool,
    /// The file of the speaker's facial [`Markers`], if they wear them and the file is there.
    ///
    /// The corpus also has such files for the other actor's turns, but they show the listener.
    pub markers: Option<PathBuf>,
}

/// Lists the utterances in the order of their ids. `folder` holds `Session1` and so on, or `IEMOCAP_full_release`.
///
/// # Errors
///
/// [`Error::MissingCorpus`] if there is no session, or one has no labels. [`Error::Line`] for a turn that is malformed
/// or labelled twice, and [`Error::Io`] for a file that cannot be read. The audio is not looked for.
pub fn read(folder: impl AsRef<Path>) -> Result<Vec<Utterance>> {
    let folder = folder.as_ref();
    let missing = |folder: &Path| Corpus::Iemocap.missing(folder, "labels in Session*/dialog/EmoEvaluation");
    let mut utterances = BTreeMap::new();
    for session in sessions(&root(folder).ok_or_else(|| missing(folder))?) {
        let before = utterances.len();
        // The subfolders hold each rater's own labels.
        for path in entries(&session.join("dialog/EmoEvaluation"))? {
            if path.extension().is_some_and(|extension| extension == "txt") && path.is_file() {
                read_evaluation(&path, &session, &mut utterances)?;
            }
        }
        if utterances.len() == before {
            return Err(missing(&session));
        }
    }
    Ok(utterances.into_values().collect())
}

/// The folder that holds the sessions.
pub(super) fn root(folder: &Path) -> Option<PathBuf> {
    [folder.to_owned(), folder.join("IEMOCAP_full_release")].into_iter().find(|root| !sessions(root).is_empty())
}

fn sessions(root: &Path) -> Vec<PathBuf> {
    let is_session = |path: &PathBuf| {
        path.is_dir() && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"Session"))
    };
    entries(root).unwrap_or_default().into_iter().filter(is_session).collect()
}

/// Reads the lines like `[1.0 - 2.5] Ses01F_impro01_F000 ang [1.5, 4.0, 4.5]`. The others are single raters'.
fn read_evaluation(path: &Path, session: &Path, utterances: &mut BTreeMap<String, Utterance>) -> Result<()> {
    let mut lines = Lines::open(path)?;
    while let Some(line) = lines.next_filled()? {
        let Some(summary) = line.text.trim_start().strip_prefix('[') else { continue };
        let utterance = parse_summary(summary, session).map_err(|cause| lines.error(line.number, cause))?;
        if let Some(earlier) = utterances.insert(utterance.id.clone(), utterance) {
            return Err(lines.error(line.number, format!("the turn {} is labelled twice", excerpt(&earlier.id))));
        }
    }
    Ok(())
}

fn parse_summary(summary: &str, session: &Path) -> Result<Utterance, String> {
    let mut fields = summary.split_once(']').map_or("", |(_, rest)| rest).split_whitespace();
    let (Some(id), Some(code)) = (fields.next(), fields.next()) else {
        return Err("expected the times, the turn's name and its emotion".into());
    };
    let label = LABELS.iter().find(|(known, _)| *known == code);
    let (_, label) = label.ok_or_else(|| format!("{} is not one of the corpus's emotions", excerpt(code)))?;
    let (dialogue, wearer, sex) =
        parse_id(id).ok_or_else(|| format!("{} is not a name like Ses01F_impro01_M003", excerpt(id)))?;
    let file = |kind, extension| session.join("sentences").join(kind).join(dialogue).join(format!("{id}.{extension}"));
    Ok(Utterance {
        id: id.to_owned(),
        speaker: format!("{}{}", &id[..5], char::from(sex)),
        label: (*label).to_owned(),
        audio: file("wav", "wav"),
        wears_markers: wearer == sex,
        markers: Some(file("MOCAP_rotated", "txt")).filter(|path| wearer == sex && path.is_file()),
    })
}

/// A turn's dialogue, the sex of who wears the markers, and the sex of who speaks.
fn parse_id(id: &str) -> Option<(&str, u8, u8)> {
    let (dialogue, turn) = id.rsplit_once('_')?;
    let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    match (dialogue.as_bytes(), turn.as_bytes()) {
        (&[b'S', b'e', b's', _, _, wearer @ (b'F' | b'M'), ..], &[sex @ (b'F' | b'M'), ..]) if is_plain => {
            Some((dialogue, wearer, sex))
        }
        _ => None,
    }
}

/// The facial markers of one utterance, from a file under `MOCAP_rotated`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Markers {
    /// The name of each marker, such as `Mou1`.
    pub names: Vec<String>,
    /// The time of each frame, in seconds. There may be no frames.
    pub times: Vec<f64>,
    /// Frames by markers by x, y and z. A marker that the cameras lost is a gap: NaN.
    pub positions: Array3<f32>,
}

impl Markers {
    /// Reads a line of marker names, a line of coordinate labels, and then `frame time x y z …` for each frame.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or has no header, or a frame lacks its time, has another number of coordinates, or
    /// holds one that is neither a usable number nor NaN.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let mut lines = Lines::open(path.as_ref())?;
        let header = lines.next_filled()?.ok_or_else(|| Error::file(lines.path(), "the file is empty"))?;
        let names: Vec<String> = header.text.split_whitespace().skip(2).map(str::to_owned).collect();
        if names.first().is_none_or(|name| name.parse::<f64>().is_ok()) {
            return Err(lines.error(header.number, "expected `Frame# Time` and the markers' names"));
        }
        // The coordinate labels add nothing, but a file without them must not lose its first frame.
        if let Some(line) = lines.next_filled()?
            && line.text.trim_start().starts_with(|c: char| c.is_ascii_digit())
        {
            lines.put_back(line);
        }
        let (mut times, mut positions) = (Vec::new(), Vec::new());
        while let Some(line) = lines.next_filled()? {
            let frame = parse_frame(&line.text, names.len()).map_err(|cause| lines.error(line.number, cause))?;
            times.push(frame[1]);
            positions.extend(frame[2..].iter().map(|&coordinate| coordinate as f32));
        }
        let positions = Array3::from_shape_vec((times.len(), names.len(), 3), positions).expect("each frame is whole");
        Ok(Self { names, times, positions })
    }
}

fn parse_frame(line: &str, markers: usize) -> Result<Vec<f64>, String> {
    let number = |field: &str| {
        let value = field.parse::<f64>().ok().filter(|value| value.is_nan() || value.abs() <= MAX_MAGNITUDE);
        value.ok_or_else(|| format!("{} is neither a usable number nor NaN", excerpt(field)))
    };
    let frame = line.split_ascii_whitespace().map(number).collect::<Result<Vec<_>, _>>()?;
    if frame.len() != 2 + 3 * markers {
        return Err(format!(
            "expected the frame, the time and 3 × {markers} coordinates, found {} numbers",
            frame.len()
        ));
    }
    if frame[1].is_nan() { Err("the frame has no time".into()) } else { Ok(frame) }
}
