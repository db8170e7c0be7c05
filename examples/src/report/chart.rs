use std::fmt::Display;

use super::{Escaped, Page};

/// Lines through points, and level lines to compare them with.
#[derive(Clone, Debug)]
#[must_use]
pub struct LineChart {
    title: String,
    x_name: String,
    y_name: String,
    series: Vec<(String, Vec<(f64, f64)>)>,
    levels: Vec<(String, f64)>,
}

impl LineChart {
    /// A chart with its title and the names of its axes.
    pub fn new(title: &str, x_name: &str, y_name: &str) -> Self {
        Self {
            title: title.into(),
            x_name: x_name.into(),
            y_name: y_name.into(),
            series: Vec::new(),
            levels: Vec::new(),
        }
    }

    /// Adds a line through (x, y) points. Each x gets a tick.
    pub fn series(mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.series.push((name.into(), points.into_iter().collect()));
        self
    }

    /// Adds a dashed line at the height `y`.
    pub fn level(mut self, name: &str, y: f64) -> Self {
        self.levels.push((name.into(), y));
        self
    }
}

/// A linear map from data to the picture's coordinates.
struct Scale {
    low: f64,
    high: f64,
    pixels: [f64; 2],
}

impl Scale {
    fn over(values: impl Iterator<Item = f64>, pixels: [f64; 2]) -> Self {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let margin = if high > low { 0.05 * (high - low) } else { 1.0 };
        Self { low: low.min(high) - margin, high: high + margin, pixels }
    }

    fn at(&self, value: f64) -> f64 {
        self.pixels[0] + (self.pixels[1] - self.pixels[0]) * (value - self.low) / (self.high - self.low)
    }

    /// Up to eight round values within the range.
    fn ticks(&self) -> impl Iterator<Item = f64> {
        let least = (self.high - self.low) / 8.0;
        let power = 10f64.powf(least.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power);
        (0..9).map(move |index| ((self.low / step).ceil() + f64::from(index)) * step).filter(|&tick| tick <= self.high)
    }
}

/// A tick's value without the noise of its last bits.
fn rounded(value: f64) -> f32 {
    value as f32 + 0.0
}

impl Page {
    /// Adds a line chart.
    pub fn line_chart(&mut self, chart: &LineChart) {
        let points = || chart.series.iter().flat_map(|(_, points)| points);
        let x = Scale::over(points().map(|point| point.0), [60.0, 540.0]);
        let y =
            Scale::over(points().map(|point| point.1).chain(chart.levels.iter().map(|level| level.1)), [270.0, 10.0]);

        let mut svg = format!(
            "<svg viewBox=\"0 0 760 320\"><text x=\"300\" y=\"310\" class=\"middle\">{}</text>\
             <text transform=\"translate(14 140) rotate(-90)\" class=\"middle\">{}</text>\n",
            Escaped(&chart.x_name),
            Escaped(&chart.y_name)
        );
        for (tick, at) in y.ticks().map(|tick| (rounded(tick), y.at(tick))) {
            svg += &format!(
                "<path class=\"grid\" d=\"M60 {at:.1}H540\"/><text x=\"54\" y=\"{at:.1}\" class=\"end\">{tick}</text>\n"
            );
        }
        let mut ticks: Vec<f64> = points().map(|point| point.0).collect();
        ticks.sort_by(f64::total_cmp);
        ticks.dedup();
        svg.extend(
            ticks.iter().map(|&tick| {
                format!("<text x=\"{:.1}\" y=\"286\" class=\"middle\">{}</text>", x.at(tick), rounded(tick))
            }),
        );

        let series = chart.series.iter().map(|(name, points)| {
            let pixels = || points.iter().map(|point| (x.at(point.0), y.at(point.1)));
            let path: String = pixels().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
            let dots: String =
                pixels().map(|(x, y)| format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.5\"/>")).collect();
            (name, "line", format!("<polyline class=\"line\" points=\"{path}\"/>{dots}"))
        });
        let levels = chart.levels.iter().map(|(name, level)| {
            (name, "line dashed", format!("<path class=\"line dashed\" d=\"M60 {:.1}H540\"/>", y.at(*level)))
        });
        for (index, (name, class, shape)) in series.chain(levels).enumerate() {
            let (color, at) = (index % 6, 20 + 22 * index);
            svg += &format!(
                "\n<g class=\"s{color}\">{shape}<path class=\"{class}\" d=\"M552 {at}h24\"/><text x=\"582\" y=\"{at}\">{}</text></g>",
                Escaped(name)
            );
        }
        self.figure(&chart.title, &(svg + "</svg>"));
    }

    /// Adds a horizontal bar for each named value, from zero to either side.
    pub fn bar_chart(&mut self, title: &str, bars: impl IntoIterator<Item = (impl Display, f64)>) {
        let bars: Vec<_> = bars.into_iter().collect();
        let x = Scale::over(bars.iter().map(|bar| bar.1).chain([0.0]), [170.0, 680.0]);
        let height = 22 * bars.len();
        let mut svg =
            format!("<svg viewBox=\"0 0 760 {height}\"><path class=\"grid\" d=\"M{:.1} 0v{height}\"/>", x.at(0.0));
        for (index, (name, value)) in bars.into_iter().enumerate() {
            let (color, at) = (u8::from(value < 0.0), 11 + 22 * index);
            svg += &format!(
                "\n<g class=\"s{color}\"><text x=\"160\" y=\"{at}\" class=\"end\">{}</text>\
                 <path class=\"bar\" d=\"M{:.1} {at}H{:.1}\"/><text x=\"740\" y=\"{at}\" class=\"end\">{value:.2}</text></g>",
                Escaped(name),
                x.at(0.0),
                x.at(value)
            );
        }
        self.figure(title, &(svg + "</svg>"));
    }
}
