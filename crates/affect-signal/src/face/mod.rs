//! Facial motion as tracks.

mod markers;
mod openface;
mod pairs;

pub use markers::Markers;
pub use openface::openface_tracks;
pub use pairs::MarkerPairs;
