use affect_metrics::OperatingPoint;

use super::{Escaped, Page};
use crate::curves::{ClassCurve, Curves};

const LEFT: f64 = 48.0;
const TOP: f64 = 8.0;
const SIDE: f64 = 150.0;

impl Page {
    /// Adds the table of `curves`, and a panel for each class, since there may be dozens.
    pub fn curves(&mut self, curves: &Curves) {
        self.table(&curves.table);
        for note in &curves.notes {
            self.paragraph(note);
        }
        let mut title = String::from("Precision-recall curves (%)");
        title.extend(curves.precision.map(|_| ", with the wanted precision dashed and a dot at each threshold"));
        let panels = String::from_iter(curves.classes.iter().map(|class| panel(class, curves.precision)));
        self.figure(&title, &format!("<div class=\"panels\">{panels}</div>"));
    }
}

fn x(recall: f64) -> f64 {
    LEFT + SIDE * recall
}

fn y(precision: f64) -> f64 {
    TOP + SIDE * (1.0 - precision)
}

fn panel(class: &ClassCurve, wanted: Option<f64>) -> String {
    let mut svg = axes();
    if let Some(precision) = wanted {
        svg += &format!("<path class=\"line dashed s4\" d=\"M{LEFT} {:.1}h{SIDE}\"/>", y(precision));
    }
    svg += &format!("<path class=\"line s0\" d=\"{}\"/>", steps(class.curve.points()));
    if let Some(OperatingPoint { threshold, precision, recall, .. }) = class.chosen {
        svg += &format!(
            "<circle class=\"s1\" cx=\"{:.1}\" cy=\"{:.1}\" r=\"4\"><title>threshold {threshold:.6}</title></circle>",
            x(recall),
            y(precision)
        );
    }
    format!("\n<div>{}<svg viewBox=\"0 0 212 196\">{svg}</svg></div>", Escaped(&class.name))
}

fn axes() -> String {
    let mut svg = format!(
        "<text x=\"{}\" y=\"187\" class=\"middle\">recall</text>\
         <text transform=\"translate(9 {}) rotate(-90)\" class=\"middle\">precision</text>",
        x(0.5),
        y(0.5)
    );
    for tick in [0.0, 0.5, 1.0] {
        svg += &format!(
            "<path class=\"grid\" d=\"M{x} {TOP}v{SIDE}M{LEFT} {y}h{SIDE}\"/>\
             <text x=\"{x}\" y=\"170\" class=\"middle\">{name}</text><text x=\"43\" y=\"{y}\" class=\"end\">{name}</text>",
            x = x(tick),
            y = y(tick),
            name = 100.0 * tick
        );
    }
    svg
}

/// The path whose area is the average precision. It keeps only steps that show, so a page does not grow with its rows.
fn steps(points: &[OperatingPoint]) -> String {
    let mut corners = Vec::from_iter(points.iter().map(|point| (x(point.recall).round(), y(point.precision).round())));
    corners.dedup();
    let Some((_, start)) = corners.first() else { return String::new() };
    format!("M{LEFT} {start}{}", String::from_iter(corners.iter().map(|(x, y)| format!("V{y}H{x}"))))
}
