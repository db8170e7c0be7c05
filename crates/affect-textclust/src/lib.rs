//! Emotion recognition in short text with word clusters over WordNet.
