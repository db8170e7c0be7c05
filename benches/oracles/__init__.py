"""Makes the numbers of NLTK, Praat, librosa, NumPy and scikit-learn that the tests hold the crates to."""
