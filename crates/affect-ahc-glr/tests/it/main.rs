//! The crate through its public API.

mod dendrogram;
mod exactness;
mod model;
mod oracle;
mod refusals;
mod textbook;
