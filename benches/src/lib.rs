//! What the `kernel` program and the criterion benches share.

pub mod npy;
pub mod points;
pub mod words;
