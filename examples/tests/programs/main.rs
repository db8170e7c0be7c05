//! Runs the example programs as a user would. `cargo test` builds them first.

mod harness;
mod invented_iemocap;
mod quickstart;
mod speech;
mod speech_paper;
mod text;
mod text_paper;
