"""The plain Python loop that a user would write: `count.py WORKLOAD ROWS_OR_CSV SPLITS_FILE`.

Its random numbers are Rowkey Lab's, so that its rows and counts are too.
"""

import csv
import json
import sys
import time
import uuid
from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime, timedelta
from hashlib import md5
from pathlib import Path

MASK = (1 << 64) - 1
START = datetime(2017, 8, 1)
START_MILLIS = 1_501_545_600_000
ROUNDS = 2


def mix(bits: int) -> int:
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK
    return bits ^ bits >> 31


def draw(seed: int, index: int) -> int:
    return mix(seed + (index + 1) * 0x9E3779B97F4A7C15 & MASK)


def seed_of(field: str) -> int:
    seed = mix(1)
    for byte in field.encode():
        seed = draw(seed, byte)
    return seed


def md5_keys(rows: str) -> Iterator[bytes]:
    seed = seed_of("msisdn")
    for row in range(int(rows)):
        msisdn = str(13_000_000_000 + (draw(seed, row) * 6_000_000_000 >> 64))
        stamp = (START + timedelta(milliseconds=row)).strftime("%Y%m%d%H%M%S%f")[:17]
        yield (md5(msisdn.encode()).hexdigest()[:4] + msisdn + stamp).encode()


def salt_keys(rows: str) -> Iterator[bytes]:
    seed = seed_of("device")
    for row in range(int(rows)):
        device = b"dev%d" % (10_000_000 + (draw(seed, row) * 90_000_000 >> 64))
        code = 0
        for byte in device:
            code = 31 * code + byte
        yield bytes([code % 16]) + device + (2**63 - 1 - START_MILLIS - row).to_bytes(8, "big")


def uuid_keys(rows: str) -> Iterator[bytes]:
    seed = seed_of("id")
    for row in range(int(rows)):
        bits = draw(seed, row)
        yield str(uuid.UUID(int=bits << 64 | mix(bits) >> 2, version=4)).encode()


def csv_keys(path: str) -> Iterator[bytes]:
    with open(path, newline="") as file:
        reader = csv.reader(file)
        next(reader)
        for msisdn, when, _ in reader:
            stamp = when.replace("-", "").replace(" ", "").replace(":", "").replace(".", "")
            yield (md5(msisdn.encode()).hexdigest()[:4] + msisdn + stamp).encode()


def timed(workload: str, rows: str, splits: list[bytes]) -> tuple[float, list[int]]:
    start = time.perf_counter()
    counts = [0] * (len(splits) + 1)
    for key in {"md5": md5_keys, "salt": salt_keys, "uuid": uuid_keys, "csv": csv_keys}[workload](rows):
        counts[bisect_right(splits, key)] += 1
    return time.perf_counter() - start, counts


def main() -> None:
    workload, rows, splits_file = sys.argv[1:]
    splits = [bytes.fromhex(line) for line in Path(splits_file).read_text().split()]
    seconds, counts = min(timed(workload, rows, splits) for _ in range(ROUNDS))
    print(json.dumps({"seconds": seconds, "counts": counts}))


if __name__ == "__main__":
    main()
