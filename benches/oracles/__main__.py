"""Writes the oracles, from the corpora under $AFFECT_DATA/data. docs/corpora.md says what each file holds."""

import argparse
import tempfile
from pathlib import Path

from peers.areas.signal import recordings
from peers.bench import Bench

from oracles import fold, speech, voice, word_clusters, wordnet

CRATES = Path(__file__).parents[2] / "crates"

# Two recordings of each speaker, among which are all seven emotions.
TRACKED = """03a01Wa 03a04Lc 08a01Ab 08a02Ab 09a01Fa 09a01Nb 10a01Wa 10a05Tb 11a01Ld 11a02Ec
    12a01Fb 12a02Ac 13a01Nb 13a02Ta 14a01Wa 14a02La 15a01Ea 15a02Ac 16a01Fc 16a01Nc"""
EXCERPT_SPEAKERS = ("03", "08", "09", "10", "11")


def write_all(bench: Bench, out: Path) -> None:
    reader = wordnet.load(bench)
    counts = wordnet.published_counts(bench)
    wordnet.write_synset_pairs(reader, counts, 3_000, out / "wordnet")
    wordnet.write_word_pairs(reader, counts, 3_000, out / "wordnet")
    wordnet.write_lemmas(reader, 2_000, out / "wordnet")
    word_clusters.write(bench, reader, counts, out / "text")

    emodb = recordings(bench)
    speech.write_tracks([path for path in emodb if path.stem in TRACKED.split()], out / "speech")
    fold.write(speech.write_features(emodb, out / "speech/features_emodb.csv"), out / "speech/fold03")


def write_excerpts(bench: Bench) -> None:
    def beside_tests(crate: str) -> Path:
        return CRATES / f"affect-{crate}/tests/oracle"

    reader = wordnet.load(bench)
    out = beside_tests("wordnet")
    wordnet.write_synset_pairs(reader, wordnet.own_counts(reader, smoothing=0), 400, out)
    wordnet.write_word_pairs(reader, wordnet.own_counts(reader, smoothing=1), 400, out)
    wordnet.write_lemmas(reader, 800, out)

    out = beside_tests("signal")
    clips = voice.write(out / "wav")
    speech.write_tracks(clips, out)
    speech.write_features(clips, out / "features.csv")

    emodb = [path for path in recordings(bench) if path.name.startswith(EXCERPT_SPEAKERS)]
    features = speech.write_features(emodb, bench.scratch / "features.csv")
    fold.write_excerpts(features, beside_tests("ahc-glr"), beside_tests("profiles"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m oracles", description=__doc__)
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("folder", nargs="?", type=Path, help="where to write the whole: $AFFECT_DATA/oracle")
    target.add_argument("--excerpts", action="store_true", help="rewrite the small ones under crates/*/tests/oracle")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(programs=Path(), scratch=Path(scratch))
        if arguments.excerpts:
            write_excerpts(bench)
        else:
            write_all(bench, arguments.folder)


if __name__ == "__main__":
    main()
