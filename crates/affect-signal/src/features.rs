use crate::{Audio, Error, Intensity, MelBands, Pitch, Result, Spectrum, Statistics, Track, remove_disturbances};

/// How far before the first voiced frame and after the last an utterance reaches, in seconds.
const MARGIN: f64 = 0.1;

/// Named numbers that describe one utterance: the eight [`Statistics`] of each of some tracks.
///
/// ```
/// use affect_signal::{Features, Track};
///
/// let width = Track::new("width", [0.0, 0.1, 0.2], [50.0, 56.0, 53.0])?;
/// let features = Features::summarize(&[width])?;
/// assert_eq!(features.get("width_range"), Some(6.0));
/// # Ok::<(), affect_signal::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    names: Vec<String>,
    values: Vec<f64>,
}

impl Features {
    /// The statistics of each track over all its frames.
    ///
    /// # Errors
    ///
    /// [`Error::Undefined`] if a track has no frame.
    pub fn summarize(tracks: &[Track]) -> Result<Self> {
        let mut features = Self::default();
        for track in tracks {
            features.add(track.name(), track.values())?;
        }
        Ok(features)
    }

    /// The 120 audio features of Mower, Han, Lee and Narayanan, "A Cluster-Profile Representation of Emotion Using
    /// Agglomerative Hierarchical Clustering" (2010): the statistics of pitch, intensity and 13 mel bands.
    ///
    /// Pitch is taken over the voiced frames. The rest is taken from 0.1 s before the first voiced frame to 0.1 s
    /// after the last, so that silence around the utterance does not count, nor does a [disturbance](remove_disturbances).
    ///
    /// # Errors
    ///
    /// Audio with no voiced frame fails with
    /// [`Error::Undefined`], and audio under 86 ms with [`Error::TooShort`].
    pub fn of_speech(audio: &Audio) -> Result<Self> {
        // Intensity has the longest frames, so its error states the length that all three need.
        let mut intensity = Intensity::new().track(audio)?;
        let mut pitch = Pitch::new().track(audio)?;
        let clean = if pitch.voice_is_loudest() { None } else { remove_disturbances(audio) };
        if let Some(clean) = &clean {
            intensity = Intensity::new().track(clean)?;
            pitch = Pitch::new().track(clean)?;
        }
        let audio = clean.as_ref().unwrap_or(audio);
        let pitch = pitch.voiced();
        let mut features = Self::default();
        features.add(pitch.name(), pitch.values())?;

        let (start, end) = (pitch.times()[0] - MARGIN, pitch.times()[pitch.times().len() - 1] + MARGIN);
        let bands = MelBands::new().tracks(&Spectrum::new().compute(audio)?)?;
        for track in std::iter::once(&intensity).chain(&bands) {
            features.add(track.name(), track.between(start, end))?;
        }
        Ok(features)
    }

    fn add(&mut self, track: &str, values: &[f32]) -> Result<()> {
        let statistics = Statistics::of(values).ok_or_else(|| Error::Undefined { track: track.to_owned() })?;
        self.names.extend(Statistics::NAMES.map(|statistic| [track, statistic].join("_")));
        self.values.extend(statistics.to_array());
        Ok(())
    }

    /// The name of each feature: its track and statistic, as in `pitch_mean`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The value of each feature. All are finite.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The value of the feature called `name`.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.names.iter().position(|other| other == name).map(|index| self.values[index])
    }
}
