//! Splits a text into words, emoji and punctuation. Saved models rely on every rule here, but keep their own lists.

use std::ops::Range;

use foldhash::HashMap;

use super::lists::WordLists;
use super::spelling::{self, continues_word, is_apostrophe, is_attached, is_blank, is_picture, is_unspaced};
use super::{Key, hashtag};

/// When the words of this many hashtags are held, they are forgotten, which bounds a thread's memory.
const MAX_HASHTAGS: usize = 1 << 16;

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
    /// The key of its spelling.
    pub(super) key: Key,
    pub negated: bool,
    pub(super) stretched: bool,
    pub(super) shouted: bool,
    spelling: Range<usize>,
}

/// The tokens of one text, in buffers that the next text reuses.
#[derive(Debug)]
pub(super) struct Tokens<'a> {
    pub list: Vec<Token>,
    lists: &'a WordLists,
    english: bool,
    spellings: String,
    /// How many more words the last negation covers.
    negation_left: u8,
    /// The lengths of the words in each hashtag so far.
    hashtags: HashMap<Key, Vec<usize>>,
}

impl<'a> Tokens<'a> {
    /// Only `english` text has negated tokens, and hashtags that are split where no capital shows a new word.
    pub fn new(lists: &'a WordLists, english: bool) -> Self {
        let hashtags = HashMap::default();
        Self { list: Vec::new(), lists, english, spellings: String::new(), negation_left: 0, hashtags }
    }

    /// Replaces the tokens with those of `text`.
    pub fn split(&mut self, text: &str) {
        self.list.clear();
        self.spellings.clear();
        self.negation_left = 0;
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
        let negation = &self.lists.negation;
        let verb =
            stem.and_then(|stem| if has_t && stem.is_empty() { Some("") } else { negation.contracted_verb(stem) });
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
                start += self.joined_words(at + start, &rest[start..index], index - start);
            }
            after_small = c.is_lowercase();
        }
        start + self.joined_words(at + start, &rest[start..], end - start)
    }

    /// The words that run together in the first `length` bytes of `rest`.
    fn joined_words(&mut self, at: usize, rest: &str, length: usize) -> usize {
        let mut used = 0;
        if self.english {
            if self.hashtags.len() == MAX_HASHTAGS {
                self.hashtags.clear();
            }
            let tag = &rest[..length];
            let lengths = self.hashtags.entry(Key::word(tag)).or_insert_with(|| hashtag::word_lengths(tag, self.lists));
            let lengths = lengths.clone();
            for &length in &lengths[..lengths.len() - 1] {
                used += self.word(at + used, &rest[used..used + length]);
            }
        }
        used + self.word(at + used, &rest[used..])
    }

    fn symbol(&mut self, at: usize, rest: &str, first: char) -> usize {
        if let Some((emoticon, length)) = emoticon(rest, self.lists) {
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

    #[inline(always)]
    fn finish(&mut self, mut token: Token) -> usize {
        token.spelling.end = self.spellings.len();
        token.key = Key::word(self.spelling(&token));
        if self.english && token.kind == Kind::Word {
            token.negated = self.lists.negation.step(token.key, &mut self.negation_left);
        } else {
            self.negation_left = 0;
        }
        let length = token.range.len();
        self.list.push(token);
        length
    }
}

impl Token {
    fn new(kind: Kind, range: Range<usize>, spelt_at: usize) -> Self {
        let key = Key::word("");
        Self { kind, range, key, negated: false, stretched: false, shouted: false, spelling: spelt_at..spelt_at }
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
fn emoticon<'a>(text: &str, lists: &'a WordLists) -> Option<(&'a str, usize)> {
    let text = text.starts_with([':', ';', '=', '<', '>', '^', '-']).then_some(text)?;
    let starts = |emoticon: &&str| text.get(..emoticon.len()).is_some_and(|start| start.eq_ignore_ascii_case(emoticon));
    let emoticon = lists.emoticons.iter().map(String::as_str).find(starts)?;
    let (face, after) = text.split_at(emoticon.len());
    let length = face.len() + span(after, |c| face.ends_with(c));
    (!text[length..].starts_with(continues_word)).then_some((emoticon, length))
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;
    use crate::features::groups::WordGroups;

    static LISTS: LazyLock<WordLists> = LazyLock::new(|| WordLists::new(WordGroups::lexicon()));

    /// The spellings, each with `~` if it is negated.
    fn spelt(text: &str) -> String {
        let mut tokens = Tokens::new(&LISTS, true);
        tokens.split(text);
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
    fn a_hashtag_reads_as_its_words_apart() {
        for words in [
            "so happy",
            "best day ever",
            "not amused",
            "cant wait",
            "im so scared",
            "worst service ever 2024",
            "feeling blessed",
            "feeling sad",
            "this is ridiculous",
            "MISS YOU",
            "go away",
            "i hate mondays",
        ] {
            assert_eq!(spelt(&format!("#{}", words.replace(' ', ""))), spelt(&format!("# {words}")));
        }
    }

    #[test]
    fn a_hashtag_that_is_a_word_or_a_name_stays_whole() {
        for word in ["nightmare", "heartbroken", "therapist", "brexit", "mufc", "2024", "été"] {
            assert_eq!(spelt(&format!("#{word}")), format!("# {word}"));
        }
    }

    #[test]
    fn other_scripts_are_normalised_and_split() {
        assert_eq!(spelt("Cafe\u{301} ＣＡＦÉ！ Привет नमस्ते"), "café café ! привет नमस्ते");
        assert_eq!(spelt("很开心ok ดีใจ"), "很 开 心 ok ดี ใ จ");
    }

    proptest::proptest! {
        #[test]
        fn tokens_are_slices_of_the_text_in_order(text in "(\\PC|[a-zA-Z#@:)'’ \u{301}\u{200d}]|n't){0,40}") {
            let mut tokens = Tokens::new(&LISTS, true);
            tokens.split(&text);
            assert!(tokens.list.iter().all(|token| text.get(token.range.clone()).is_some_and(|slice| !slice.is_empty())));
            assert!(tokens.list.is_sorted_by(|a, b| a.range == b.range || a.range.end <= b.range.start));
        }
    }
}
