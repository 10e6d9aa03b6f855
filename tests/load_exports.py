"""Loads exports with Hugging Face `datasets`, and prints each split's rows as JSON.

Usage: load_exports.py PATH...    A path is a file, or a folder with a dataset card.
"""

import json
import sys
from pathlib import Path

from datasets import DatasetDict, load_dataset


def load(path: Path) -> DatasetDict:
    if path.is_dir():
        return load_dataset(str(path))
    return load_dataset("csv" if path.suffix == ".csv" else "json", data_files=str(path))


def main(paths: list[str]) -> None:
    for path in paths:
        print(json.dumps({str(name): list(split) for name, split in load(Path(path)).items()}))


if __name__ == "__main__":
    main(sys.argv[1:])
