//! Fast linear and kernel support vector machines in pure Rust.
