//! Numbers as spreadsheets write them, with a decimal point or a decimal comma.

use affect_core::limits::MAX_MAGNITUDE;

use super::{Row, Table};
use crate::Result;
use crate::error::excerpt;

/// Reads the numbers of one table.
///
/// `1,234` and `1.234` mean two things each. They are read as decimals, and [`finish`](Self::finish) then checks that
/// against the numbers that can mean only one.
#[derive(Debug, Default)]
pub(crate) struct Numbers {
    point: Evidence,
    comma: Evidence,
}

/// What a table has shown of one decimal mark.
#[derive(Debug, Default)]
struct Evidence {
    is_certain: bool,
    /// The first number in which the mark might set thousands apart instead, and its line.
    doubt: Option<(String, usize)>,
}

impl Numbers {
    /// The number in a cell, if it holds one that can be computed with.
    pub fn parse(&mut self, row: &Row, column: usize) -> Option<f64> {
        let cell = row.trimmed(column);
        let (value, mark) = match cell.parse::<f64>() {
            Ok(value) => (value, '.'),
            Err(_) => [',', '.'].into_iter().find_map(|mark| Some((parse_with(cell, mark)?, mark)))?,
        };
        let evidence = if mark == '.' { &mut self.point } else { &mut self.comma };
        // Once a mark is certain, only its first doubtful number can still matter, and that ends in a group.
        let may_tell = !evidence.is_certain || cell.bytes().nth_back(3) == Some(mark as u8);
        if may_tell && let Some((whole, fraction)) = cell.split_once(mark) {
            if is_leading_group(whole) && is_group(fraction) {
                evidence.doubt.get_or_insert_with(|| (cell.to_owned(), row.line));
            } else {
                evidence.is_certain = true;
            }
        }
        (value.abs() <= MAX_MAGNITUDE).then_some(value)
    }

    /// The number in a cell that must hold one.
    pub fn read(&mut self, table: &Table, row: &Row, column: usize) -> Result<f64> {
        self.parse(row, column).ok_or_else(|| table.bad_cell(row, column, "a usable number"))
    }

    /// Fails if a number was read as a decimal that the rest of the table does not show to be one.
    pub fn finish(self, table: &Table) -> Result<()> {
        let comma_is_decimal = self.comma.is_certain && !self.point.is_certain;
        let point_is_decimal = !self.comma.is_certain;
        let doubt = self.comma.doubt.filter(|_| !comma_is_decimal).or(self.point.doubt.filter(|_| !point_is_decimal));
        let Some((cell, line)) = doubt else { return Ok(()) };
        let advice = "write the numbers with a decimal point and no thousands separator";
        Err(table.error(line, format!("{} could be a decimal or a whole number; {advice}", excerpt(&cell))))
    }
}

/// Reads `cell` with `mark` as the decimal mark, and any other as the thousands separator.
fn parse_with(cell: &str, mark: char) -> Option<f64> {
    let cell = cell.replace('−', "-");
    let (whole, fraction) = cell.split_once(mark).unwrap_or((&cell, ""));
    let groups: Vec<_> = whole.split(['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}']).collect();
    let (first, rest) = groups.split_first()?;
    if !(rest.is_empty() || is_leading_group(first) && rest.iter().all(|group| is_group(group))) {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{}{point}{fraction}", groups.concat()).parse().ok()
}

fn is_leading_group(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+', '−']);
    (1..=3).contains(&digits.len()) && !digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_group(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit())
}
