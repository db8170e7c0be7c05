//! IEMOCAP's layout, on invented files.

use affect_corpora::Corpus;
use affect_corpora::iemocap::{self, Markers};

use crate::{Scratch, assert_refused, read};

const EVALUATION: &str = "IEMOCAP_full_release/Session2/dialog/EmoEvaluation";

#[test]
fn only_the_turns_of_who_wears_the_markers_have_a_face() {
    let scratch = Scratch::new();
    let turns = "% [START_TIME - END_TIME] TURN_NAME EMOTION [V, A, D]\r\n\r\n\
        [4.0 - 5.0]\tSes02F_script01_1b_M000\txxx\t[2.5, 2.5, 2.5]\r\nC-E1:\tOther;\t([unsure])\r\n\r\n\
        [1.0 - 2.5]\tSes02F_script01_1b_F000\texc\t[1.5, 4.0, 4.5]\r\nA-E1:\tval 2; act 4; dom  ;\t()\r\n\r\n\
        [6.0 - 7.0]\tSes02F_script01_1b_F001\tang\t[1.5, 4.0, 4.5]\r\n";
    scratch.write(&format!("{EVALUATION}/Ses02F_script01_1b.txt"), turns);
    scratch.write(&format!("{EVALUATION}/._Ses02F_script01_1b.txt"), b"\xff\x00");
    scratch.write(&format!("{EVALUATION}/Categorical/Ses02F_script01_1b_e1_cat.txt"), "[not a turn");
    let sentences = "IEMOCAP_full_release/Session2/sentences";
    let file =
        |kind, turn| scratch.write(&format!("{sentences}/{kind}/Ses02F_script01_1b/Ses02F_script01_1b_{turn}"), "");
    let (audio, markers) = (file("wav", "F000.wav"), file("MOCAP_rotated", "F000.txt"));
    file("MOCAP_rotated", "M000.txt");

    assert_eq!(Corpus::of_speech(scratch.path()).unwrap(), Corpus::Iemocap);
    let utterances = iemocap::read(scratch.path()).unwrap();
    let read: Vec<_> =
        utterances.iter().map(|it| (&*it.speaker, &*it.label, it.wears_markers, it.markers.as_ref())).collect();
    let expected = [
        ("Ses02F", "excited", true, Some(&markers)),
        ("Ses02F", "angry", true, None),
        ("Ses02M", "undecided", false, None),
    ];
    assert_eq!(read, expected);
    assert_eq!(utterances[0].audio, audio);
}

#[test]
fn a_bad_turn_is_refused_with_its_line() {
    let scratch = Scratch::new();
    for (turn, fault) in [
        ("Ses02F_impro01_F001 joy", "line 2: \"joy\" is not one of"),
        ("Ses02F_/../x_F001 ang", "line 2: \"Ses02F_/../x_F001\" is not a name"),
        ("Ses02F_impro01_F000 sad", "line 2: the turn \"Ses02F_impro01_F000\" is labelled twice"),
        ("", "line 2: expected the times"),
    ] {
        scratch.write(&format!("{EVALUATION}/a.txt"), format!("[1 - 2] Ses02F_impro01_F000 ang\n[3 - 4] {turn}\n"));
        assert_refused(iemocap::read(scratch.path()), fault);
    }
}

#[test]
fn markers_keep_their_gaps_and_a_short_frame_is_refused() {
    let markers = |last: &str| {
        let contents = format!("Frame# Time CH1 Mou1\nX01 Y01 Z01 X02 Y02 Z02\n1 0.0 1 2 3 4 5 6 \n\n{last}\n");
        read(contents, |path, _| Markers::read(path))
    };
    let read = markers("2 0.00833 NaN NaN NaN 7 8 9").unwrap();
    assert_eq!(read.names, ["CH1", "Mou1"]);
    assert_eq!(read.times, [0.0, 0.00833]);
    assert_eq!((read.positions[[0, 1, 0]], read.positions[[1, 1, 2]]), (4.0, 9.0));
    assert!(read.positions[[1, 0, 0]].is_nan());
    assert_refused(markers("2 0.00833 1 2 3"), "line 5: expected the frame, the time and 3 × 2 coordinates");
}
