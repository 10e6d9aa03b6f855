"""Seeded rows of about 1 KB as `rows.csv` and `rows.jsonl`, with the planted near-duplicates in `truth.json`.

    python3 benches/dataset.py FOLDER [ROWS]
"""

import csv
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

COMMON = """the of and to a in is that for it as with be on not this are by or from at an can which have you will if
one all their more when each use may other these has also value time between such first into patient data should""".split()
FOREIGN = ["café", "naïve", "Zürich", "µg", "déjà", "Ångström", "β", "señor", "37°C", "don’t"]
THE_FUNCTION = ["the function", "the function", "The function", "the  function", "the\nfunction", "THE FUNCTION"]
VOCABULARY = 60_000
THRESHOLD = 0.8


class Texts(NamedTuple):
    instruction: str
    input: str
    output: str


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def shingles(texts: Texts) -> set[tuple[str, str, str]]:
    found = words(f"{texts.instruction} {texts.output}")
    return set(zip(found, found[1:], found[2:]))


def jaccard(first: Texts, second: Texts) -> float:
    left, right = shingles(first), shingles(second)
    return len(left & right) / len(left | right)


class Prose:
    """Draws words by Zipf's law, each with the punctuation that follows it."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.rare = [self.invent_word() for _ in range(VOCABULARY)]
        vocabulary = COMMON + sorted(self.rare[:500], key=len) + self.rare[500:]
        drawn = chance.choices(vocabulary, [1 / rank for rank in range(2, len(vocabulary) + 2)], k=400_000)
        self.tokens = [sys.intern(self.punctuate(word, after)) for word, after in zip(drawn, reversed(drawn))]

    def invent_word(self) -> str:
        onsets = "t t n s s r h l d c m f p g w b v th st pr ch tr k".split()
        vowels = "e e e a a o o i i u ea ou y".split()
        syllables = self.chance.choice([1, 2, 2, 2, 3, 3])
        stem = "".join(self.chance.choice(onsets) + self.chance.choice(vowels) for _ in range(syllables))
        return stem + self.chance.choice(["", "n", "s", "t", "r", "d", "l", "ng", "nt", "tion"])

    def punctuate(self, word: str, after: str) -> str:
        roll = self.chance.random()
        if roll < 0.05:
            return f"{word},"
        if roll < 0.10:
            return f"{word}. {after.capitalize()}"
        if roll < 0.115:
            return f"{word}.\n{after.capitalize()}"
        if roll < 0.13:
            return str(self.chance.randint(1, 2000))
        if roll < 0.134:
            return f'"{word}"'
        return self.chance.choice(FOREIGN) if roll < 0.136 else word

    def passage(self, fewest: int, most: int, phrase: str = "") -> str:
        tokens = self.chance.choices(self.tokens, k=self.chance.randint(fewest, most))
        if phrase:
            tokens.insert(self.chance.randrange(1, len(tokens)), phrase)
        text = " ".join(tokens)
        return text[0].upper() + text[1:].rstrip(",") + "."

    def texts(self) -> Texts:
        roll = self.chance.random()
        phrase = self.chance.choice(THE_FUNCTION) if roll < 0.03 else "function" if roll < 0.10 else ""
        source = self.passage(10, 40) if self.chance.random() < 0.4 else ""
        return Texts(self.passage(10, 30), source, self.passage(70, 190, phrase))

    def near_copy(self, original: Texts) -> tuple[Texts, float]:
        """Replaces one to six words of the output, and stays at the threshold or above."""
        while True:
            tokens = original.output.split(" ")
            for _ in range(self.chance.randint(1, 6)):
                tokens[self.chance.randrange(len(tokens))] = self.chance.choice(self.rare)
            copy = original._replace(output=" ".join(tokens))
            if (similarity := jaccard(original, copy)) >= THRESHOLD:
                return copy, similarity


def generate(rows: int, pairs: list[tuple[int, int, float]]) -> Iterator[Texts]:
    """Every twentieth row nearly repeats an earlier one, near or far. No row is in two pairs."""
    chance = random.Random(1)
    prose = Prose(chance)
    originals: list[tuple[int, Texts]] = []
    for number in range(1, rows + 1):
        if number % 20 == 0:
            twin, original = originals.pop(chance.randrange(len(originals)))
            texts, similarity = prose.near_copy(original)
            pairs.append((twin, number, round(similarity, 4)))
        else:
            texts = prose.texts()
            if number % 10 == 3:
                originals.append((number, texts))
        yield texts


def write(folder: Path, rows: int) -> None:
    """An id is the row's number, from 1. `truth.json` comes last, so it marks a finished folder."""
    folder.mkdir(parents=True, exist_ok=True)
    pairs: list[tuple[int, int, float]] = []
    table_path, lines_path = folder / "csv.part", folder / "jsonl.part"
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with table_path.open("w", newline="", encoding="utf-8") as table, lines_path.open("w", encoding="utf-8") as lines:
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(["id", *Texts._fields])
        for number, texts in enumerate(generate(rows, pairs), 1):
            writer.writerow([number, *texts])
            lines.write(encode({"id": number, **texts._asdict()}) + "\n")
    table_path.rename(folder / "rows.csv")
    lines_path.rename(folder / "rows.jsonl")
    truth = {"rows": rows, "columns": ["original id", "copy id", "jaccard"], "pairs": pairs}
    (folder / "truth.json").write_text(json.dumps(truth))


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000)
