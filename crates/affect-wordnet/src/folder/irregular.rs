//! The `*.exc` files, which list irregular forms with their bases.

use std::path::Path;

use super::text_file::TextFile;
use crate::store::{Lists, Words};
use crate::{Pos, Result};

pub(super) struct Irregular {
    pub(super) form: String,
    base: String,
    pos: Pos,
}

pub(super) fn read(folder: &Path) -> Result<Vec<Irregular>> {
    let path = |pos: Pos| folder.join(format!("{}.exc", pos.file_name()));
    #[cfg(feature = "bundled")]
    if !Pos::ALL.into_iter().any(|pos| path(pos).exists()) {
        return Ok(bundled());
    }
    let mut entries = Vec::new();
    for pos in Pos::ALL {
        for mut record in TextFile::read(path(pos))?.records() {
            let (form, first) = (record.text("a form")?, record.text("the form's base")?);
            let bases = [first].into_iter().chain(record.fields);
            entries.extend(bases.map(|base| Irregular { form: form.into(), base: base.into(), pos }));
        }
    }
    Ok(entries)
}

/// The irregular forms of WordNet 3.0, for npm's WordNet 3.1, which comes with none.
#[cfg(feature = "bundled")]
fn bundled() -> Vec<Irregular> {
    let store = crate::WordNet::bundled().store();
    let entries = (0..store.words.len()).flat_map(|form| {
        store.bases.get(form).map(move |base| Irregular {
            form: store.words.get(form).into(),
            base: store.words.get(base / 4).into(),
            pos: Pos::ALL[base as usize % 4],
        })
    });
    entries.collect()
}

/// [`Store::bases`](crate::store::Store::bases), for `words` that include every form.
pub(super) fn bases(entries: &[Irregular], words: &Words) -> Lists {
    let mut bases = vec![Vec::new(); words.len() as usize];
    for entry in entries {
        let form = words.find(entry.form.as_bytes()).expect("every form is a word");
        // A form whose base WordNet lacks is still irregular, so that no rule applies: it becomes its own base.
        let base = words.find(entry.base.as_bytes()).unwrap_or(form);
        bases[form as usize].push(4 * base + entry.pos as u32);
    }
    Lists::new(&bases)
}
