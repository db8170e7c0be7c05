//! Quotes, sound and stray.

use proptest::prelude::*;

use crate::{assert_refused, labelled, texts};

#[test]
fn one_column_keeps_its_commas_semicolons_and_tabs() {
    assert_eq!(
        texts("text\nwell, fine; ok\tthen\n\"quoted, too\"\n").unwrap(),
        ["well, fine; ok\tthen", "quoted, too"]
    );
}

#[test]
fn one_column_tells_an_empty_text_from_an_empty_row() {
    assert_eq!(texts("text\na\n\"\"\n\n \ntext\n").unwrap(), ["a", "", " ", "text"]);
}

#[test]
fn one_column_keeps_a_quote_that_never_closes() {
    assert_eq!(texts("text\n\"so\nwhat\n\"now\" then\n").unwrap(), ["\"so", "what", "\"now\" then"]);
}

#[test]
fn stray_quotes_in_a_tsv_stay_text() {
    let lines = ["\"Go\" she said", "\"never closed", "plain", "a screen of 5\"", "\"open at the end"];
    let rows: String = lines.iter().map(|text| format!("{text}\tjoy\n")).collect();
    assert_eq!(labelled(format!("text\tlabel\n{rows}")).unwrap().texts, lines);
    let rows: String = lines.iter().map(|text| format!("joy\t{text}\n")).collect();
    assert_eq!(labelled(format!("label\ttext\n{rows}")).unwrap().texts, lines);
}

#[test]
fn two_tsv_lines_that_are_one_row_or_two_are_refused() {
    assert_refused(labelled("text\tlabel\n\"a\tjoy\nb\"\tsad\n"), "line 2: a quote opens here and closes on line 3");
}

#[test]
fn a_quote_inside_a_csv_cell_stays_text() {
    assert_eq!(
        labelled("text,label\n\"Go\" she said,joy\n5\" tall,sad\n").unwrap().texts,
        ["\"Go\" she said", "5\" tall"]
    );
}

#[test]
fn an_unclosed_quote_in_a_csv_is_refused_where_it_opens() {
    for rest in ["", "c,sad\n", "c,sad\n\"d, e\",joy\n"] {
        assert_refused(texts(format!("text,label\na,joy\n\"b,joy\n{rest}")), "line 3: a quote opens here and is never");
    }
}

#[test]
fn two_stray_quotes_in_a_csv_do_not_swallow_the_rows_between() {
    assert_refused(texts("text,label\n\"a,joy\nb,sad\n5\",joy\n"), "line 2: a quote opens here and closes on line 4");
}

#[test]
fn prose_over_several_lines_is_one_cell_and_later_lines_keep_their_numbers() {
    let read = labelled("text,label\n\"Hi, all\n\nSorry, no\nBye\",sad\nyes,joy\n").unwrap();
    assert_eq!(read.texts, ["Hi, all\n\nSorry, no\nBye", "yes"]);
    assert_eq!(read.lines, [2, 6]);
}

#[test]
fn a_column_name_may_span_lines() {
    assert_eq!(texts("text,\"score\n(0-5)\"\na,1\n").unwrap(), ["a"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn what_the_csv_crate_writes_is_read_back_or_called_ambiguous(
        written in prop::collection::vec("[a\"',;\t\n é]{0,8}", 1..6),
        separator in prop::sample::select(b",;\t".to_vec()),
        (before, after) in (0..2usize, 0..2usize),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        for text in ["text"].into_iter().chain(written.iter().map(String::as_str)) {
            writer.write_record([&["x"][..before], &[text], &["y"][..after]].concat()).unwrap();
        }
        match texts(writer.into_inner().unwrap()) {
            Ok(read) => prop_assert_eq!(read, written),
            Err(error) => prop_assert!(error.to_string().contains("looks like a row"), "{error}"),
        }
    }
}
