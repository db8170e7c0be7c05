//! Tests of the public API.

mod naive_bayes;
mod oracle;
mod protocol;
