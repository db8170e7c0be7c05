//! Tests of the public API. Decimal constants come from scikit-learn and SciPy.

mod cross_validation;
mod folds;
mod held_out;
mod precision_recall;
mod scores;
mod significance;
