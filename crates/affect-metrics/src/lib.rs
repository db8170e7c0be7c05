//! Classification scores, cross-validation and significance tests.
