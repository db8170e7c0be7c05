//! Users' tables, of each kind and in each form.
#![no_main]

use std::path::Path;

use affect_corpora::{Columns, FeatureTable, LabelledFeatures, LabelledRecordings, LabelledTexts};
use affect_corpora::{Recordings, ScoredTexts, Texts};
use affect_fuzz::{Case, assert_finite};
use anyhow::Result;

affect_fuzz::target!(cases);

const FORMS: [&str; 4] = [
    "id,text,path,speaker,label,joy\na,\"so, \"\"so\"\"\nmuch\",a.wav,mia,Joy,1\n\nb,,b\\c.wav,abe,joy,0.5\n",
    "\u{feff}sep=;\r\nTitle\r\nID;Text;Path;Speaker;Label;Joy\r\na;é;a;m;x;1.234,5\r\n;;;;;\r\nb;t;b;m;y;0,5\r\n",
    "id\ttext\tpath\tspeaker\tlabel\tjoy\na\t\"open\ta\tm\tx\t1\nb\tplain\tb\tm\ty\t0\n",
    "{\"id\":1,\"text\":\"a\\n\",\"path\":\"a\",\"speaker\":\"m\",\"label\":true,\"joy\":1e-3}\n",
];

fn cases() -> Vec<Case> {
    let utf16: Vec<u8> = FORMS[1].encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut cases = vec![Case::file("text\na, b\n\"\"\n\"c\nd\"\n", stream), Case::file(utf16, texts)];
    for read in [stream, texts, recordings, features] {
        cases.extend(FORMS.map(|form| Case::file(form, read)));
    }
    cases
}

fn stream(path: &Path) -> Result<()> {
    let rows = Texts::open(path, &Columns::new())?.collect::<Result<Vec<_>, _>>()?;
    assert!(rows.is_sorted_by(|a, b| a.line < b.line));
    Ok(())
}

fn texts(path: &Path) -> Result<()> {
    let labelled = LabelledTexts::read(path, &Columns::new())?;
    assert_eq!(labelled.texts.len(), labelled.labels.len());
    assert!(labelled.labels.iter().all(|label| !label.is_empty()));
    assert_finite(&ScoredTexts::read(path, &Columns::new(), &["joy"])?.scores);
    Ok(())
}

fn recordings(path: &Path) -> Result<()> {
    let (list, labels) = Recordings::read_with_labels(path, &Columns::new())?;
    assert_eq!([list.speakers.len(), labels.len()], [list.paths.len(); 2]);
    let list = LabelledRecordings::read(path, &Columns::new())?;
    assert_eq!(list.labels.len(), list.paths.len());
    Ok(())
}

fn features(path: &Path) -> Result<()> {
    let table = FeatureTable::read(path, &Columns::new())?;
    assert_eq!(table.values().dim(), (table.ids().len(), table.names().len()));
    assert_finite(table.values());
    let table = LabelledFeatures::read(path, &Columns::new())?;
    assert_eq!(table.labels.len(), table.features.ids().len());
    Ok(())
}
