"""Varies the training rows in ways that must not change an answer, or must change it in a known way."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rows import HERE, NAMES, Row, lines

# No passage that a ready model reads at once is much longer.
JOINED_CHARACTERS = 240

# The messages of an epoch that also come with courtesy or routine sentences around them.
WRAPPED_SHARE = 0.25


def read_phrases() -> dict[str, list[str]]:
    sections = (section.split("]\n", 1) for section in (HERE / "phrases.txt").read_text().split("\n[")[1:])
    return {name: re.split(r" \| |\n", pieces.strip()) for name, pieces in sections}


PHRASES = read_phrases()
PLAIN_WORDS = " ".join(PHRASES["plain words"]).split()
GENDERED = [pair.split("/") for pair in PHRASES["genders"]]
OTHER_GENDER = {own: other for pair in GENDERED for own, other in (pair, pair[::-1])}


class Variants:
    def __init__(self, rows: Sequence[Row], wordnet: Path, seed: int) -> None:
        self.rng = random.Random(seed)
        self.rows = [row for row in rows if row.split == "train"]
        self.messages = [row for row in self.rows if row.source == "messages"]
        self.routine = [row for row in self.messages if row.labels == ("neutral",) and row.kind != "negation"]
        adjectives = {line.split(" ")[0] for line in lines(wordnet / "index.adj")}
        self.adjectives = [row for row in self.rows if row.source == "lexicon" and row.text in adjectives]

    def epoch(self) -> Iterator[tuple[Row, str]]:
        """Every row and some made from them. Each comes with its first wording, unless its meaning has moved."""
        for row in self.rows:
            yield self.with_other_people(row), row.text
        for row in self.rng.sample(self.messages, int(WRAPPED_SHARE * len(self.messages))):
            made = self.with_courtesy(row) if self.rng.random() < 0.55 else self.with_routine(row)
            yield self.with_other_people(made), ""
        for row in self.adjectives:
            yield from ((framed, "") for framed in self.in_frames(row))
        for word in self.rng.choices(PLAIN_WORDS, k=len(self.adjectives) // 5):
            yield from ((framed, "") for framed in self.in_frames(Row(word, ("neutral",), "lexicon")))

    def name(self) -> str:
        """Half are spliced from two, so that a name which nobody listed counts for nothing either."""
        first, second = self.rng.sample(NAMES, 2)
        return first if self.rng.random() < 0.5 else first[: (len(first) + 1) // 2] + second[len(second) // 2 :]

    def phrase(self, section: str, word: str = "", before: str = "") -> str:
        thing = self.rng.choice(PHRASES["things"])
        aside = self.rng.choice(["", self.rng.choice(PHRASES["asides"])])
        text = self.rng.choice(PHRASES[section]).format(
            thing=thing, aside=aside, word=word, before=before, name="{name}"
        )
        return re.sub("{name}", lambda _: self.name(), text)

    def with_other_people(self, row: Row) -> Row:
        swaps = self.rng.random() < 0.5

        def other(match: re.Match[str]) -> str:
            word = match[0].lower()
            if word in ("he", "she", "him") and self.rng.random() < 0.25:
                return self.name()
            return OTHER_GENDER.get(word, match[0]) if swaps else match[0]

        return replace(row, text=re.sub(r"\w+", other, row.text))

    def with_courtesy(self, row: Row) -> Row:
        opening, closing, signature = (self.phrase(name) for name in ("openings", "closings", "signatures"))
        forms = [[row.text, closing], [opening, row.text], [row.text, signature], [row.text, closing, signature]]
        return replace(row, text=" ".join(self.rng.choice([*forms, [opening, row.text, closing, signature]])))

    def with_routine(self, row: Row) -> Row:
        texts = [row.text, *(other.text for other in self.rng.sample(self.routine, self.rng.choice((1, 1, 2))))]
        self.rng.shuffle(texts)
        return replace(row, text=" ".join(texts)) if sum(map(len, texts)) < JOINED_CHARACTERS else row

    def in_frames(self, row: Row) -> Iterator[Row]:
        """Denied praise is a complaint or a letdown, and any other denied feeling is none. What is so now counts."""
        yield replace(row, text=self.phrase("affirmed", row.text))
        denied = ("anger", "sadness") if row.labels == ("joy",) else ("neutral",)
        yield replace(row, text=self.phrase("denied", row.text), labels=denied)
        before = self.rng.choice(self.adjectives)
        if (before.labels == ("joy",)) != (row.labels == ("joy",)):
            yield replace(row, text=self.phrase("changed", row.text, before.text))
