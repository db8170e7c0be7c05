use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use crate::{Error, Markers, Result, Track};

/// A table of the distances to measure on a face.
///
/// As text, each line holds a region and two markers, between spaces, tabs, commas or semicolons, and `#` begins a
/// comment. A header that begins with `region` is skipped. Print a built-in table to get a file to edit. Markers are
/// found by name, whatever its case.
///
/// ```
/// use affect_signal::{MarkerPairs, Markers, ndarray::array};
///
/// let pairs: MarkerPairs = "mouth left right  # its width".parse()?;
/// let positions = array![[[0.0, 0.0], [3.0, 4.0]], [[0.0, 0.0], [f32::NAN, f32::NAN]]];
/// let markers = Markers::new(vec!["left".into(), "right".into()], vec![0.0, 0.01], positions)?;
///
/// let tracks = pairs.distances(&markers)?;
/// assert_eq!((tracks[0].name(), tracks[0].values()), ("mouth_left_right", &[5.0][..]));
/// # Ok::<(), affect_signal::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkerPairs {
    /// The region, then the two markers.
    rows: Vec<[String; 3]>,
}

impl MarkerPairs {
    /// 34 distances in the mouth, cheeks, forehead and eyebrows, between the markers of the IEMOCAP corpus.
    ///
    /// Mower and others (2010) name those regions but not their pairs, so the choice is ours.
    pub fn iemocap() -> Self {
        include_str!("iemocap.txt").parse().expect("the built-in table is well formed")
    }

    /// 25 distances between the 68 landmarks of OpenFace and dlib, which are named `0` to `67`.
    pub fn landmarks() -> Self {
        include_str!("landmarks.txt").parse().expect("the built-in table is well formed")
    }

    /// One track for each pair, named `<region>_<first>_<second>`, with its Euclidean distance.
    ///
    /// A frame that misses one of the two markers is a gap in that track alone.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a pair names a marker that `markers` lacks or has twice, or a distance overflows.
    pub fn distances(&self, markers: &Markers) -> Result<Vec<Track>> {
        let track =
            |row: &[String; 3]| Track::new(row.join("_"), markers.times(), markers.distances(&row[1], &row[2])?);
        self.rows.iter().map(track).collect()
    }
}

impl FromStr for MarkerPairs {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut rows, mut seen) = (Vec::new(), HashSet::new());
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (line, number) in lines.zip(1..) {
            let content = line.split_once('#').map_or(line, |(content, _comment)| content).trim();
            let fields = content.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{feff}'));
            let fault = match fields.filter(|field| !field.is_empty()).collect::<Vec<_>>()[..] {
                [] => continue,
                [header, ..] if header.eq_ignore_ascii_case("region") => continue,
                [region, first, second] if !first.eq_ignore_ascii_case(second) => {
                    rows.push([region, first, second].map(str::to_owned));
                    if seen.insert([region, first, second]) {
                        continue;
                    }
                    format!("`{content}` is listed twice")
                }
                _ => format!("expected a region and two different markers, found `{content}`"),
            };
            return Err(Error::Invalid(format!("line {number}: {fault}")));
        }
        if rows.is_empty() {
            Err(Error::Invalid("the table holds no pair of markers".into()))
        } else {
            Ok(Self { rows })
        }
    }
}

impl fmt::Display for MarkerPairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows.iter().try_for_each(|row| writeln!(f, "{}", row.join(" ")))
    }
}
