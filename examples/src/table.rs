use std::fmt::{self, Display};

/// A table of results, which prints as aligned text and can also go in a [`Page`](crate::report::Page).
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) title: String,
    /// The header, then the body.
    pub(crate) rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with a header and no rows yet.
    pub fn new(title: impl Into<String>, header: impl IntoIterator<Item = impl Display>) -> Self {
        Self { title: title.into(), rows: vec![header.into_iter().map(|cell| cell.to_string()).collect()] }
    }

    /// Adds a row: its name, then its other cells.
    pub fn row(&mut self, name: impl Display, cells: impl IntoIterator<Item = impl Display>) {
        let cells = cells.into_iter().map(|cell| cell.to_string());
        self.rows.push(std::iter::once(name.to_string()).chain(cells).collect());
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            |column: usize| self.rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
        let widths: Vec<usize> = (0..).map_while(width).collect();
        writeln!(f, "{}", self.title)?;
        for row in &self.rows {
            for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
                if column == 0 { write!(f, "  {cell:<width$}")? } else { write!(f, "  {cell:>width$}")? }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// A fraction in per cent, to two decimals.
pub fn percent(fraction: f64) -> String {
    format!("{:.2}", 100.0 * fraction)
}
