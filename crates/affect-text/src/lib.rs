//! Emotion in short text: a bundled English model, and training on your own labels.
