//! Tests of the public API.

mod classes;
mod model_file;
mod scaling;
mod sparse;
