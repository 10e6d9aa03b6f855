"""Print token labels for a folder in NBME's layout, by Python's `tokenizers`.

Usage: reference_tokens.py FOLDER TOKENIZER.json
"""

import ast
import csv
import json
import sys
from pathlib import Path

from tokenizers import Tokenizer


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def fragments(location: str) -> list[tuple[int, int]]:
    pairs = (part.split() for span in ast.literal_eval(location) for part in span.split(";"))
    return [(int(start), int(end)) for start, end in pairs]


def main(folder: Path, tokenizer_path: str) -> None:
    tokenizer = Tokenizer.from_file(tokenizer_path)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    notes = {int(row["pn_num"]): row["pn_history"] for row in read_rows(folder / "patient_notes.csv")}
    features = {int(row["feature_num"]): row["feature_text"] for row in read_rows(folder / "features.csv")}
    for row in read_rows(folder / "train.csv"):
        encoding = tokenizer.encode(notes[int(row["pn_num"])], features[int(row["feature_num"])])
        gold = fragments(row["location"])
        labels = [
            int(any(first < end and start < last for start, end in gold)) if sequence == 0 else -1
            for sequence, (first, last) in zip(encoding.sequence_ids, encoding.offsets)
        ]
        expected = {
            "id": row["id"],
            "input_ids": encoding.ids,
            "token_type_ids": encoding.type_ids,
            "attention_mask": encoding.attention_mask,
            "offsets": encoding.offsets,
            "labels": labels,
        }
        print(json.dumps(expected))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
