#![doc = include_str!("../README.md")]
#![warn(clippy::missing_errors_doc)]

mod audio;
mod degradation;
mod error;
mod face;
mod features;
mod frames;
mod intensity;
mod kernels;
pub mod limits;
mod mel;
mod pitch;
mod spectrum;
pub mod statistics;
mod track;
mod voice;

pub use affect_core::{InstructionSet, ndarray};

pub use audio::{Audio, AudioReader, Resampler};
pub use degradation::Degradation;
pub use error::{Error, Result};
pub use face::{MarkerPairs, Markers, openface_tracks};
pub use features::Features;
pub use intensity::Intensity;
pub use limits::SAMPLE_RATE;
pub use mel::{MelBands, mfcc};
pub use pitch::{Pitch, PitchTrack, remove_disturbances};
pub use spectrum::{Spectrogram, Spectrum};
pub use statistics::Statistics;
pub use track::Track;
pub use voice::VoiceQuality;
