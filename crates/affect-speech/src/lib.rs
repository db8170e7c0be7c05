//! Emotion in speech and facial motion: train, adapt to a speaker, follow live audio.
