use affect_signal::ndarray::{Array2, Array3, array};
use affect_signal::{MarkerPairs, Markers, Track, openface_tracks};
use approx::assert_relative_eq;

use crate::signals::assert_fails;

const NAN: f32 = f32::NAN;

fn names(names: &str) -> Vec<String> {
    names.split_whitespace().map(str::to_owned).collect()
}

fn three_markers() -> Markers {
    let positions = array![
        [[0.0, 0.0, 0.0], [1.0, 2.0, 2.0], [0.0, 0.0, 1.0]],
        [[0.0, 0.0, 0.0], [1.0, NAN, 2.0], [0.0, 0.0, 2.0]],
        [[1.0, 1.0, 1.0], [3.0, 4.0, 7.0], [1.0, 1.0, 4.0]],
    ];
    Markers::new(names("Nose Lip Chin"), vec![0.0, 0.5, 1.0], positions).unwrap()
}

#[test]
fn a_missing_marker_is_a_gap_in_its_own_tracks_alone() {
    let pairs: MarkerPairs = "mouth nose LIP\njaw nose chin".parse().unwrap();
    let tracks = pairs.distances(&three_markers()).unwrap();
    assert_eq!(tracks[0], Track::new("mouth_nose_LIP", [0.0, 1.0], [3.0, 7.0]).unwrap());
    assert_eq!(tracks[1], Track::new("jaw_nose_chin", [0.0, 0.5, 1.0], [1.0, 2.0, 3.0]).unwrap());
}

#[test]
fn the_iemocap_table_fits_that_corpus_markers() {
    let names = names(
        "CH1 CH2 CH3 FH1 FH2 FH3 LC1 LC2 LC3 LC4 LC5 LC6 LC7 LC8 RC1 RC2 RC3 RC4 RC5 RC6 RC7 RC8 LLID RLID MH MNOSE
         LNSTRL TNOSE RNSTRL LBM0 LBM1 LBM2 LBM3 RBM0 RBM1 RBM2 RBM3 LBRO1 LBRO2 LBRO3 LBRO4 RBRO1 RBRO2 RBRO3 RBRO4
         Mou1 Mou2 Mou3 Mou4 Mou5 Mou6 Mou7 Mou8 LHD RHD",
    );
    let markers = Markers::new(names, vec![0.0], Array3::zeros((1, 55, 3))).unwrap();
    let tracks = MarkerPairs::iemocap().distances(&markers).unwrap();
    let count = |region| tracks.iter().filter(|track| track.name().starts_with(region)).count();
    assert_eq!(["mouth", "cheeks", "forehead", "eyebrows"].map(count), [9, 12, 4, 9]);
}

#[test]
fn a_table_reads_back_from_its_text_however_that_is_saved() {
    let table = MarkerPairs::iemocap();
    let text = table.to_string();
    let saved = [
        text.replace(' ', ", "),
        text.replace(' ', ";").replace('\n', ";;\r\n"),
        text.replace(' ', "\t").replace('\n', "\r"),
        format!("\u{feff}# my table\n\n{text}"),
        text.replace('\n', "\n\u{feff}"),
        format!("Region,First,Second\n{text}"),
        text,
    ];
    for text in saved {
        assert_eq!(text.parse::<MarkerPairs>().unwrap(), table, "{text}");
    }
}

#[test]
fn faults_in_tables_and_markers_are_named() {
    assert_fails("mouth a b\nmouth a".parse::<MarkerPairs>(), "line 2: expected a region and two different markers");
    assert_fails("mouth a A".parse::<MarkerPairs>(), "line 1");
    assert_fails("mouth a b\nmouth a b".parse::<MarkerPairs>(), "line 2: `mouth a b` is listed twice");
    assert_fails("# nothing".parse::<MarkerPairs>(), "no pair");
    assert_fails(MarkerPairs::iemocap().distances(&three_markers()), "no marker `Mou1` among Nose, Lip, Chin");

    let twins = Markers::new(names("a A b"), vec![0.0], Array3::zeros((1, 3, 2))).unwrap();
    assert_fails("x a b".parse::<MarkerPairs>().unwrap().distances(&twins), "two markers are called `a`");
    assert_fails(Markers::new(names("a"), vec![0.0], Array3::zeros((1, 2, 3))), "expected 1 markers");
    assert_fails(Markers::new(names("a"), vec![0.0], array![[[0.0, f32::INFINITY]]]), "`a` is at infinity in frame 0");
}

#[test]
fn action_units_are_tracks_without_the_failed_frames_in_any_column_order() {
    let columns = ["frame", " au12_R", " timestamp", " success", " AU01_c", " pose_Tx"];
    let rows = array![[1.0, 0.5, 0.0, 1.0, 0.0, 9.0], [2.0, 0.0, 0.25, 0.0, 0.0, 9.0], [3.0, 1.5, 0.5, 1.0, 1.0, 9.0]];
    let expected = [("AU01_c", [0.0, 1.0]), ("AU12_r", [0.5, 1.5])].map(|(n, v)| Track::new(n, [0.0, 0.5], v).unwrap());
    assert_eq!(openface_tracks(&columns, rows.view()).unwrap(), expected);
}

/// Two frames of landmarks on a line, numbered from left to right. The face is three times as large in the second.
fn landmarks(axes: &[char]) -> (Vec<String>, Array2<f32>) {
    let coordinates = axes.iter().flat_map(|axis| (0..68).map(move |landmark| format!("{axis}_{landmark}")));
    let columns: Vec<_> = coordinates.chain(["timestamp".to_owned()]).collect();
    let cell = |(frame, column): (usize, usize)| ((1 + 2 * frame) * (column % 68) + 100 * frame) as f32;
    (columns, Array2::from_shape_fn((2, 68 * axes.len() + 1), cell))
}

#[test]
fn landmark_distances_do_not_depend_on_the_size_of_the_face() {
    for axes in [&['x', 'y'][..], &['X', 'Y', 'Z']] {
        let (columns, rows) = landmarks(axes);
        let tracks = openface_tracks(&columns, rows.view()).unwrap();
        assert_eq!((tracks.len(), tracks[0].name()), (25, "mouth_48_54"));
        // The corners of the eyes are 36 and 45.
        assert_relative_eq!(tracks[0].values(), &[6.0 / 9.0; 2][..], max_relative = 1e-5);
    }
}

#[test]
fn a_frame_of_zeros_is_a_gap() {
    let (columns, mut rows) = landmarks(&['x', 'y']);
    rows.row_mut(0).fill(0.0);
    assert_eq!(openface_tracks(&columns, rows.view()).unwrap()[0].times(), [100.0]);
}

#[test]
fn faults_in_openface_tables_are_named() {
    let rows = array![[0.0, 0.0, 1.0], [0.0, 1.0, 2.0]];
    assert_fails(openface_tracks(&["timestamp", "face_id", "AU01_r"], rows.view()), "several faces");
    assert_fails(openface_tracks(&["frame", "confidence", "AU01_r"], rows.view()), "no column `timestamp`");
    assert_fails(openface_tracks(&["timestamp", "a", "b"], rows.view()), "no columns of action units");
    assert_fails(openface_tracks(&["timestamp", "x_0", "y_0"], rows.view()), "no column `x_1`");
    assert_fails(openface_tracks(&["timestamp"], rows.view()), "expected 1 columns");
}
