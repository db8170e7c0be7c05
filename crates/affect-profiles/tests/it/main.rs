//! Tests of the public API.

mod few_labels;
mod naive_bayes;
#[cfg(feature = "protocol")]
mod oracle;
#[cfg(feature = "protocol")]
mod protocol;
mod suggest;
