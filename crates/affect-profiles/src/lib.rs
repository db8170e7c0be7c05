//! Emotion and cluster profiles, and Gaussian naive Bayes.
