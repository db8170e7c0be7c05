"""The text paper's clusters of all SemEval headlines, by the reading in docs/text-paper.md, on NLTK's WordNet."""

import re
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

from nltk.corpus.reader.wordnet import information_content
from peers import texts
from peers.bench import Bench

from oracles import wordnet
from oracles.files import write_lines

ALPHA = 0.55
BETA = 0.60

# A lemma and its part of speech.
Word = tuple[str, str]


def headline_words(bench: Bench, reader: Any) -> set[Word]:
    """The lemma that SemCor tags most, of each token that WordNet knows and that is no stop word."""
    tags: Counter[Word] = Counter()
    for (lemma, pos, _), count in wordnet.sense_counts(reader).items():
        tags[lemma, pos] += count
    tokens = set(re.findall("[a-z0-9]+", " ".join(texts.semeval(bench).texts).lower()))
    tokens -= set(texts.lines(bench.data("data/stopwords-english.txt")))
    readings = ([(lemma, pos) for pos in "nvar" for lemma in reader._morphy(token, pos)] for token in tokens)
    return {max(words, key=tags.__getitem__) for words in readings if words}


def emotion_clusters(bench: Bench, words: set[Word]) -> list[set[Word]]:
    clusters: dict[tuple[str, str], set[Word]] = defaultdict(set)
    for emotion in texts.SEMEVAL_EMOTIONS:
        for line in texts.lines(bench.data(f"data/wordnet-affect/{emotion}.txt")):
            pos = line[0]
            clusters[emotion, pos] |= words & {(lemma, pos) for lemma in line.lower().split()[1:]}
    return list(clusters.values())


def neighbourhoods(reader: Any, counts: wordnet.Counts, words: set[Word]) -> list[set[Word]]:
    """Each word with those whose first sense is its own, or is near it by equations 1 and 2."""
    sense = {word: reader.lemmas(*word)[0].synset() for word in words}
    # For each word that has a count, the information content of each of its ancestors.
    above = {
        word: {ancestor.offset(): information_content(ancestor, counts) for ancestor in wordnet.ancestors(synset)}
        for word, synset in sense.items()
        if word[1] in counts and counts[word[1]][synset.offset()] > 0
    }

    def are_near(a: Word, b: Word) -> bool:
        if a not in above or b not in above:
            return bool(sense[a] == sense[b])
        shared = max((above[a][offset] for offset in above[a].keys() & above[b].keys()), default=0)
        return bool(above[a][sense[a].offset()] + above[b][sense[b].offset()] - 2 * shared < 1 / ALPHA)

    clusters = {word: {word} for word in words}
    for a, b in combinations(words, 2):
        if a[1] == b[1] and are_near(a, b):
            clusters[a].add(b)
            clusters[b].add(a)
    return [cluster for cluster in clusters.values() if len(cluster) > 1]


def merged(clusters: list[set[Word]]) -> list[set[Word]]:
    """Equation 3. Of pairs that overlap equally, the alphabetically first merges."""

    def overlap(pair: tuple[set[Word], set[Word]]) -> float:
        return len(pair[0] & pair[1]) / min(map(len, pair))

    while True:
        clusters = sorted(clusters, key=sorted)
        a, b = max((pair for pair in combinations(clusters, 2) if not set.isdisjoint(*pair)), key=overlap)
        if overlap((a, b)) <= BETA:
            return clusters
        clusters = [cluster for cluster in clusters if cluster is not a and cluster is not b] + [a | b]


def write(bench: Bench, reader: Any, counts: wordnet.Counts, out: Path) -> None:
    """A line for each cluster of two or more words."""
    words = headline_words(bench, reader)
    emotions = emotion_clusters(bench, words)
    clusters = emotions + merged(neighbourhoods(reader, counts, words.difference(*emotions)))
    lines = (" ".join(sorted(lemma for lemma, _ in cluster)) for cluster in clusters if len(cluster) > 1)
    write_lines(out / "clusters.txt", sorted(lines))
