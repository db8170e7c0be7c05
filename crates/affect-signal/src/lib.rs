//! Pitch, intensity, mel bands and facial motion as frame tracks and utterance features.
