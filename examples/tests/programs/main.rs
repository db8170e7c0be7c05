//! Runs the example programs as a user would. `cargo test` builds them first.

mod curves;
mod few_labels;
mod harness;
mod invented_iemocap;
mod one_api;
mod quickstart;
mod speech;
mod speech_paper;
mod text;
mod text_paper;
#[path = "../../../crates/affect-speech/tests/it/voices.rs"]
mod voices;
