//! Numbers the synsets of the four data files and resolves the pointers among them.

use foldhash::HashMap;

use super::counts::SenseKey;
use super::data::{self, Entry, Pointer};
use super::text_file::TextFile;
use crate::store::{Column, Lists, Store};
use crate::{Pos, Relation, Result};

pub(super) struct Synsets<'a> {
    files: &'a [TextFile],
    pub(super) entries: Vec<Entry<'a>>,
    ids: HashMap<(Pos, u32), u32>,
}

impl<'a> Synsets<'a> {
    /// Parses `files`, which has one for each part of speech.
    pub(super) fn parse(files: &'a [TextFile]) -> Result<Self> {
        let mut entries = Vec::new();
        for (file, pos) in files.iter().zip(Pos::ALL) {
            entries.append(&mut data::parse(file, pos)?);
        }
        let ids = entries.iter().map(|entry| (entry.pos, entry.offset)).zip(0..).collect();
        Ok(Self { files, entries, ids })
    }

    pub(super) fn find(&self, pos: Pos, offset: u32) -> Option<u32> {
        self.ids.get(&(pos, offset)).copied()
    }

    /// How often `word` was tagged with `synset`.
    pub(super) fn count(&self, word: &str, synset: u32, counts: &HashMap<SenseKey<'_>, u32>) -> u32 {
        let entry = &self.entries[synset as usize];
        let head = entry.pointers.iter().find(|pointer| entry.satellite && pointer.relation == Relation::SimilarTo);
        let head =
            head.and_then(|head| self.find(head.pos, head.offset)).map(|id| &self.entries[id as usize].members[0]);
        let spellings = entry.members.iter().filter(|member| member.word == word);
        spellings.filter_map(|member| counts.get(&SenseKey::new(member, entry, head)).copied()).max().unwrap_or(0)
    }

    /// Fills the columns of synsets and links, in a `store` that has its words.
    pub(super) fn store_in(&self, store: &mut Store) -> Result<()> {
        let entries = || self.entries.iter();
        store.pos_starts = Column::starts(Pos::ALL.map(|pos| entries().filter(|entry| entry.pos == pos).count()));
        store.offsets = entries().map(|entry| entry.offset).collect();
        store.categories = entries().map(|entry| entry.category.into()).collect();
        store.satellites = entries().map(|entry| entry.satellite.into()).collect();
        let id = |word: &str| store.words.find(word.as_bytes()).expect("every member is a word");
        let members: Vec<Vec<u32>> = entries().map(|entry| distinct_words(entry).map(id).collect()).collect();
        store.members = Lists::new(&members);

        let links: Vec<Vec<Link>> = entries().map(|entry| self.links(entry)).collect::<Result<_>>()?;
        let column = |field: fn(&Link) -> u32| links.iter().flatten().map(field).collect::<Column>();
        store.links = Lists { starts: Column::starts(links.iter().map(Vec::len)), values: column(|link| link.synset) };
        store.link_relations = column(|link| link.relation as u32);
        store.link_sources = column(|link| link.source);
        store.link_targets = column(|link| link.target);
        Ok(())
    }

    /// The distinct links of `entry`, sorted, which puts its hypernyms first.
    fn links(&self, entry: &Entry<'_>) -> Result<Vec<Link>> {
        let resolve = |pointer: &Pointer| {
            self.link(entry, pointer).map_err(|fault| {
                let cause = format!("the pointer to the {} {:08} {fault}", pointer.pos, pointer.offset);
                self.files[entry.pos as usize].error_at(entry.line, cause)
            })
        };
        let mut links: Vec<Link> = entry.pointers.iter().map(resolve).collect::<Result<_>>()?;
        links.sort_unstable();
        links.dedup();
        Ok(links)
    }

    fn link(&self, entry: &Entry<'_>, pointer: &Pointer) -> Result<Link, &'static str> {
        let synset = self.find(pointer.pos, pointer.offset).ok_or("leads to no synset; is a file cut short?")?;
        if pointer.relation <= Relation::InstanceHypernym && pointer.pos != entry.pos {
            return Err("gives a hypernym of another part of speech");
        }
        let (source, target) = match pointer.members {
            [0, 0] => (0, 0),
            [source, target] => member_number(entry, source)
                .zip(member_number(&self.entries[synset as usize], target))
                .ok_or("names a word that is not there")?,
        };
        Ok(Link { relation: pointer.relation, synset, source, target })
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    relation: Relation,
    synset: u32,
    source: u32,
    target: u32,
}

fn distinct_words<'a>(entry: &'a Entry<'_>) -> impl Iterator<Item = &'a str> {
    let members = entry.members.iter().enumerate();
    members.filter(|&(at, new)| entry.members[..at].iter().all(|old| old.word != new.word)).map(|(_, new)| &*new.word)
}

/// The number among the distinct words of the member that the file gives `number`, both counting from 1.
fn member_number(entry: &Entry<'_>, number: u8) -> Option<u32> {
    let member = entry.members.get(usize::from(number).checked_sub(1)?)?;
    distinct_words(entry).position(|word| word == member.word).map(|position| position as u32 + 1)
}
