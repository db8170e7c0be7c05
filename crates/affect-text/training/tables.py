"""Writes the tables that the words model, the language test and the small encoder are trained on."""

import json
import random
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import rows
from rows import Row
from variants import PHRASES, Variants

Record = Mapping[str, object]

EPOCHS = 4

# The share of each source that an epoch of the encoder takes. More passes only learn the corpora's noise.
SAMPLED = {"comments": 0.8, "subtitles": 0.7, "lexicon": 1.0, "messages": 1.0}

# What a row of each source weighs in a linear model. Subtitles often need their scene to be understood.
WEIGHTS = {
    "comments": 1.0,
    "subtitles": 0.6,
    "projections": 0.6,
    "lexicon": 1.5,
    "messages": 1.2,
    "other languages": 3.0,
}

# XED's neutral lines are over a third of it, and many carry a mild emotion.
NEUTRAL_SUBTITLE_SHARE = 0.4

LINES_A_LANGUAGE = 3_000


def write(path: Path, records: Iterable[Record]) -> None:
    path.write_text("".join(json.dumps({"label": "", "weight": 1, **record}) + "\n" for record in records))


def trust(row: Row) -> float:
    return NEUTRAL_SUBTITLE_SHARE if row.source == "subtitles" and row.labels == ("neutral",) else 1


def weight(row: Row) -> float:
    return WEIGHTS[row.source] * trust(row)


def for_words(variants: Variants) -> Iterator[Record]:
    for row, _ in variants.epoch():
        for label, share in zip(rows.CLASSES, row.shares):
            if share:
                yield {"label": label, "weight": weight(row) * share, "text": row.text}


def for_encoder(variants: Variants, dev: list[Row]) -> Iterator[Record]:
    for epoch in range(EPOCHS):
        for row, first in variants.epoch():
            if variants.rng.random() < SAMPLED[row.source] * trust(row):
                yield {"epoch": epoch, "text": row.text, "first": first, "shares": row.shares, "source": row.source}
    yield from ({"epoch": None, "text": row.text} for row in dev)


def is_latin(text: str) -> bool:
    return len(re.findall("[a-z]", text)) > len(text) / 3


def for_language(english: list[Row], data: Path, projections: Path, split: str) -> Iterator[Record]:
    """Only letters count, or else the test would learn the habits of the corpora."""
    rng = random.Random(0)
    texts = [("english", row.text) for row in english if row.split == split]
    for subtitles in rows.projections(projections).values():
        own = [row.text for row in subtitles if row.split == split and is_latin(row.text)]
        texts += [("other", text) for text in own[:LINES_A_LANGUAGE]]
    texts += [("other", row.text) for row in rows.other_languages() if row.split == split and is_latin(row.text)]
    if split == "dev":
        yield from ({"label": label, "text": text} for label, text in texts)
        return
    # Definitions bring the long words of news and trade, which subtitles lack.
    glosses = [line.split("| ")[1] for line in rows.lines(data / "wordnet-3.0/data.noun") if "| " in line]
    texts += [("english", " ".join(gloss.split(";")[0].split()[:8])) for gloss in rng.sample(glosses, 8_000)]
    texts += [("english", " ".join(rng.sample(PHRASES["chat"], count))) for count in (1, 2) * 1_000]
    # A word or a name by itself is no sign of another language.
    seen = sorted({line.split("%")[0] for line in rows.lines(data / "wordnet-3.0/cntlist.rev")})
    texts += [("english", word) for word in (*seen, *rows.NAMES) if word.isalpha()]
    for label, text in texts:
        words = re.findall(r"[^\W\d_]+(?:['’][^\W\d_]+)?", text)
        yield {"label": label, "text": " ".join(words)}
        if len(words) > 4 and rng.random() < 0.4:
            start = rng.randrange(len(words) - 2)
            yield {"label": label, "text": " ".join(words[start : start + rng.randint(2, 3)])}


def main(data: Path, projections: Path, work: Path) -> None:
    english = rows.english(data)
    dev = [row for row in english if row.split == "dev"]
    wordnet = data / "wordnet-3.0"
    work.mkdir(exist_ok=True)
    write(work / "english-train.jsonl", for_words(Variants(english, wordnet, seed=0)))
    write(work / "english-dev.jsonl", ({"text": row.text} for row in dev))
    write(work / "encoder.jsonl", for_encoder(Variants(english, wordnet, seed=1), dev))
    for split in ("train", "dev"):
        write(work / f"language-{split}.jsonl", for_language(english, data, projections, split))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
