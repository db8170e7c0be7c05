//! Tests of the public API.

mod oracle;
