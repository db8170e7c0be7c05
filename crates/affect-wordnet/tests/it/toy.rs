//! A WordNet folder small enough to work out by hand.
//!
//! Nouns, with their own counts: entity (0) is above animal (1) and stone (4); animal is above dog (3), cat (0) and
//! goose (0). Verbs: restrain (2) and inhibit (0) are each other's hypernym, and choke (2) is below inhibit.

use std::fs;
use std::path::PathBuf;

use affect_wordnet::{Result, WordNet};
use tempfile::TempDir;

const FILES: [(&str, &str); 13] = [
    (
        "data.noun",
        "  1 WordNet 0.1 Copyright nobody\n\
         00000010 03 n 01 entity 0 000 | all that is\n\
         00000020 05 n 01 animal 0 001 @ 00000010 n 0000 | a living entity\n\
         00000030 05 n 02 Dog 0 hound 0 001 @ 00000020 n 0000 | an animal that chases cats; \"not a stone\"\n\
         00000040 05 n 01 cat 0 001 @ 00000020 n 0000 | an animal\n\
         00000050 05 n 01 goose 0 001 @ 00000020 n 0000 | an animal\n\
         00000060 17 n 01 stone 0 001 @ 00000010 n 0000 | an entity\n",
    ),
    (
        "index.noun",
        "animal n 1 1 @ 1 1 00000020\ncat n 1 1 @ 1 0 00000040\ndog n 1 1 @ 1 1 00000030\nentity n 1 0 1 0 00000010\n\
         goose n 1 1 @ 1 0 00000050\nhound n 1 1 @ 1 0 00000030\nstone n 1 1 @ 1 1 00000060\n",
    ),
    (
        "data.verb",
        "00000010 41 v 01 restrain 0 001 @ 00000020 v 0000 01 + 08 00 | hold\n\
         00000020 41 v 01 inhibit 0 001 @ 00000010 v 0000 01 + 08 00 | hold\n\
         00000030 41 v 01 choke 0 001 @ 00000020 v 0000 01 + 08 00 | hold\n",
    ),
    ("index.verb", "choke v 1 1 @ 1 1 00000030\ninhibit v 1 1 @ 1 0 00000020\nrestrain v 1 1 @ 1 1 00000010\n"),
    (
        "data.adj",
        "00000010 00 a 01 wet(a) 0 001 & 00000020 s 0000 | not dry\n\
         00000020 00 s 01 damp 0 001 & 00000010 a 0000 | a little wet\n",
    ),
    ("index.adj", "damp a 1 1 & 1 1 00000020\nwet a 1 1 & 1 0 00000010\n"),
    ("data.adv", ""),
    ("index.adv", ""),
    ("noun.exc", "geese goose\n"),
    ("verb.exc", ""),
    ("adj.exc", ""),
    ("adv.exc", ""),
    (
        "cntlist.rev",
        "animal%1:05:00:: 1 1\nchoke%2:41:00:: 1 2\ndamp%5:00:00:wet(a):00 1 7\ndog%1:05:00:: 1 3\n\
         restrain%2:41:00:: 1 2\nstone%1:17:00:: 1 4\n",
    ),
];

pub struct Toy(pub TempDir);

impl Toy {
    pub fn new() -> Self {
        let toy = Self(TempDir::new().unwrap());
        for (name, text) in FILES {
            toy.write(name, text);
        }
        toy
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    pub fn edit(self, name: &str, change: impl FnOnce(&str) -> String) -> Self {
        self.write(name, &change(&fs::read_to_string(self.0.path().join(name)).unwrap()));
        self
    }

    pub fn edit_all(self, mut change: impl FnMut(&str) -> String) -> Self {
        FILES.iter().fold(self, |toy, (name, _)| toy.edit(name, &mut change))
    }

    pub fn open(&self) -> Result<WordNet> {
        WordNet::open(self.0.path())
    }
}
