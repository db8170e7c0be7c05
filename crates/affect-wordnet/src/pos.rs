use std::fmt;

/// A part of speech. WordNet's satellite adjectives are adjectives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pos {
    /// The letter `n`.
    Noun,
    /// The letter `v`.
    Verb,
    /// The letters `a` and `s`.
    Adjective,
    /// The letter `r`.
    Adverb,
}

impl Pos {
    /// All four, in WordNet's order.
    pub const ALL: [Self; 4] = [Self::Noun, Self::Verb, Self::Adjective, Self::Adverb];

    /// The part of speech that WordNet writes as `letter`.
    pub fn from_letter(letter: char) -> Option<Self> {
        let letter = if letter == 's' { 'a' } else { letter };
        Self::ALL.into_iter().find(|pos| pos.letter() == letter)
    }

    /// WordNet's letter: `n`, `v`, `a` or `r`.
    pub fn letter(self) -> char {
        ['n', 'v', 'a', 'r'][self as usize]
    }

    /// Whether hypernyms arrange its synsets in a hierarchy, as they do nouns and verbs.
    pub fn has_hierarchy(self) -> bool {
        matches!(self, Self::Noun | Self::Verb)
    }

    /// The part of speech whose letter is all of `field`.
    pub(crate) fn from_field(field: &str) -> Option<Self> {
        Self::from_letter(field.parse().ok()?)
    }

    /// How the names of WordNet's files spell it.
    pub(crate) fn file_name(self) -> &'static str {
        ["noun", "verb", "adj", "adv"][self as usize]
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["noun", "verb", "adjective", "adverb"][*self as usize])
    }
}
