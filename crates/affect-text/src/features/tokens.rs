//! Splits a text into words, emoji and punctuation. Saved models rely on every rule here.

use std::ops::Range;

use super::negation::{Scope, contracted_verb};
use super::spelling::{self, continues_word, is_apostrophe, is_attached, is_blank, is_picture, is_unspaced};

/// Those that begin with punctuation, in lower case. Any other is a word, as "xd" is.
const EMOTICONS: [&str; 30] = [
    ">:-(", ">:(", ":-)", ":-(", ":-d", ":-p", ":-o", ":-/", ":'(", ":')", ";-)", "</3", "^_^", "-_-", ";_;", ":)",
    ":(", ":d", ":p", ":o", ":/", ":|", ":*", ":]", ";)", "=)", "=(", "=d", "<3", "^^",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// One character of a script without spaces.
    Character,
    /// An emoji or an emoticon.
    Picture,
    /// Punctuation, or the stand-in for a link or a user's name.
    Mark,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// Its bytes in the text. The two halves of "can't" share theirs.
    pub range: Range<usize>,
    pub negated: bool,
    pub(super) stretched: bool,
    pub(super) shouted: bool,
    spelling: Range<usize>,
}

/// The tokens of one text, in buffers that the next text reuses.
#[derive(Debug, Default)]
pub(super) struct Tokens {
    pub list: Vec<Token>,
    spellings: String,
    scope: Option<Scope>,
}

impl Tokens {
    /// Replaces the tokens with those of `text`. Only `english` text has negated ones.
    pub fn split(&mut self, text: &str, english: bool) {
        self.list.clear();
        self.spellings.clear();
        self.scope = english.then(Scope::default);
        let mut at = 0;
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            at += match first {
                ' ' => 1,
                'h' | 'w' if is_link(rest) => self.push("http", Kind::Mark, at, span(rest, |c| c.is_ascii_graphic())),
                _ if first.is_ascii_alphanumeric() => self.word(at, rest),
                // Exported tables often spell a line break as these two characters.
                '\\' if rest.starts_with("\\n") => 2,
                '@' if rest[1..].starts_with(continues_word) => {
                    self.push("@", Kind::Mark, at, 1 + span(&rest[1..], |c| c == '_' || continues_word(c)))
                }
                '#' if rest[1..].starts_with(continues_word) => self.hashtag(at, rest),
                _ if is_blank(first) || is_attached(first) => first.len_utf8(),
                _ if is_unspaced(first) => {
                    let length = first.len_utf8() + span(&rest[first.len_utf8()..], is_attached);
                    self.push_word(&rest[..length], Kind::Character, at)
                }
                _ if continues_word(first) => self.word(at, rest),
                _ => self.symbol(at, rest, first),
            };
        }
    }

    /// How `token` is spelt once case, stretching and typography are evened out.
    #[inline]
    pub fn spelling(&self, token: &Token) -> &str {
        &self.spellings[token.spelling.clone()]
    }

    /// Like the methods below, this takes what starts at byte `at`, and returns how many bytes it used.
    fn word(&mut self, at: usize, rest: &str) -> usize {
        let ascii = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (word, after) = rest.split_at(ascii + span(&rest[ascii..], continues_word));
        let tail = after.strip_prefix(is_apostrophe).filter(|tail| tail.starts_with(continues_word));
        let apostrophe = tail.map_or(0, |tail| after.len() - tail.len());
        self.push_word(word, Kind::Word, at);

        let has_t = tail.is_some_and(|tail| tail[..span(tail, continues_word)].eq_ignore_ascii_case("t"));
        let spelt = self.list.last().map_or("", |token| self.spelling(token));
        let stem = if spelt == "cannot" { Some("ca") } else { spelt.strip_suffix(if has_t { "n" } else { "nt" }) };
        // Some corpora write "do n't".
        let verb = stem.and_then(|stem| if has_t && stem.is_empty() { Some("") } else { contracted_verb(stem) });
        let Some(verb) = verb else { return word.len() + apostrophe };
        let length = word.len() + if has_t { apostrophe + 1 } else { 0 };
        self.list.pop();
        if !verb.is_empty() {
            self.push(verb, Kind::Word, at, length);
        }
        self.push("not", Kind::Word, at, length)
    }

    /// A new word starts at each capital that follows a small letter, as in "#SoHappy".
    fn hashtag(&mut self, at: usize, rest: &str) -> usize {
        let mut start = self.push("#", Kind::Mark, at, 1);
        let end = 1 + span(&rest[1..], continues_word);
        let mut after_small = false;
        for (index, c) in rest[..end].char_indices() {
            if after_small && c.is_uppercase() {
                start += self.word(at + start, &rest[start..index]);
            }
            after_small = c.is_lowercase();
        }
        start + self.word(at + start, &rest[start..])
    }

    fn symbol(&mut self, at: usize, rest: &str, first: char) -> usize {
        if let Some((emoticon, length)) = emoticon(rest) {
            return self.push(emoticon, Kind::Picture, at, length);
        }
        let length = span(rest, |c| c == first);
        let repeated = length > first.len_utf8();
        let mark = if first == '.' && repeated { '…' } else { spelling::plain_mark(first) };
        self.push(mark.encode_utf8(&mut [0; 4]), if is_picture(mark) { Kind::Picture } else { Kind::Mark }, at, length);
        if let Some(token) = self.list.last_mut() {
            token.stretched = repeated && mark != '…';
        }
        length
    }

    fn push_word(&mut self, word: &str, kind: Kind, at: usize) -> usize {
        let start = self.spellings.len();
        let stretched = spelling::push_word(&mut self.spellings, word);
        let shouted = word.chars().all(char::is_uppercase) && word.chars().count() > 2;
        self.finish(Token { stretched, shouted, ..Token::new(kind, at..at + word.len(), start) })
    }

    fn push(&mut self, spelling: &str, kind: Kind, at: usize, length: usize) -> usize {
        let token = Token::new(kind, at..at + length, self.spellings.len());
        self.spellings.push_str(spelling);
        self.finish(token)
    }

    fn finish(&mut self, mut token: Token) -> usize {
        token.spelling.end = self.spellings.len();
        match (&mut self.scope, token.kind) {
            (Some(scope), Kind::Word) => token.negated = scope.step(&self.spellings[token.spelling.clone()]),
            (Some(scope), _) => *scope = Scope::default(),
            (None, _) => {}
        }
        let length = token.range.len();
        self.list.push(token);
        length
    }
}

impl Token {
    fn new(kind: Kind, range: Range<usize>, spelt_at: usize) -> Self {
        Self { kind, range, negated: false, stretched: false, shouted: false, spelling: spelt_at..spelt_at }
    }
}

/// The length in bytes of the run of such characters that `text` starts with.
fn span(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn is_link(text: &str) -> bool {
    ["http://", "https://", "www."].iter().any(|start| text.starts_with(start))
}

/// The emoticon that `text` starts with, and its length with any repeats of its mouth.
fn emoticon(text: &str) -> Option<(&'static str, usize)> {
    let text = text.starts_with([':', ';', '=', '<', '>', '^', '-']).then_some(text)?;
    let starts = |emoticon: &&str| text.get(..emoticon.len()).is_some_and(|start| start.eq_ignore_ascii_case(emoticon));
    let emoticon = EMOTICONS.into_iter().find(starts)?;
    let (face, after) = text.split_at(emoticon.len());
    let length = face.len() + span(after, |c| face.ends_with(c));
    (!text[length..].starts_with(continues_word)).then_some((emoticon, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The spellings, each with `~` if it is negated.
    fn spelt(text: &str) -> String {
        let mut tokens = Tokens::default();
        tokens.split(text, true);
        let spell = |token: &Token| format!("{}{}", if token.negated { "~" } else { "" }, tokens.spelling(token));
        tokens.list.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_spelling_of_a_contraction_gives_the_same_tokens() {
        for text in ["can't go", "Can’t go", "cant go", "cannot go", "CAN`T go"] {
            assert_eq!(spelt(text), "can not ~go", "{text}");
        }
        assert_eq!(spelt("I'm sure they do n't want it"), "i m sure they do not ~want ~it");
    }

    #[test]
    fn negation_ends_after_three_words_or_with_the_clause() {
        assert_eq!(spelt("not at all happy today"), "not ~at ~all ~happy today");
        assert_eq!(spelt("No, happy"), "no , happy");
        assert_eq!(spelt("nothing but love"), "nothing but love");
        assert_eq!(spelt("can't stop smiling"), "can not ~stop smiling");
    }

    #[test]
    fn social_media_spellings_are_evened_out() {
        assert_eq!(spelt("@ann_b #SoHappy sooooo https://a.example/b?c"), "@ # so happy sooo http");
        assert_eq!(spelt("ok :-D :))) <3 at 3:pm"), "ok :-d :) <3 at 3 : pm");
        assert_eq!(spelt("“Well...” 👍🏽❤️😭😭!!!\\nYes"), "\" well … \" 👍 ❤ 😭 ! yes");
    }

    #[test]
    fn other_scripts_are_normalised_and_split() {
        assert_eq!(spelt("Cafe\u{301} ＣＡＦÉ！ Привет नमस्ते"), "café café ! привет नमस्ते");
        assert_eq!(spelt("很开心ok ดีใจ"), "很 开 心 ok ดี ใ จ");
    }

    proptest::proptest! {
        #[test]
        fn tokens_are_slices_of_the_text_in_order(text in "(\\PC|[a-zA-Z#@:)'’ \u{301}\u{200d}]|n't){0,40}") {
            let mut tokens = Tokens::default();
            tokens.split(&text, true);
            assert!(tokens.list.iter().all(|token| text.get(token.range.clone()).is_some_and(|slice| !slice.is_empty())));
            assert!(tokens.list.is_sorted_by(|a, b| a.range == b.range || a.range.end <= b.range.start));
        }
    }
}
