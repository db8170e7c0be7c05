"""Fits what joins the parts into ready models: their weights, the classes' offsets and the language thresholds."""

import json
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import rows
import tables
import teacher
import torch
from logistic import minimise
from rows import CLASSES, HERE, Row

# Chosen on the development rows: more helps the written messages, and less the neutral comments.
BALANCE = 0.25

# What a row of a source weighs in the multilingual head, beside its weight in the words model. The English messages
# are many, and a frozen encoder cannot tell their finer points.
MULTILINGUAL_WEIGHTS = {"messages": 0.15, "other languages": 2.0}

# The shares of the development lines in other languages that may pass for English, of up to three words and of more.
# `english()` lets more in, as a text that it turns away gets no answer at all.
SHORT_WORDS = 3
PASSING = {"decline_above": (0.2, 0.007), "english_below": (0.02, 0.002)}

PROJECTED_LINES_A_LANGUAGE = {"train": 150, "dev": 40}
DECAY = 3e-3


def shares_of(labelled: Sequence[Row]) -> torch.Tensor:
    return torch.tensor([row.shares for row in labelled])


def by_source(labelled: Sequence[Row]) -> torch.Tensor:
    """Row weights under which each source counts the same."""
    sizes = Counter(row.source for row in labelled)
    return torch.tensor([1 / sizes[row.source] for row in labelled])


def priors(dev: Sequence[Row]) -> torch.Tensor:
    return by_source(dev) @ shares_of(dev) / by_source(dev).sum()


def calibrate(parts: Sequence[torch.Tensor], dev: Sequence[Row]) -> tuple[list[float], torch.Tensor]:
    """What multiplies each part's scores, and what is then added for each class."""
    factors, offsets, scores = torch.ones(len(parts)), torch.zeros(len(CLASSES)), torch.stack(list(parts), -1)
    minimise([factors, offsets], lambda: scores @ factors + offsets, shares_of(dev), by_source(dev))
    return factors.tolist(), offsets


def rounded(values: torch.Tensor) -> list[float]:
    return [float(f"{value:.4g}") for value in values.flatten().tolist()]


def head(words: float, encoder: torch.Tensor, offsets: torch.Tensor) -> dict[str, object]:
    return {"words": round(words, 4), "encoder": rounded(encoder), "offsets": rounded(offsets)}


def thresholds(work: Path) -> dict[str, dict[str, float]]:
    records = [json.loads(line) for line in rows.lines(work / "language-dev.jsonl")]
    is_other = torch.tensor([record["label"] == "other" for record in records])
    is_short = torch.tensor([len(record["text"].split()) <= SHORT_WORDS for record in records])
    scores = torch.tensor(json.loads((work / "language-scores.json").read_text()))[:, 1]

    found = {}
    for name, (short, long) in PASSING.items():
        quantiles = [scores[is_other & is_short].quantile(short), scores[is_other & ~is_short].quantile(long)]
        found[name] = dict(zip(("short", "long"), rounded(torch.stack(quantiles))))
    return found


def english(dev: Sequence[Row], work: Path) -> dict[str, object]:
    words = torch.tensor(json.loads((work / "english-scores.json").read_text()))
    matrix, encoded = torch.load(work / "head.pt")
    (of_words, of_encoder), offsets = calibrate([words, encoded], dev)
    (alone,), offsets_alone = calibrate([words], dev)
    return {
        "english": head(of_words, of_encoder * matrix, offsets),
        "words_only": head(alone, torch.empty(0), offsets_alone),
        "priors": rounded(priors(dev)),
        "balance": BALANCE,
        **thresholds(work),
    }


def multilingual(labelled: Sequence[Row], work: Path) -> dict[str, object]:
    """A logistic regression on the frozen encoder, in which each source has offsets of its own."""
    train, dev = ([row for row in labelled if row.split == split] for split in ("train", "dev"))
    features = teacher.features([row.text for row in train], work)
    centre, spread = features.mean(0), features.std(0).mean()
    features = (features - centre) / spread
    names = sorted({row.source for row in train})
    sources = torch.tensor([names.index(row.source) for row in train])
    shares = shares_of(train)
    weights = torch.tensor([tables.weight(row) * MULTILINGUAL_WEIGHTS.get(row.source, 1) for row in train])
    weights *= shares @ shares.mean(0).rsqrt()
    matrix, offsets = torch.zeros(features.shape[1], len(CLASSES)), torch.zeros(len(names), len(CLASSES))
    minimise([matrix, offsets], lambda: features @ matrix + offsets[sources], shares, weights, DECAY)
    matrix /= spread
    factor, offsets = calibrate_abroad(teacher.features([row.text for row in dev], work) @ matrix, dev)
    return head(0, factor * matrix, offsets)


def calibrate_abroad(scores: torch.Tensor, dev: Sequence[Row]) -> tuple[torch.Tensor, torch.Tensor]:
    """What multiplies the scores, and the classes' offsets.

    They make the emotions equally common in the projections, the only rows in other languages that people labelled. The
    head is unsure, so otherwise the commonest would take most of its answers. Those have no neutral rows, so neutral's
    offset comes from the rest.
    """
    is_projected = torch.tensor([row.source == "projections" for row in dev])
    is_felt = torch.arange(len(CLASSES)) != rows.NEUTRAL
    felt, shares = scores[is_projected][:, is_felt], shares_of(dev)[is_projected][:, is_felt]
    factor, offsets, neutral = torch.ones(1), torch.zeros(len(CLASSES)), torch.zeros(1)
    minimise(
        [factor, offsets], lambda: factor * felt + offsets[is_felt], shares / shares.mean(0), torch.ones(len(felt))
    )
    others = by_source(dev) * ~is_projected
    minimise([neutral], lambda: factor * scores + offsets + neutral * ~is_felt, shares_of(dev), others)
    return factor, offsets + neutral * ~is_felt


def main(data: Path, projections: Path, work: Path) -> None:
    labelled = rows.english(data)
    fitted = english([row for row in labelled if row.split == "dev"], work)
    (HERE.parent / "data/english.json").write_text(json.dumps(fitted) + "\n")
    labelled += [row for row in rows.other_languages() if row.split != "test"]
    rng = random.Random(0)
    for subtitles in rows.projections(projections).values():
        for split, count in PROJECTED_LINES_A_LANGUAGE.items():
            own = [row for row in subtitles if row.split == split]
            labelled += rng.sample(own, min(len(own), count))
    (HERE.parent / "data/multilingual.json").write_text(json.dumps(multilingual(labelled, work)) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
