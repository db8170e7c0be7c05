//! English negation: its contractions, and how far it reaches.

/// The most words that one negation covers.
const REACH: u8 = 3;

/// The verb in a contraction, from what is left of it without its "n't": "ca" of "can't" is "can".
pub(super) fn contracted_verb(stem: &str) -> Option<&'static str> {
    const VERBS: [&str; 15] = [
        "do", "does", "did", "is", "are", "was", "were", "has", "have", "had", "could", "would", "should", "must",
        "need",
    ];
    match stem {
        "ca" => Some("can"),
        "wo" => Some("will"),
        "sha" => Some("shall"),
        "ai" => Some("is"),
        _ => VERBS.into_iter().find(|&verb| verb == stem),
    }
}

/// Follows the words of a clause, and says which of them a negation covers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scope {
    words_left: u8,
}

impl Scope {
    /// Moves past `word`, and returns whether it is negated.
    pub fn step(&mut self, word: &str) -> bool {
        let covered = self.words_left > 0;
        let (negated, words_left) = match word {
            "not" | "no" | "never" | "nothing" | "nobody" | "none" | "neither" | "nor" | "without" | "hardly" => {
                (false, REACH)
            }
            "but" | "and" | "because" => (false, 0),
            // These use the negation up: "can't stop smiling" is a smile.
            "stop" | "help" | "wait" | "believe" | "only" | "been" => (covered, 0),
            _ => (covered, self.words_left.saturating_sub(1)),
        };
        self.words_left = words_left;
        negated
    }
}
