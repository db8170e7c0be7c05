//! Tests of the public API.

mod pca;
mod pfa;
