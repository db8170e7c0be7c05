//! Tests of the public API.

#[cfg(feature = "codecs")]
mod codecs;
mod face;
mod features;
mod oracle;
mod pitch;
mod resampling;
mod signals;
mod spectra;
mod voice;
mod wav;
