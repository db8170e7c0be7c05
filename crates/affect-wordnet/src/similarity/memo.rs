//! Remembers prepared words, since looking a word up costs several times as much as comparing it.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;

use super::Prepared;
use crate::Pos;

/// At a few hundred bytes a word, a full memo takes about 20 MB.
const SLOTS: usize = 1 << 16;
const PROBES: usize = 4;
const MAX_WORD_BYTES: usize = 64;

/// A word as it was given, and its part of speech if that was given too.
pub(super) type Spelling<'a> = (&'a str, Option<Pos>);

/// A hash table whose slots are filled once and never change, so threads read it without locking.
#[derive(Default)]
pub(super) struct Memo {
    slots: OnceLock<Box<[OnceLock<Entry>]>>,
}

struct Entry {
    word: Box<str>,
    pos: Option<Pos>,
    prepared: Prepared,
}

impl Memo {
    /// What `prepare` gives for `spelling`. A word that finds no room is prepared each time.
    pub(super) fn get(&self, spelling: Spelling<'_>, prepare: impl Fn() -> Prepared) -> Cow<'_, Prepared> {
        let (word, pos) = spelling;
        if word.len() <= MAX_WORD_BYTES {
            let slots = self.slots.get_or_init(|| (0..SLOTS + PROBES).map(|_| OnceLock::new()).collect());
            let home = FixedState::default().hash_one(spelling) as usize % SLOTS;
            for slot in &slots[home..home + PROBES] {
                let entry = slot.get_or_init(|| Entry { word: word.into(), pos, prepared: prepare() });
                if (&*entry.word, entry.pos) == spelling {
                    return Cow::Borrowed(&entry.prepared);
                }
            }
        }
        Cow::Owned(prepare())
    }
}

impl fmt::Debug for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memo").finish_non_exhaustive()
    }
}
