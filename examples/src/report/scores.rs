use std::fmt::Display;

use affect_core::{Label, Result};
use affect_metrics::{Bootstrap, ConfusionMatrix, Interval};

use super::{Escaped, Page};

impl Page {
    /// Adds a confusion matrix, each cell shaded by its share of the true class.
    pub fn confusion<L: Display>(&mut self, title: &str, confusion: &ConfusionMatrix<L>) {
        let (labels, unanswered) = (confusion.labels(), confusion.unanswered());
        let some_unanswered = unanswered.sum() > 0;
        let mut html = String::from("<table class=\"confusion\">\n<tr><th>truth \\ predicted</th>");
        html.extend(labels.iter().map(|label| format!("<th>{}</th>", Escaped(label))));
        html.extend(some_unanswered.then_some("<th>(none)</th>"));
        for ((label, counts), &unanswered) in labels.iter().zip(confusion.counts().rows()).zip(unanswered) {
            let total = (counts.sum() + unanswered).max(1) as f64;
            html += &format!("\n<tr><td>{}</td>", Escaped(label));
            let counts = counts.iter().copied().chain(some_unanswered.then_some(unanswered));
            html.extend(counts.map(|count| format!("<td style=\"--shade:{:.2}\">{count}</td>", count as f64 / total)));
        }
        self.figure(title, &(html + "</table>"));
    }

    /// Adds each class's scores and the overall ones, with 95% bootstrap intervals.
    ///
    /// The intervals take the rows as independent, so `confusion` must count each row once, not once a repeat.
    pub fn scores<L: Label + Display>(&mut self, title: &str, confusion: &ConfusionMatrix<L>) -> Result<()> {
        let figures = |confusion: &ConfusionMatrix<L>| -> Vec<f64> {
            let classes = confusion.per_class().into_iter().chain([confusion.macro_average()]);
            classes
                .flat_map(|scores| [scores.precision, scores.recall, scores.f1])
                .chain([confusion.accuracy()])
                .collect()
        };
        let estimates: Vec<(f64, Interval)> =
            figures(confusion).into_iter().zip(Bootstrap::new().of_confusion(confusion, figures)?).collect();
        let (lines, accuracy) = estimates.as_chunks::<3>();
        let names = confusion.labels().iter().map(L::to_string).chain(["macro average".into()]);
        let supports =
            confusion.per_class().into_iter().chain([confusion.macro_average()]).map(|scores| scores.support);

        let mut html =
            String::from("<table>\n<tr><th></th><th>rows</th><th>precision</th><th>recall</th><th>F1</th><th></th>");
        for ((name, support), &[precision, recall, f1]) in names.zip(supports).zip(lines) {
            let cells = [cell(precision), cell(recall), cell(f1), whisker(f1)].concat();
            html += &format!("\n<tr><td>{}</td><td>{support}</td>{cells}", Escaped(name));
        }
        html += &format!("\n<tr><td colspan=\"4\">accuracy</td>{}{}</table>", cell(accuracy[0]), whisker(accuracy[0]));
        self.figure(&format!("{title} (%, with 95% bootstrap intervals over rows)"), &html);
        Ok(())
    }
}

fn in_percent((value, Interval { low, high }): (f64, Interval)) -> [f64; 3] {
    [value, low, high].map(|fraction| 100.0 * fraction)
}

fn cell(estimate: (f64, Interval)) -> String {
    let [value, low, high] = in_percent(estimate);
    format!("<td>{value:.1} <small>{low:.1}–{high:.1}</small></td>")
}

fn whisker(estimate: (f64, Interval)) -> String {
    let [value, low, high] = in_percent(estimate);
    format!(
        "<td><svg class=\"whisker s0\" viewBox=\"-3 0 106 10\"><path class=\"grid\" d=\"M0 5H100\"/>\
         <path class=\"line\" d=\"M{low:.1} 5H{high:.1}\"/><circle cx=\"{value:.1}\" cy=\"5\" r=\"2.5\"/></svg></td>"
    )
}
