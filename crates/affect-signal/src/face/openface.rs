use affect_core::ndarray::{Array3, ArrayView1, ArrayView2, Axis};

use crate::{Error, MarkerPairs, Markers, Result, Track};

const LANDMARKS: usize = 68;

/// The landmarks at the outer corners of the eyes, whose distance expression hardly changes.
const EYE_CORNERS: [&str; 2] = ["36", "45"];

/// The tracks in a table from OpenFace, given its header and its `rows`, one for each frame of video.
///
/// Each action unit (`AU01_r` to `AU45_c`) is a track under its own name, in the order of the names. Landmarks, in
/// three dimensions if the table has them, add the distances of [`MarkerPairs::landmarks`]. Those are measured in
/// units of the distance between the outer corners of the eyes, so the size of the face in the picture does not matter.
///
/// A row whose `success` is 0 is a gap in every track.
///
/// ```
/// use affect_signal::{ndarray::array, openface_tracks};
///
/// let rows = array![[0.0, 1.0, 0.5], [0.04, 0.0, 0.0], [0.08, 1.0, 2.5]];
/// let tracks = openface_tracks(&["timestamp", "success", "AU12_r"], rows.view())?;
/// assert_eq!((tracks[0].name(), tracks[0].values()), ("AU12_r", &[0.5, 2.5][..]));
/// # Ok::<(), affect_signal::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Invalid`] if there is not one name for each column, no `timestamp`, neither action units nor landmarks, or
/// only some of the landmarks; if the table shows several faces; or if time runs backwards or a value is infinite.
pub fn openface_tracks(columns: &[impl AsRef<str>], rows: ArrayView2<'_, f32>) -> Result<Vec<Track>> {
    Error::check_count("columns, one for each name", columns.len(), rows.ncols())?;
    Table::new(columns.iter().map(|name| name.as_ref().trim()).collect(), rows).tracks()
}

struct Table<'a> {
    names: Vec<&'a str>,
    rows: ArrayView2<'a, f32>,
}

impl<'a> Table<'a> {
    fn new<'rows: 'a>(names: Vec<&'a str>, rows: ArrayView2<'rows, f32>) -> Self {
        Self { names, rows: rows.reborrow() }
    }

    /// Case matters, because `x_0` is in pixels and `X_0` in millimetres.
    fn coordinate(&self, axis: char, landmark: usize) -> Option<ArrayView1<'_, f32>> {
        let name = format!("{axis}_{landmark}");
        self.names.iter().position(|other| *other == name).map(|column| self.rows.column(column))
    }

    fn column(&self, name: &str) -> Option<ArrayView1<'_, f32>> {
        self.names.iter().position(|other| other.eq_ignore_ascii_case(name)).map(|column| self.rows.column(column))
    }

    fn tracks(&self) -> Result<Vec<Track>> {
        let success = self.column("success");
        let found: Vec<_> =
            (0..self.rows.nrows()).filter(|&row| success.is_none_or(|flags| flags[row] > 0.0)).collect();
        if self.column("face_id").is_some_and(|ids| found.iter().any(|&row| ids[row] != ids[found[0]])) {
            return Err(Error::Invalid("the table shows several faces; keep the rows of one `face_id`".into()));
        }
        let times = self.column("timestamp").ok_or_else(|| Error::Invalid("there is no column `timestamp`".into()))?;
        let times: Vec<_> = found.iter().map(|&row| f64::from(times[row])).collect();

        let mut units: Vec<_> = self
            .names
            .iter()
            .zip(self.rows.columns())
            .filter_map(|(name, values)| Some((action_unit(name)?, values)))
            .collect();
        units.sort_by(|a, b| a.0.cmp(&b.0));
        let track = |(name, values): (_, ArrayView1<'_, f32>)| {
            Track::new(name, &times, values.select(Axis(0), &found).to_vec())
        };
        let mut tracks = units.into_iter().map(track).collect::<Result<Vec<_>>>()?;

        let present = |axes: &&[char]| axes.iter().all(|&axis| self.coordinate(axis, 0).is_some());
        if let Some(axes) = [&['X', 'Y', 'Z'][..], &['x', 'y']].into_iter().find(present) {
            tracks.extend(MarkerPairs::landmarks().distances(&self.landmarks(axes, &found, times)?)?);
        }
        if tracks.is_empty() {
            return Err(Error::Invalid("there are no columns of action units (`AU01_r`) or landmarks (`x_0`)".into()));
        }
        Ok(tracks)
    }

    /// The landmarks in the rows `found`, with the corners of the eyes 1 apart in each.
    fn landmarks(&self, axes: &[char], found: &[usize], times: Vec<f64>) -> Result<Markers> {
        let mut positions = Array3::zeros((found.len(), LANDMARKS, axes.len()));
        for (landmark, mut trajectory) in positions.axis_iter_mut(Axis(1)).enumerate() {
            for (&axis, mut out) in axes.iter().zip(trajectory.columns_mut()) {
                let missing = || Error::Invalid(format!("there are landmarks, but no column `{axis}_{landmark}`"));
                out.assign(&self.coordinate(axis, landmark).ok_or_else(missing)?.select(Axis(0), found));
            }
        }
        let names = (0..LANDMARKS).map(|landmark| landmark.to_string()).collect();
        Markers::new(names, times, positions)?.in_units_of(EYE_CORNERS[0], EYE_CORNERS[1])
    }
}

/// OpenFace's spelling of `name`, if that is the intensity or the presence of an action unit.
fn action_unit(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase();
    let rest = name.strip_prefix("au")?;
    matches!(rest.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'_', b'r' | b'c']).then(|| format!("AU{rest}"))
}
