use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use affect_core::limits::MAX_MAGNITUDE;
use affect_core::{Error, Result};
use affect_signal::{Audio, AudioReader, SAMPLE_RATE};

use crate::extractor::Measurement;
use crate::limits::MAX_RECORDING_SECONDS;

/// One utterance: a file or samples and, if known, its speaker and the speaker's face. Clones share the audio.
///
/// ```
/// use affect_speech::Recording;
///
/// let on_disk = Recording::file("calls/0001.mp3").speaker("mia");
/// let in_memory = Recording::samples(vec![0.0; 44_100], 44_100)?;
/// let filmed = Recording::file("talk.wav").face(["smile".to_owned(), "frown".to_owned()], [0.8, 0.1]);
/// # Ok::<(), affect_speech::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Recording {
    pub(crate) sound: Sound,
    pub(crate) speaker: Option<Arc<str>>,
    pub(crate) face: Option<Face>,
    pub(crate) path: Option<Arc<Path>>,
}

#[derive(Clone)]
pub(crate) enum Sound {
    File(Arc<Path>),
    Audio(Arc<Audio>),
    Measured(Arc<Measurement>),
}

#[derive(Clone)]
pub(crate) struct Face {
    pub names: Arc<[String]>,
    values: Arc<[f64]>,
}

impl Recording {
    /// A WAV, FLAC, MP3, Ogg Vorbis or M4A file. It is read when its features are needed.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path: Arc<Path> = path.into().into();
        Self { sound: Sound::File(path.clone()), speaker: None, face: None, path: Some(path) }
    }

    /// The samples of one channel at `sample_rate` Hz. For several channels, or a file's bytes, convert an [`Audio`].
    pub fn samples(samples: Vec<f32>, sample_rate: u32) -> Result<Self> {
        Ok(Audio::new(samples, sample_rate)?.into())
    }

    /// Names the speaker. Recordings of one speaker that are passed together are heard relative to each other.
    pub fn speaker(self, name: impl AsRef<str>) -> Self {
        Self { speaker: Some(name.as_ref().into()), ..self }
    }

    /// Adds features of the speaker's face, such as the mean of each action unit: one value for each name.
    ///
    /// A model takes those that it was trained on, by name. Many recordings can share one `Arc` of names.
    pub fn face(self, names: impl Into<Arc<[String]>>, values: impl IntoIterator<Item = f64>) -> Self {
        Self { face: Some(Face { names: names.into(), values: values.into_iter().collect() }), ..self }
    }

    /// The features, once an [`Extractor`](crate::Extractor) has measured the recording and found speech in it.
    pub fn features(&self) -> Option<&[f32]> {
        match &self.sound {
            Sound::Measured(measurement) => measurement.values.as_deref(),
            Sound::File(_) | Sound::Audio(_) => None,
        }
    }

    /// The values of the face features `names`, in that order.
    pub(crate) fn face_values(&self, names: &[String]) -> Result<Vec<f64>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let face =
            self.face.as_ref().ok_or_else(|| self.error("the model needs face features, and none were given"))?;
        Error::check_count("face values", face.names.len(), face.values.len()).map_err(|cause| self.error(cause))?;
        let by_name: HashMap<_, _> = face.names.iter().zip(face.values.iter().copied()).collect();
        if by_name.len() < face.names.len() {
            return Err(self.error("two face features have the same name"));
        }
        let value = |name| match by_name.get(name) {
            Some(&value) if value.abs() <= MAX_MAGNITUDE => Ok(value),
            Some(value) => {
                Err(self.error(format!("the face feature `{name}` is {value:e}, which is not a usable number")))
            }
            None => Err(self.error(format!("the face feature `{name}` is missing"))),
        };
        names.iter().map(value).collect()
    }

    /// An error that names the file, if there is one.
    pub(crate) fn error(&self, cause: impl fmt::Display) -> Error {
        Error::Invalid(match &self.path {
            Some(path) => format!("{}: {cause}", path.display()),
            None => cause.to_string(),
        })
    }

    /// Decodes `path`, and gives up as soon as it proves too long.
    pub(crate) fn read(&self, path: &Path) -> Result<Audio> {
        let mut samples = Vec::new();
        for chunk in AudioReader::open(path)? {
            samples.extend(chunk?);
            self.check_length(samples.len())?;
        }
        Ok(Audio::new(samples, SAMPLE_RATE)?)
    }

    pub(crate) fn check_length(&self, samples: usize) -> Result<()> {
        if samples <= MAX_RECORDING_SECONDS * SAMPLE_RATE as usize {
            return Ok(());
        }
        let minutes = MAX_RECORDING_SECONDS / 60;
        Err(self
            .error(format!("the limit for one utterance is {minutes} minutes; make a timeline of a longer recording")))
    }
}

impl From<Audio> for Recording {
    fn from(audio: Audio) -> Self {
        Self { sound: Sound::Audio(audio.into()), speaker: None, face: None, path: None }
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("path", &self.path).field("speaker", &self.speaker).finish_non_exhaustive()
    }
}

/// The rows of each speaker among `speakers`, one for each row. A row whose speaker is unknown stands alone.
pub(crate) fn group_speakers<'a>(speakers: impl Iterator<Item = Option<&'a str>>) -> affect_core::Groups {
    affect_core::Groups::new(&speakers.enumerate().map(|(row, speaker)| speaker.ok_or(row)).collect::<Vec<_>>())
}
