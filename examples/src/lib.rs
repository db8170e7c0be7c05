//! What the example programs share: exit codes, progress bars, and output as text, CSV and HTML.

mod bars;
mod csv_out;
mod program;
pub mod report;
mod table;

pub use bars::Bars;
pub use csv_out::CsvOut;
pub use program::{check_output, run, warn};
pub use table::{Table, percent};
