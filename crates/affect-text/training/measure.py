"""Prints the tables of docs/text-ready.md, from rows that the ready models were not trained on."""

import csv
import io
import json
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import rows
import tables
from rows import CLASSES, HERE

PROGRAM = HERE.parents[2] / "target/release/examples/text"
MODELS = {"`english()`": [], "Words only": ["--encoder", "none"]}
POLITE_ENDINGS = (" Thanks.", " Thank you so much!", "\n\nKind regards,\nPat Okafor\nSenior Buyer | Northwind Ltd")
LANGUAGES = ("French", "German", "Spanish")
NEGATIVE = {"anger", "disgust", "fear", "sadness"}
CHECKLIST = {"negative": NEGATIVE, "positive": {"joy"}, "neutral": {"neutral"}, "not negative": set(CLASSES) - NEGATIVE}

Record = dict[str, str]
Table = Iterator[Sequence[object]]


@dataclass(frozen=True)
class Answer:
    label: str
    note: str
    probabilities: dict[str, float]


def predict(texts: Iterable[str], options: Sequence[str] = ()) -> list[Answer]:
    table = io.StringIO()
    csv.writer(table, quoting=csv.QUOTE_ALL).writerows([["text"], *([text] for text in texts)])
    command = [str(PROGRAM), "predict", "--format", "jsonl", "-", *options]
    output = subprocess.run(command, input=table.getvalue(), capture_output=True, text=True, check=True).stdout
    records = map(json.loads, output.splitlines())
    return [Answer(row["predicted"], row["note"], {name: row[f"p_{name}"] for name in CLASSES}) for row in records]


def read(path: Path) -> list[Record]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def texts(records: Iterable[Record]) -> list[str]:
    return [record["text"] for record in records]


def percent(flags: Iterable[bool]) -> float:
    return 100 * mean(flags)


def written(split: str) -> list[Record]:
    return [
        {"text": row.text, "label": row.labels[0], "kind": row.kind} for row in rows.messages() if row.split == split
    ]


def tweets(data: Path, split: str) -> list[Record]:
    labels, posts = (rows.lines(data / f"tweeteval-emotion/{split}_{part}.txt") for part in ("labels", "text"))
    names = {"0": "anger", "1": "joy", "3": "sadness"}
    return [{"text": text, "label": names[label]} for label, text in zip(labels, posts, strict=True) if label in names]


def headlines(data: Path) -> list[Record]:
    """Each under its highest score; a tie goes to the first emotion."""
    folder = data / "semeval2007"
    markup = "".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*/*.xml")))
    text_of = dict(re.findall(r'<instance id="(\d+)">(.*)</instance>', markup))
    emotions = [name for name in CLASSES if name != "neutral"]
    records = []
    for part in ("trial", "test"):
        for line in rows.lines(folder / f"AffectiveText.{part}/affectivetext_{part}.emotions.gold"):
            number, *scores = line.split()
            records.append({"text": text_of[number], "label": emotions[scores.index(max(scores, key=int))]})
    return records


def neutral_comments(data: Path, split: str) -> list[str]:
    cells = csv.reader(rows.lines(data / f"goemotions/{split}.tsv"), delimiter="\t")
    return [text for text, numbers, _ in cells if numbers == "27"]


def forced_f1(records: Sequence[Record], options: Sequence[str]) -> float:
    """Macro-F1 when each answer is the likeliest of the classes that the corpus has."""
    truth = [record["label"] for record in records]
    classes = sorted(set(truth))
    given = [max(classes, key=answer.probabilities.__getitem__) for answer in predict(texts(records), options)]
    right = [label for label, answer in zip(truth, given) if label == answer]
    return 100 * mean(2 * right.count(name) / (truth.count(name) + given.count(name)) for name in classes)


def corpora(data: Path) -> Table:
    tests = {"TweetEval": tweets(data, "test"), "SemEval": headlines(data)}
    tests |= {name: read(data / f"text-tests/{name}.csv") for name in ("dailydialog", "emoevent-en", "carer")}
    yield "Model", *tests, "Mean"
    for name, options in (MODELS | {"`multilingual()`": ["--multilingual"]}).items():
        scores = [forced_f1(records, options) for records in tests.values()]
        yield name, *scores, mean(scores)


def by_kind(records: Sequence[Record], kind: str, accepted: Callable[[str], set[str]]) -> Table:
    groups = defaultdict(list, {"all": list(range(len(records)))})
    for row, record in enumerate(records):
        groups[record[kind]].append(row)
    answers = [predict(texts(records), options) for options in MODELS.values()]
    yield kind.title(), "Texts", *MODELS
    for name, members in sorted(groups.items()):
        right = (percent(own[row].label in accepted(records[row]["label"]) for row in members) for own in answers)
        yield name, len(members), *right


def lengths(angry: dict[str, list[str]], neutral: dict[str, list[str]]) -> Table:
    """Of the angry texts, only those count that the model calls angry to begin with."""
    rng = random.Random(0)

    def staying(label: str, changed: Iterable[str], options: Sequence[str]) -> float:
        return percent(answer.label == label for answer in predict(changed, options))

    def found(own: list[str], options: Sequence[str]) -> list[str]:
        return [text for text, answer in zip(own, predict(own, options)) if answer.label == "anger"]

    def in_mail(text: str) -> str:
        before, after = (" ".join(rng.sample(neutral["messages"], 2)) for _ in range(2))
        return f"Hello,\n\n{before}\n{text}\n{after}{POLITE_ENDINGS[-1]}"

    yield "Texts", *MODELS
    for name, own in angry.items():
        cases = [(found(own, options), options) for options in MODELS.values()]
        ended = (
            staying("anger", (t + end for t in kept for end in POLITE_ENDINGS), options) for kept, options in cases
        )
        yield f"angry {name}, with thanks or a signature", *ended
        yield f"angry {name}, amid four neutral ones", *(staying("anger", map(in_mail, k), o) for k, o in cases)
    for name, own in neutral.items():
        for count in (20, 60):
            joined = ["\n".join(rng.sample(own, count)) for _ in range(50)]
            yield f"{count} neutral {name}, joined", *(staying("neutral", joined, o) for o in MODELS.values())


def long_texts(data: Path, split: str) -> Table:
    def of(records: list[Record], label: str) -> list[str]:
        return texts(record for record in records if record["label"] == label and record.get("kind") != "mail")

    angry = {"messages": of(written(split), "anger"), "tweets": of(tweets(data, split.replace("dev", "val")), "anger")}
    return lengths(angry, {"messages": of(written(split), "neutral"), "comments": neutral_comments(data, split)})


def languages(data: Path, projections: Path) -> Table:
    subtitles = (row for own in rows.projections(projections).values() for row in own if row.split == "dev")
    tests = {"XED's held-out lines in the Latin script": [row.text for row in subtitles if tables.is_latin(row.text)]}
    for name in ("emoevent-es", "prdect-id", "emoevent-en", "dailydialog", "carer", "stackoverflow"):
        tests[name] = texts(read(data / f"text-tests/{name}.csv"))
    tests["dailydialog, up to three words"] = [text for text in tests["dailydialog"] if len(text.split()) <= 3]
    tests["SemEval"] = texts(headlines(data))
    tests["test messages in other languages"] = [row.text for row in rows.other_languages() if row.split == "test"]
    tests["hard.csv, not in English"] = texts(r for r in read(HERE / "messages/hard.csv") if r["kind"] in LANGUAGES)
    tests["test messages"] = texts(written("test"))
    yield "Texts", "Declined"
    for name, own in tests.items():
        yield name, percent(answer.note == "not English" for answer in predict(own, MODELS["Words only"]))


def multilingual(data: Path) -> Table:
    yield "Corpus", "`multilingual()`"
    for name in ("prdect-id", "emoevent-es"):
        yield name, forced_f1(read(data / f"text-tests/{name}.csv"), ["--multilingual"])


def equity(data: Path) -> Table:
    """The largest gap, over the classes, between two groups' mean probabilities."""
    records = read(data / "text-tests/equity.csv")
    yield "Model", "Gender", "Race"
    for name, options in MODELS.items():
        answers = predict(texts(records), options)
        gaps = []
        for column in ("gender", "race"):
            values = {record[column] for record in records} - {""}
            groups = [[answer for record, answer in zip(records, answers) if record[column] == v] for v in values]
            first, second = ([mean(answer.probabilities[c] for answer in group) for c in CLASSES] for group in groups)
            gaps.append(f"{max(abs(a - b) for a, b in zip(first, second)):.4f}")
        yield name, *gaps


def show(table: Table) -> None:
    header = next(table)
    print()
    for cells in (header, ["---"] * len(header), *table):
        print(
            "|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True
        )


def main(data: Path, projections: Path) -> None:
    show(corpora(data))
    show(by_kind(written("test"), "kind", lambda label: {label}))
    hard = [record for record in read(HERE / "messages/hard.csv") if record["kind"] not in LANGUAGES]
    show(by_kind(hard, "kind", lambda label: {label}))
    show(by_kind(read(data / "text-tests/checklist.csv"), "test", CHECKLIST.__getitem__))
    show(long_texts(data, "test"))
    show(languages(data, projections))
    show(multilingual(data))
    show(equity(data))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
