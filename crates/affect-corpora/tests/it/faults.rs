//! What is wrong or ambiguous is refused, with the cause and the line.

use affect_corpora::limits::{MAX_ROW_BYTES, MAX_TABLE_COLUMNS};
use affect_corpora::{Columns, FeatureTable, LabelledTexts, Texts};

use crate::{assert_refused, labelled, read, texts};

#[test]
fn a_missing_or_empty_file_is_named() {
    assert_refused(LabelledTexts::read("no/such.csv", &Columns::new()), "no/such.csv: ");
    assert_refused(labelled(" \n\n"), "table.csv: the file is empty");
}

#[test]
fn a_header_alone_gives_nothing_to_predict_and_nothing_to_learn() {
    assert!(texts("text,label\n").unwrap().is_empty());
    assert_refused(labelled("text,label\n"), "the table has no rows");
}

#[test]
fn a_missing_column_is_named_beside_those_that_are_there() {
    let expected = r#"line 2: no column "label": the header seems to be "text", "mood""#;
    assert_refused(labelled("Title\ntext;mood\na;joy\n"), expected);
}

#[test]
fn only_a_needed_column_must_have_a_name_of_its_own() {
    assert_refused(labelled("text,label,Label\na,joy,sad\n"), "line 1: columns 2 and 3 are both called \"label\"");
    assert_eq!(texts("text,label,Label\na,joy,sad\n").unwrap(), ["a"]);
}

#[test]
fn one_column_cannot_be_both_text_and_label() {
    assert_refused(read("text\na\n", |path, _| LabelledTexts::read(path, &Columns::new().label("Text"))), "twice");
}

#[test]
fn ragged_rows_are_refused() {
    assert_refused(texts("label,text\njoy,well, fine\n"), "line 2: expected 2 cells, found 3");
    assert_refused(texts("text,label\na,joy\nbroken\nline,sad\n"), "line 3: expected 2 cells, found 1");
    assert_refused(texts("text,\nwell, fine\n"), "line 2: expected 1 cells, found 2");
}

#[test]
fn an_empty_label_is_refused() {
    assert_refused(labelled("text,label\na,joy\nTotal, \n"), "line 3: the \"label\" cell is empty");
}

#[test]
fn rows_above_the_header_are_not_taken_for_a_title() {
    assert_refused(labelled("a,joy\nb,sad\ntext,label\nz,joy\n"), "yet the line above it looks like part");
}

#[test]
fn a_row_that_holds_the_word_text_is_not_taken_for_the_header() {
    assert_refused(texts("id,type,message\n1,text,Hello\n2,text,Bye\n"), "line 2: this line names \"text\", yet");
    assert_eq!(texts("Chats, March\nid,text\n1,Hello\n").unwrap(), ["Hello"]);
    assert_eq!(texts("Chats\ntext\nHello\n").unwrap(), ["Hello"]);
}

#[test]
fn a_second_header_in_another_order_is_refused() {
    assert_refused(labelled("text,label\na,joy\nlabel,text\nsad,b\n"), "line 3: this is a second header");
}

#[test]
fn bytes_that_are_not_utf8_are_refused_with_their_line() {
    assert_refused(texts(b"text\r\nfine\r\ncaf\xe9\r\n"), "line 3: this is not UTF-8");
    assert_refused(texts(b"\xef\xbb\xbftext\ncaf\xe9\n"), "line 2: this is not UTF-8");
}

#[test]
fn a_stream_gives_the_rows_before_a_fault_and_ends_with_it() {
    let outcomes = |path, columns: &_| Ok(Texts::open(path, columns)?.map(|row| row.is_ok()).collect::<Vec<_>>());
    assert_eq!(read("text,id\na,1\nb\nc,3\n", outcomes).unwrap(), [true, false]);
}

#[test]
fn faults_in_json_lines_name_the_line() {
    let second = |line: &str| labelled(format!("{{\"text\": \"a\", \"label\": 1, \"tags\": []}}\n{line}\n"));
    assert_eq!(second(r#"{"Label": 2, "text": null}"#).unwrap().labels, ["1", "2"]);
    assert_refused(second(r#"{"text": "b""#), "line 2: expected one JSON object");
    assert_refused(second(r#"{"label": 1}"#), "line 2: the key \"text\" is missing");
    assert_refused(second(r#"{"text": "b", "label": [1, 2]}"#), "line 2: the key \"label\" holds a list");
    assert_refused(second(r#"{"text": "b", "TEXT": "c", "label": 1}"#), "two spellings");
    assert_refused(labelled(r#"[{"text": "a", "label": 1}]"#), "this is a JSON array");
}

#[test]
fn a_number_with_two_readings_needs_the_rest_of_the_table_to_settle_it() {
    let second = |first: &str, second: &str| {
        read(format!("id;x\na;{first}\nb;{second}\n"), FeatureTable::read).map(|table| table.values()[[1, 0]])
    };
    assert_eq!(second("0,5", "1,234").unwrap(), 1.234);
    assert_eq!(second("7", "1.234").unwrap(), 1.234);
    assert_eq!(second("7", "0,234").unwrap(), 0.234);
    assert_eq!(second("7", "1,234,567").unwrap(), 1_234_567.0);
    assert_eq!(second("7", "−1,5E-02").unwrap(), -0.015);
    for (first, doubtful) in [("7", "1,234"), ("0.5", "-12,345"), ("0,5", "1.234")] {
        assert_refused(second(first, doubtful), &format!("line 3: \"{doubtful}\" could be a decimal or a whole"));
    }
    for bad in ["", "NaN", "inf", "1e300", "n/a", "#DIV/0!", "1,2,3", "1 2", "5%"] {
        assert_refused(second("1", bad), &format!("line 3: the column \"x\" holds \"{bad}\""));
        assert_refused(second(bad, "1"), &format!("line 2: the column \"x\" holds \"{bad}\""));
    }
}

#[test]
fn lines_rows_and_headers_past_the_limits_are_refused() {
    assert_refused(texts(format!("text\n{}", "a".repeat(MAX_ROW_BYTES + 1))), "line 2: the line is longer than");
    let run_on = format!("text,id\n\"{}", "\n".repeat(MAX_ROW_BYTES / 16));
    assert_refused(texts(run_on), "line 2: a quote opens here and does not close within the limit");
    assert_refused(texts(format!("text{}", ",x".repeat(MAX_TABLE_COLUMNS))), "more columns than the limit");
}
