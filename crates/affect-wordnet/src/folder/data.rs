//! The `data.*` files, which hold a synset a line. Princeton's manual page wndb(5WN) describes them.

use std::borrow::Cow;

use super::text_file::{Record, TextFile};
use crate::morphology::normalize;
use crate::synset::CATEGORIES;
use crate::{Pos, Relation, Result};

pub(super) struct Entry<'a> {
    pub(super) line: usize,
    pub(super) offset: u32,
    pub(super) pos: Pos,
    pub(super) category: u8,
    pub(super) satellite: bool,
    /// Never empty. A word comes twice where the file has it in two cases, as "A" and "a".
    pub(super) members: Vec<Member<'a>>,
    pub(super) pointers: Vec<Pointer>,
    /// The gloss without its examples.
    pub(super) definition: &'a str,
}

pub(super) struct Member<'a> {
    pub(super) word: Cow<'a, str>,
    /// Tells the word's senses within one category apart.
    pub(super) lex_id: u16,
}

pub(super) struct Pointer {
    pub(super) relation: Relation,
    pub(super) pos: Pos,
    pub(super) offset: u32,
    /// The members that it joins, counting from 1, or zeros if it joins whole synsets.
    pub(super) members: [u8; 2],
}

/// The synsets of `file`, whose offsets rise.
pub(super) fn parse(file: &TextFile, pos: Pos) -> Result<Vec<Entry<'_>>> {
    let entries: Vec<Entry<'_>> = file.records().map(|record| entry(record, pos)).collect::<Result<_>>()?;
    match entries.windows(2).find(|pair| pair[0].offset >= pair[1].offset) {
        Some(pair) => Err(file.error_at(pair[1].line, "the offset is not above the one before it")),
        None => Ok(entries),
    }
}

fn entry(mut record: Record<'_>, pos: Pos) -> Result<Entry<'_>> {
    let offset = record.decimal("an offset")?;
    let category = record.parse("a lexicographer file number", |field| {
        field.parse().ok().filter(|&number: &u8| usize::from(number) < CATEGORIES.len())
    })?;
    let satellite = record
        .parse("this file's part of speech", |field| (Pos::from_field(field) == Some(pos)).then_some(field == "s"))?;
    let member_count = record.parse("a word count", |field| u8::from_str_radix(field, 16).ok().filter(|&n| n > 0))?;
    let members = (0..member_count).map(|_| member(&mut record)).collect::<Result<_>>()?;
    let pointer_count: u16 = record.decimal("a pointer count")?;
    let pointers = (0..pointer_count).map(|_| pointer(&mut record)).collect::<Result<_>>()?;
    let definition = record.gloss.split("; \"").next().unwrap_or_default();
    let definition = definition.split(": \"").next().unwrap_or_default();
    Ok(Entry { line: record.line, offset, pos, category, satellite, members, pointers, definition })
}

fn member<'a>(record: &mut Record<'a>) -> Result<Member<'a>> {
    let word = normalize(without_marker(record.text("a word")?));
    Ok(Member { word, lex_id: record.hexadecimal("a lexical id")? })
}

fn pointer(record: &mut Record<'_>) -> Result<Pointer> {
    Ok(Pointer {
        relation: record.parse("a pointer symbol", Relation::from_symbol)?,
        offset: record.decimal("a pointer's offset")?,
        pos: record.pos()?,
        members: record.hexadecimal("a pointer's word numbers")?.to_be_bytes(),
    })
}

/// An adjective without the mark of where it may stand.
pub(super) fn without_marker(word: &str) -> &str {
    ["(a)", "(p)", "(ip)"].iter().find_map(|marker| word.strip_suffix(marker)).unwrap_or(word)
}
