use std::collections::BTreeSet;
use std::fmt::{self, Display};

use affect_metrics::{OperatingPoint, PrecisionRecall};
use anyhow::Result;

use crate::probabilities::Probabilities;
use crate::table::{Table, percent};

/// The options that ask for each class's threshold.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ThresholdOptions {
    /// Prints for each class the probability from which this share of the rows, such as 0.9, can be expected to have it
    #[arg(long, value_name = "SHARE", value_parser = precision)]
    precision: Option<f64>,
    /// Takes the thresholds that just reach --precision on these rows. They find more, but fall short on new rows about
    /// half the time [default: those that reach it with 95% confidence]
    #[arg(long, requires = "precision")]
    no_margin: bool,
}

const CONFIDENCE: f64 = 0.95;

/// The library would refuse it too, but only after the training.
fn precision(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&share| share > 0.0 && share <= 1.0)
        .ok_or("give a share above 0 and at most 1, such as 0.9")
}

impl ThresholdOptions {
    /// Whether thresholds are asked for.
    pub fn is_given(&self) -> bool {
        self.precision.is_some()
    }

    fn choose(&self, curve: &PrecisionRecall) -> affect_metrics::Result<Option<OperatingPoint>> {
        match self.precision {
            None => Ok(None),
            Some(precision) if self.no_margin => curve.observed_threshold(precision),
            Some(precision) => curve.confident_threshold(precision, CONFIDENCE),
        }
    }
}

/// The precision-recall curve of each class that some row has. It prints as a table and its notes.
#[derive(Debug)]
pub struct Curves {
    pub(crate) classes: Vec<ClassCurve>,
    pub(crate) precision: Option<f64>,
    pub(crate) table: Table,
    pub(crate) notes: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct ClassCurve {
    pub name: String,
    pub rows: usize,
    pub curve: PrecisionRecall,
    pub chosen: Option<OperatingPoint>,
}

impl Curves {
    /// The curves of rows with these `probabilities`, where `truth` has the labels of each.
    ///
    /// # Errors
    ///
    /// If the two differ in their number of rows.
    pub fn new(
        probabilities: &Probabilities,
        truth: &[impl AsRef<[String]>],
        options: &ThresholdOptions,
    ) -> Result<Self> {
        let mut classes = Vec::new();
        for name in BTreeSet::from_iter(truth.iter().flat_map(AsRef::as_ref)) {
            let has_class = Vec::from_iter(truth.iter().map(|labels| labels.as_ref().contains(name)));
            let rows = has_class.iter().filter(|&&has_class| has_class).count();
            let curve = PrecisionRecall::new(&probabilities.of_class(name), &has_class)?;
            classes.push(ClassCurve { name: name.clone(), rows, chosen: options.choose(&curve)?, curve });
        }
        let table = table(&classes, options);
        let notes = notes(&classes, options, probabilities.unanswered())?;
        Ok(Self { classes, precision: options.precision, table, notes })
    }
}

fn table(classes: &[ClassCurve], options: &ThresholdOptions) -> Table {
    let mut title = String::from("Average precision of each class");
    let mut header = vec!["%", "rows", "average precision"];
    if let Some(precision) = options.precision {
        let promise =
            if options.no_margin { "on these rows".into() } else { format!("with {}% confidence", 100.0 * CONFIDENCE) };
        title += &format!(", and the threshold for a precision of {precision} {promise}");
        header.extend(["threshold", "precision", "recall"]);
    }
    let mut table = Table::new(title, header);
    for ClassCurve { name, rows, curve, chosen } in classes {
        let mut cells = vec![rows.to_string(), percent(curve.average_precision())];
        match chosen {
            Some(at) => cells.extend([format!("{:.6}", at.threshold), percent(at.precision), percent(at.recall)]),
            None => cells.extend(options.is_given().then(|| "none".into())),
        }
        table.row(name, cells);
    }
    if !classes.is_empty() {
        let sum: f64 = classes.iter().map(|class| class.curve.average_precision()).sum();
        table.row("mean", [String::new(), percent(sum / classes.len() as f64)]);
    }
    table
}

fn notes(classes: &[ClassCurve], options: &ThresholdOptions, unanswered: usize) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    if classes.iter().any(|class| class.chosen.is_some()) {
        notes.push("Pick the rows whose `p_<class>` is at least the threshold.".into());
    }
    if let Some(precision) = options.precision {
        let mut out_of_reach = Vec::new();
        let mut unproven = Vec::new();
        for class in classes.iter().filter(|class| class.chosen.is_none()) {
            match class.curve.observed_threshold(precision)? {
                None => out_of_reach.push(class.name.as_str()),
                Some(_) => unproven.push(class.name.as_str()),
            }
        }
        if !out_of_reach.is_empty() {
            notes.push(format!("No threshold reaches {precision} for {}.", out_of_reach.join(", ")));
        }
        if !unproven.is_empty() {
            let names = unproven.join(", ");
            notes.push(format!(
                "Too few rows reach {precision} to rely on for {names}; --no-margin shows where they do."
            ));
        }
    }
    if unanswered > 0 {
        notes.push(format!("Rows with no answer ({unanswered}) are never picked, and count against recall."));
    }
    Ok(notes)
}

impl Display for Curves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.fmt(f)?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}
