//! Tests of the public API.

mod conformance;
