//! WordNet as columns of integers. A folder is read into these columns, and a pack is the same columns end to end.

mod column;
mod words;

use std::ops::Range;

pub(crate) use column::{Bytes, Column, Lists};
pub(crate) use words::Words;

use crate::Pos;

/// Synsets are numbered by part of speech and then in file order; words as [`Words`] numbers them.
#[derive(Clone, Default)]
pub(crate) struct Store {
    /// The licence that heads the data files, which must go with every copy.
    pub(crate) notice: Bytes,
    /// Where the synsets of each part of speech start.
    pub(crate) pos_starts: Column,

    /// Every lemma and irregular form.
    pub(crate) words: Words,
    /// Each word's synsets, by part of speech and then by sense number.
    pub(crate) senses: Lists,
    /// How often each of those senses was tagged.
    pub(crate) sense_counts: Column,
    /// Each word's irregular bases, as `4 * word + pos`.
    pub(crate) bases: Lists,

    /// Each synset's position in its data file.
    pub(crate) offsets: Column,
    /// Each synset's lexicographer file.
    pub(crate) categories: Column,
    /// Whether each synset is a satellite adjective.
    pub(crate) satellites: Column,
    /// Each synset's words.
    pub(crate) members: Lists,
    /// The content words of each synset's definition.
    pub(crate) definitions: Lists,

    /// The synsets that each synset points to.
    pub(crate) links: Lists,
    /// Each link's position in [`Relation::ALL`](crate::Relation::ALL).
    pub(crate) link_relations: Column,
    /// Which member each link leaves from, counting from 1, or 0 if it joins whole synsets.
    pub(crate) link_sources: Column,
    /// Which member each link leads to, likewise.
    pub(crate) link_targets: Column,
}

impl Store {
    #[inline]
    pub(crate) fn synsets_of(&self, pos: Pos) -> Range<u32> {
        self.pos_starts.range(pos as u32)
    }

    pub(crate) fn pos_of(&self, synset: u32) -> Pos {
        Pos::ALL[(1..4).filter(|&pos| self.pos_starts.get(pos) <= synset).count()]
    }

    /// Each section after its length, which is a little-endian `u32`.
    pub(crate) fn into_pack(mut self) -> Vec<u8> {
        let mut pack = Vec::new();
        for section in self.sections() {
            pack.extend((section.len() as u32).to_le_bytes());
            pack.extend_from_slice(section);
        }
        pack
    }

    /// Borrows the sections of a pack that [`into_pack`](Self::into_pack) made.
    #[cfg(feature = "bundled")]
    pub(crate) fn from_pack(mut pack: &'static [u8]) -> Self {
        let mut store = Self::default();
        for section in store.sections() {
            let (length, rest) = pack.split_first_chunk().expect("the pack has every section");
            let (bytes, rest) = rest.split_at(u32::from_le_bytes(*length) as usize);
            (*section, pack) = (bytes.into(), rest);
        }
        store
    }

    fn sections(&mut self) -> impl Iterator<Item = &mut Bytes> {
        let lists = [&mut self.senses, &mut self.bases, &mut self.members, &mut self.definitions, &mut self.links];
        let columns = [
            &mut self.pos_starts,
            &mut self.words.starts,
            &mut self.words.buckets,
            &mut self.sense_counts,
            &mut self.offsets,
            &mut self.categories,
            &mut self.satellites,
            &mut self.link_relations,
            &mut self.link_sources,
            &mut self.link_targets,
        ];
        let columns = lists.into_iter().flat_map(|lists| [&mut lists.starts, &mut lists.values]).chain(columns);
        [&mut self.notice, &mut self.words.text].into_iter().chain(columns.map(|column| &mut column.0))
    }
}
