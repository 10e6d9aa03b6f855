"""The peers that are Python libraries. Runs in their venv, and prints `[seconds, answer]` as JSON.

    peers.py duckdb|polars FILE REGEX [OUT.jsonl]
    peers.py rensa|visidata FILE

Each function imports its library and returns the work to be timed.
"""

import json
import sys
import time
from collections.abc import Callable

Work = Callable[[], object]


def with_duckdb(path: str, regex: str, target: str = "") -> Work:
    import duckdb

    database = duckdb.connect(config={"preserve_insertion_order": False})
    database.execute("set enable_progress_bar = false")
    columns = "columns = {id: 'bigint', instruction: 'text', input: 'text', output: 'text'}"
    source = f"read_json($path, {columns}, format = 'newline_delimited')"
    if path.endswith(".csv"):
        # The parallel reader can take a line inside a quoted cell for a row, and then fails.
        dialect = """auto_detect = false, header = true, quote = '"', escape = '"', parallel = $parallel"""
        source = f"read_csv($path, {columns}, {dialect})"
    matches = f"from {source} where regexp_matches(output, $regex)"
    statement = f"copy ({matches}) to $to (format json)" if target else f"select count(*) {matches}"

    def work(**options: bool) -> object:
        values = {"path": path, "regex": regex} | ({"to": target} if target else {}) | options
        return database.execute(statement, values).fetchall()[0][0]

    if not path.endswith(".csv"):
        return work
    try:
        work(parallel=True)
    except duckdb.InvalidInputException:
        return lambda: work(parallel=False)
    return lambda: work(parallel=True)


def with_polars(path: str, regex: str, target: str = "") -> Work:
    import polars

    scan = polars.scan_csv if path.endswith(".csv") else polars.scan_ndjson
    matches = scan(path).filter(polars.col("output").str.contains(regex))
    if target:
        return lambda: matches.sink_ndjson(target)
    return lambda: matches.select(polars.len()).collect(engine="streaming").item()


def with_rensa(path: str) -> Work:
    """polars and NumPy make the word 3-grams, a batch at a time, so that no Python loop runs over rows."""
    import numpy
    import polars
    from rensa import RMinHash, RMinHashLSH

    def work() -> list[int]:
        text = polars.concat_str("instruction", "output", separator=" ").str.to_lowercase()
        words = text.str.replace_all(r"[^\w ]+", " ").str.split(" ").list.filter(polars.element() != "")
        hashed = polars.scan_csv(path).select("id", words=words.list.eval(polars.element().hash()))
        index, flagged, done = RMinHashLSH(0.8, 128, 16), [], 0
        for batch in hashed.collect_batches(chunk_size=20_000):
            lengths = batch["words"].list.len().to_numpy()
            flat, ends = batch["words"].explode().to_numpy(), numpy.cumsum(lengths, dtype=numpy.int64)
            grams = flat[:-2] * numpy.uint64(0x9E3779B97F4A7C15) + flat[1:-1] * numpy.uint64(0xD6E8FEB86659FD93) + flat[2:]
            grams = numpy.delete(grams, numpy.concatenate([ends[:-1] - 2, ends[:-1] - 1]))
            offsets = numpy.concatenate([[0], ends - 2 * numpy.arange(1, len(ends) + 1)]).astype(numpy.uint64)
            sketches = RMinHash.digest_matrix_from_flat_token_hashes(grams, offsets, 128, 1)
            flagged += batch["id"].filter(index.insert_matrix_and_query_duplicate_flags(sketches, done)).to_list()
            done += len(batch)
        return flagged

    return work


def with_visidata(path: str) -> Work:
    import visidata

    def work() -> int:
        sheet = visidata.vd.openSource(path)
        sheet.ensureLoaded()
        visidata.vd.sync()
        return len(sheet.rows)

    return work


def main() -> None:
    peers: dict[str, Callable[..., Work]] = {
        "duckdb": with_duckdb,
        "polars": with_polars,
        "rensa": with_rensa,
        "visidata": with_visidata,
    }
    work = peers[sys.argv[1]](*sys.argv[2:])
    start = time.perf_counter()
    answer = work()
    print(json.dumps([time.perf_counter() - start, answer]))


if __name__ == "__main__":
    main()
