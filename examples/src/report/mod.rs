//! One self-contained HTML page of results, with no script and nothing to fetch.

mod chart;
mod curves;
mod dendrogram;
mod escape;
mod scores;
mod timeline;

use std::ops::Range;
use std::path::Path;

pub use chart::LineChart;
use escape::Escaped;
pub use timeline::{Lane, Stretch, clock};

use crate::Table;

/// How every page begins.
const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"#;

/// A report, built from top to bottom. All text given to it stays text.
#[derive(Debug)]
pub struct Page {
    html: String,
}

impl Page {
    /// A page with its title.
    pub fn new(title: &str) -> Self {
        let title = Escaped(title);
        let style = include_str!("style.css");
        let html = format!("{HEAD}<title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n");
        Self { html }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: &str) {
        self.html += &format!("<h2>{}</h2>\n", Escaped(text));
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: &str) {
        self.html += &format!("<p>{}</p>\n", Escaped(text));
    }

    /// Adds a table.
    pub fn table(&mut self, table: &Table) {
        let mut html = String::from("<table>");
        for (index, row) in table.rows.iter().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            html += "\n<tr>";
            html.extend(row.iter().map(|cell| format!("<{tag}>{}</{tag}>", Escaped(cell))));
        }
        self.figure(&table.title, &(html + "</table>"));
    }

    /// Adds `text` with its telling words marked, under a `note` such as its true and predicted labels.
    ///
    /// A mark is a byte range and a weight: above zero for the answer, below zero against it. Of marks that
    /// overlap, the later keeps only what the earlier leaves.
    pub fn marked_text(&mut self, note: &str, text: &str, marks: impl IntoIterator<Item = (Range<usize>, f64)>) {
        let mut marks: Vec<_> = marks.into_iter().collect();
        marks.sort_by_key(|(range, _)| range.start);
        let strongest = marks.iter().fold(f64::MIN_POSITIVE, |most, (_, weight)| most.max(weight.abs()));
        self.html += &format!("<blockquote><small>{}</small><div dir=\"auto\">", Escaped(note));
        let mut end = 0;
        for (range, weight) in marks {
            let start = range.start.max(end);
            let (Some(plain), Some(word)) = (text.get(end..start), text.get(start..range.end)) else { continue };
            let (side, shade) = (if weight < 0.0 { "against" } else { "for" }, weight.abs() / strongest);
            self.html += &format!(
                "{}<mark class=\"{side}\" style=\"--shade:{shade:.2}\" title=\"{weight:+.3}\">{}</mark>",
                Escaped(plain),
                Escaped(word)
            );
            end = range.end;
        }
        self.html += &format!("{}</div></blockquote>\n", Escaped(&text[end..]));
    }

    /// Writes the page to `path`, whole or not at all.
    pub fn save(&self, path: &Path) -> affect_core::Result<()> {
        Self::check_output(path)?;
        affect_core::write_atomically(path, self.html.as_bytes())
    }

    /// Refuses a `path` that cannot be written, or holds anything but a report.
    pub(crate) fn check_output(path: &Path) -> affect_core::Result<()> {
        affect_core::check_output(path, "report", HEAD.as_bytes())
    }

    fn figure(&mut self, caption: &str, html: &str) {
        self.html += &format!("<figure><figcaption>{}</figcaption>\n{html}\n</figure>\n", Escaped(caption));
    }
}

#[cfg(test)]
mod tests {
    use affect_metrics::ConfusionMatrix;

    use super::*;
    use crate::{Curves, Probabilities};

    #[test]
    fn users_text_stays_text_in_every_part() {
        let hostile = "<x>&\"'";
        let confusion = ConfusionMatrix::new(&[hostile, "b"], &[hostile, hostile]).unwrap();
        let mut table = Table::new(hostile, [hostile]);
        table.row(hostile, [hostile]);
        let mut page = Page::new(hostile);
        page.heading(hostile);
        page.paragraph(hostile);
        page.table(&table);
        page.marked_text(hostile, &hostile.repeat(3), [(6..12, 1.0)]);
        page.confusion(hostile, &confusion);
        page.scores(hostile, &confusion).unwrap();
        page.line_chart(&LineChart::new(hostile, hostile, hostile).series(hostile, [(0.0, 1.0)]).level(hostile, 2.0));
        let prediction = serde_json::json!({"labels": [hostile], "probabilities": {hostile: 1.0}});
        let probabilities = Probabilities::new([&serde_json::from_value(prediction).unwrap()]);
        page.curves(&Curves::new(&probabilities, &[[hostile.to_owned()]], &Default::default()).unwrap());
        page.bar_chart(hostile, [(hostile, -1.0)]);
        page.dendrogram(hostile, &[[0.0, 1.0, 1.0, 2.0]], 2);
        let stretches = vec![Stretch { seconds: 0.0..1.0, class: 0, strength: 0.5 }];
        page.timeline(hostile, &[hostile.into()], &[Lane { name: hostile.into(), stretches }], 2.0);
        assert!(!page.html.contains("<x"));
        assert!(page.html.contains("&lt;x&gt;&amp;&quot;&#39;"));
    }

    #[test]
    fn overlapping_and_misplaced_marks_lose_no_text() {
        let mut page = Page { html: String::new() };
        page.marked_text("", "not glad é", [(4..8, 1.0), (0..8, -2.0), (9..10, 1.0), (20..30, 1.0)]);
        let shown: String = page.html.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect();
        assert_eq!(shown.trim_end(), "not glad é");
        assert!(page.html.contains("title=\"-2.000\">not glad</mark>"));
    }
}
