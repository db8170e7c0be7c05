use std::cell::RefCell;
use std::fmt::{self, Display};
use std::io::Write;
use std::path::PathBuf;

use affect_corpora::{Columns, Texts};
use affect_examples::{Bars, CsvOut};
use affect_text::Cue;
use anyhow::Result;
use clap::Args;

use crate::data::locate;
use crate::model::EncoderOption;

/// The most cues that `--explain` lists for a text.
const CUES: usize = 5;

/// Writes CSV with a row for each text: `predicted`, and `p_<class>` for each class
///
/// For a text in which the model knows nothing, `predicted` is empty and the other columns hold the classes' shares
/// of the training rows. Several labels are joined by `;`. For intensities, `predicted` is the highest class and the
/// `p_` columns hold the intensities.
#[derive(Args)]
pub struct Predict {
    /// A table of any length with the column `text`
    table: PathBuf,
    /// A model that `train` saved [default: the bundled English model]
    #[arg(long)]
    model: Option<PathBuf>,
    /// Adds the column `explanation`: the words that drove the answer, each with its bytes in the text and its weight
    #[arg(long)]
    explain: bool,
    /// The column of texts
    #[arg(long, value_name = "COLUMN", default_value = "text")]
    text_column: String,
    #[command(flatten)]
    encoder: EncoderOption,
}

impl Predict {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let rows = Texts::open(&self.table, &Columns::new().text(&self.text_column))?;
        let model = self.encoder.open_model(self.model.as_deref(), &Bars::new().context())?;
        let classes = model.classes();
        let header = classes.iter().map(|class| format!("p_{class}")).chain(self.explain.then(|| "explanation".into()));
        let mut csv = CsvOut::new(out, std::iter::once("predicted".into()).chain(header))?;

        let (lines, mut unreadable) = (RefCell::new(Vec::new()), None);
        let rows = rows.map_while(|row| row.map_err(|error| unreadable = Some(error)).ok());
        for texts in affect_text::batches(rows.inspect(|row| lines.borrow_mut().push(row.line)).map(|row| row.text)) {
            let lines = lines.take();
            let answers = model.answer(&texts).map_err(|error| locate(error, &self.table, &lines))?;
            for (text, answer) in texts.iter().zip(answers) {
                match answer.chosen[..] {
                    [class] => csv.text(&classes[class])?,
                    _ => csv.text(&Vec::from_iter(answer.chosen.iter().map(|&class| &*classes[class])).join(";"))?,
                }
                answer.values.iter().try_for_each(|&value| csv.number(SixDecimals(value)))?;
                if self.explain {
                    csv.text(&describe(&model.explain(text, &answer)?))?;
                }
                csv.end_row()?;
            }
        }
        csv.finish()?;
        unreadable.map_or(Ok(()), |error| Err(error.into()))
    }
}

fn describe(cues: &[Cue<'_>]) -> String {
    let describe = |Cue { text, range, weight, .. }: &Cue<'_>| format!("{text} [{range:?}] {weight:+.2}");
    cues.iter().take(CUES).map(describe).collect::<Vec<_>>().join("; ")
}

/// `{:.6}`, with a short cut for probabilities: general formatting would take longer than classifying does.
struct SixDecimals(f64);

impl Display for SixDecimals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if (0.0..0.999_999).contains(&self.0) {
            let (mut digits, mut millionths) = (*b"0.000000", (self.0 * 1e6 + 0.5) as u32);
            for digit in digits[2..].iter_mut().rev() {
                *digit += (millionths % 10) as u8;
                millionths /= 10;
            }
            f.write_str(str::from_utf8(&digits).map_err(|_| fmt::Error)?)
        } else {
            write!(f, "{:.6}", self.0)
        }
    }
}
