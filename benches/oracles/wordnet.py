"""NLTK's lemmas and six measures of similarity, for chosen and for seeded random words and synsets."""

import random
import shutil
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, product
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader import WordNetCorpusReader, WordNetICCorpusReader
from peers.bench import Bench

from oracles.files import write_lines

# For each part of speech, each offset's count with those of its descendants. Offset 0 has the total.
Counts = dict[str, dict[int, float]]
Pair = tuple[Any, Any, str]

MEASURES = ("path", "wup", "lch", "res", "jcn", "lin")
# The root, a synset with itself, a parent in either place, and the verbs of Princeton's cycle.
EDGE_PAIRS = """entity.n.01 entity.n.01, entity.n.01 dog.n.01, dog.n.01 dog.n.01, dog.n.01 cat.n.01,
    dog.n.01 canine.n.02, canine.n.02 dog.n.01, restrain.v.01 inhibit.v.04, inhibit.v.04 restrain.v.01"""
EDGE_FORMS = """axes/n boxesful/n attorneys_general/n Dogs/n s/n ss/n as/n us/n was/n was/v boss/n dogsss/n better/a
    best/r offer/a aurar/n involucra/n saw/v ing/v men/n ces/n xviiier/a 19est/a"""


def load(bench: Bench) -> Any:
    """NLTK reads only below its own data folders, and looks there for `corpora/wordnet`."""
    folder = bench.scratch / "corpora/wordnet"
    shutil.copytree(bench.data("data/wordnet-3.0"), folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    nltk.data.path.insert(0, str(bench.scratch))
    with warnings.catch_warnings(action="ignore"):  # It warns that it has no other languages.
        return WordNetCorpusReader(str(folder), None)


def published_counts(bench: Bench) -> Counts:
    """Those of ic-semcor.dat. Call `load` first."""
    name = "ic-semcor.dat"
    shutil.copyfile(bench.data("data/wordnet-ic") / name, bench.scratch / name)
    return dict(WordNetICCorpusReader(str(bench.scratch), name).ic(name))


def sense_counts(reader: Any) -> dict[tuple[str, str, int], int]:
    """How often SemCor has each lemma, part of speech and offset."""
    counts = {}
    for line in reader.open("index.sense").read().splitlines():
        key, offset, _, count = line.split()
        lemma, place = key.split("%")
        counts[lemma, "nvara"[int(place[0]) - 1], int(offset)] = int(count)
    return counts


def ancestors(synset: Any) -> set[Any]:
    """With the synset itself."""
    return set(synset.common_hypernyms(synset))


def own_counts(reader: Any, smoothing: float) -> Counts:
    """Those that come with WordNet. Each synset's, plus `smoothing`, is added once to each of its ancestors."""
    own: dict[tuple[str, int], float] = defaultdict(lambda: smoothing)
    for (_, pos, offset), count in sense_counts(reader).items():
        own[pos, offset] += count
    totals: Counts = {pos: defaultdict(float) for pos in "nv"}
    for pos, total in totals.items():
        for synset in reader.all_synsets(pos):
            for ancestor in ancestors(synset):
                total[ancestor.offset()] += own[pos, synset.offset()]
        roots = (synset for synset in reader.all_synsets(pos) if len(ancestors(synset)) == 1)
        total[0] = sum(total[root.offset()] for root in roots)
    return totals


def measures(first: Sequence[Any], second: Sequence[Any], counts: Counts) -> Iterator[str]:
    """The highest of each measure over the two lists of synsets, or NA where NLTK divides by zero."""
    for name in MEASURES:
        arguments = (counts,) if name in ("res", "jcn", "lin") else ()
        try:
            yield repr(max(getattr(a, f"{name}_similarity")(b, *arguments) for a, b in product(first, second)) + 0.0)
        except ZeroDivisionError:
            yield "NA"


def synset_pairs(reader: Any, counts: Counts, rng: random.Random) -> Iterator[Pair]:
    """Without end. A pair's kind says where its first synset was drawn, and whether the second is a relative."""
    for pair in EDGE_PAIRS.split(","):
        first, second = map(reader.synset, pair.split())
        yield first, second, "edge"

    def parents(synset: Any) -> list[Any]:
        return sorted(synset.hypernyms() + synset.instance_hypernyms())

    def children(synset: Any) -> list[Any]:
        return sorted(synset.hyponyms() + synset.instance_hyponyms())

    def relative(synset: Any) -> Any:
        for step in [parents] * rng.randint(1, 3) + [children] * rng.randint(0, 3):
            synset = rng.choice(step(synset) or [synset])
        return synset

    kinds: dict[str, Callable[[Any], object]] = {
        "any": lambda synset: True,
        "counted": lambda synset: counts[synset.pos()][synset.offset()] > 1,
        "instance": lambda synset: synset.instance_hypernyms(),
        "two-parents": lambda synset: len(parents(synset)) > 1,
    }
    pools = {(kind, pos): list(filter(test, reader.all_synsets(pos))) for kind, test in kinds.items() for pos in "nv"}
    del pools["instance", "v"]
    while True:
        for (kind, _), pool in pools.items():
            first = rng.choice(pool)
            yield first, relative(first), f"{kind}-near"
            yield rng.choice(pool), rng.choice(pool), f"{kind}-random"


def write_table(path: Path, header: Sequence[str], rows: Iterator[Sequence[str]], size: int) -> None:
    write_lines(path, map("\t".join, chain([header], islice(rows, size))))


def write_synset_pairs(reader: Any, counts: Counts, size: int, out: Path) -> None:
    pairs = synset_pairs(reader, counts, random.Random(0))
    rows = ((f"{a.offset():08}", f"{b.offset():08}", a.pos(), *measures([a], [b], counts)) for a, b, _ in pairs)
    write_table(out / "synset_pairs.tsv", ("offset1", "offset2", "pos", *MEASURES), rows, size)


def write_word_pairs(reader: Any, counts: Counts, size: int, out: Path) -> None:
    rng = random.Random(1)

    def word(synset: Any) -> str:
        """Now and then with an s, which both sides must take off again."""
        return str(rng.choice(synset.lemma_names()).lower() + rng.choices(["", "s"], [9, 1])[0])

    def rows() -> Iterator[Sequence[str]]:
        for a, b, kind in synset_pairs(reader, counts, rng):
            words = word(a), word(b)
            first, second = (reader.synsets(word, a.pos()) for word in words)
            if first and second:
                yield *words, a.pos(), kind, *measures(first, second, counts)

    write_table(out / "word_pairs.tsv", ("word1", "word2", "pos", "kind", *MEASURES), rows(), size)


def forms(reader: Any, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """Without end: a form, its part of speech, and how it was made."""
    for entry in EDGE_FORMS.split():
        form, pos = entry.split("/")
        yield form, pos, "edge"
    lemmas = {pos: sorted(reader.all_lemma_names(pos)) for pos in "nva"}
    irregular = {pos: sorted(reader._exception_map[pos]) for pos in "nva"}
    while True:
        for pos in "nva":
            yield rng.choice(lemmas[pos]), pos, "base"
            yield rng.choice(irregular[pos]), pos, "exception"
            suffix, ending = rng.choice(reader.MORPHOLOGICAL_SUBSTITUTIONS[pos])
            fitting = [lemma for lemma in rng.sample(lemmas[pos], 1_000) if lemma.endswith(ending)]
            if fitting:
                form = fitting[0].removesuffix(ending) + suffix
                yield form, pos, "rule"
                yield form + suffix, pos, "double-suffix"


def write_lemmas(reader: Any, size: int, out: Path) -> None:
    """NLTK's first lemma of each form, and all of them."""
    rows = (
        (form, pos, kind, reader.morphy(form, pos) or "-", " ".join(reader._morphy(form, pos)) or "-")
        for form, pos, kind in forms(reader, random.Random(2))
    )
    write_table(out / "morphy.tsv", ("form", "pos", "kind", "morphy", "all"), rows, size)
