//! What the example programs share: exit codes, progress bars, and output as text, CSV and HTML.

mod bars;
mod calibration;
mod csv_out;
mod curves;
mod matching;
mod outputs;
mod probabilities;
mod program;
pub mod report;
mod table;

pub use bars::Bars;
pub use calibration::calibration;
pub use csv_out::{CsvOut, Format};
pub use curves::{Curves, ThresholdOptions};
pub use matching::{Matching, MatchingOptions};
pub use outputs::{check_not_input, check_results};
pub use probabilities::Probabilities;
pub use program::{run, warn};
pub use table::{Table, percent};

/// Compiles the Rust snippets of the README and the guides.
#[cfg(doctest)]
mod snippets {
    #[doc = include_str!("../../README.md")]
    mod readme {}
    #[doc = include_str!("../../docs/text-guide.md")]
    mod text_guide {}
    #[doc = include_str!("../../docs/speech-guide.md")]
    mod speech_guide {}
    #[doc = include_str!("../../docs/few-labels.md")]
    mod few_labels {}
    #[doc = include_str!("../../docs/encoders.md")]
    mod encoders {}
}
