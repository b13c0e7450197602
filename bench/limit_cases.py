"""An input for each limit in `docs/limits.md` that bounds work, at any size. Files are written piece by piece."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path("target/bench/limits")
MB = 1 << 20

KEY = "md5(id)[0:4] + id + int64(time)"
FIELDS = 'fields.id = { type = "text", pattern = "[0-9]{10}" }\nfields.time = { type = "time" }\n'
HEX = 'splits = { method = "hex", regions = 16 }\n'


@dataclass
class Case:
    name: str
    limit: int
    # Writes the input of a size, and gives the arguments of `rowkey`.
    arguments: Callable[[int], list[str]]


CASES: list[Case] = []


def case(name: str, limit: int) -> Callable[[Callable[[int], list[str]]], None]:
    return lambda arguments: CASES.append(Case(name, limit, arguments))


def file(name: str, *parts: Iterable[str]) -> str:
    with open(FOLDER / name, "w") as out:
        for part in parts:
            out.writelines([part] if isinstance(part, str) else part)
    return str(FOLDER / name)


def design(*more: Iterable[str], key: str = KEY, fields: str = FIELDS, splits: str = HEX) -> str:
    return file("design.toml", f"version = 1\nkey = '{key}'\n{fields}{splits}", *more)


def filling(byte: str, count: int) -> Iterable[str]:
    yield from itertools.repeat(byte * MB, count // MB)
    yield byte * (count % MB)


def listed(item: Callable[[int], str], count: int) -> str:
    return ", ".join(map(item, range(count)))


def split_keys(count: int) -> Iterable[str]:
    return (f"{(number + 1) * 2**32 // (count + 1):08x}" for number in range(count))


def splits(method: str, regions: int) -> str:
    return f'splits = {{ method = "{method}", regions = {regions} }}\n'


def text(pattern: str) -> str:
    return f'fields.id = {{ type = "text", pattern = "{pattern}" }}\nfields.time = {{ type = "time" }}\n'


def integers(count: int) -> str:
    declared = (f'fields.f{n} = {{ type = "integer", min = 0, max = {10 ** (1 + n % 6)} }}\n' for n in range(count - 1))
    return "".join(declared) + 'fields.time = { type = "time" }\n'


def integer_key(count: int) -> str:
    return "".join(f"int32(f{n}) + " for n in range(count - 1)) + "int64(time)"


def queries(count: int, fields: int) -> str:
    def condition(number: int) -> str:
        fixed = {(number * 7 + step * (1 + number // 12)) % (fields - 1) for step in range(2 + number % 3)}
        return "".join(f"f{field} = ? and " for field in sorted(fixed)) + "time between ? and ?"

    return "".join(f'[[queries]]\nwhere = "{condition(number)}"\n' for number in range(count))


def choice(count: int) -> str:
    values = listed(lambda n: f'"v{n * 7919 % 1_000_003}"', count)
    return f'fields.id = {{ type = "choice", values = [{values}] }}\nfields.time = {{ type = "time" }}\n'


def region_lines(count: int) -> Iterable[str]:
    yield "SERVER_NAME | REGION_NAME | START_KEY | END_KEY | SIZE | REQ | LOCALITY |\n"
    for table, first in enumerate(range(0, count, 200_000)):
        keys = itertools.chain([""], split_keys(min(count - first, 200_000) - 1), [""])
        for number, (start, end) in enumerate(itertools.pairwise(keys)):
            name = f"t{table},{start},1735700000000.{first + number:032x}."
            yield f"rs{number % 50},16020,1 | {name} | {start} | {end} | {100 + number % 7} | {number % 1000} | 1.0 |\n"


# Designs.


@case("A design, in bytes", 32 * MB)
def _(size: int) -> list[str]:
    return ["check", file("design.toml", "version = 1\n#", filling("x", size - 13))]


@case("A design's names, values and marks", 1_500_000)
def _(size: int) -> list[str]:
    # A comment and its line's end are two. The first line has six, and the end of the text is one.
    comments, odd = divmod(size - 7, 2)
    return ["check", file("design.toml", "version = 1\n", itertools.repeat("#\n", comments), "\n" * odd)]


@case("Regions, hex", 200_000)
def _(size: int) -> list[str]:
    return ["check", design(splits=splits("hex", size))]


@case("Regions, fitted", 200_000)
def _(size: int) -> list[str]:
    return ["check", design(splits=splits("fitted", size))]


@case("Regions, listed", 200_000)
def _(size: int) -> list[str]:
    keys = (f"'{key}'," for key in split_keys(size - 1))
    return ["check", design('splits.method = "manual"\nsplits.keys = [', keys, "]", splits="")]


@case("Regions, with a hot key to fix", 200_000)
def _(size: int) -> list[str]:
    return ["check", design(key="int64(time) + id", splits=splits("hex", size))]


@case("A split key, in bytes", 32_767)
def _(size: int) -> list[str]:
    return ["check", design(f"splits = {{ method = 'manual', keys = ['{'8' * size}'] }}", splits="")]


@case("A pattern's count, as a key on 2,000 fitted regions", 4_096)
def _(size: int) -> list[str]:
    return ["check", design(key="id", fields=text(f"[a-z]{{{size}}}"), splits=splits("fitted", 2_000))]


@case("A pattern's count, hashed on 2,000 fitted regions", 4_096)
def _(size: int) -> list[str]:
    return ["check", design(key="md5(id)", fields=text(f"[a-z]{{{size}}}"), splits=splits("fitted", 2_000))]


@case("Regions, fitted to keys that share 200 bytes", 200_000)
def _(size: int) -> list[str]:
    return ["check", design(key=f'"{"x" * 200}" + id', splits=splits("fitted", size))]


@case("A pattern, in bytes", 10_000)
def _(size: int) -> list[str]:
    return ["check", design(fields=text("[0-9]{9}" + "a" * (size - 8)))]


@case("Salt buckets", 65_536)
def _(size: int) -> list[str]:
    key = f"int32(crc32(id) % {size}) + id + int64(time)"
    return ["check", design(key=key, splits='splits.method = "buckets"\n')]


@case("Fields, all in the key", 200)
def _(size: int) -> list[str]:
    return ["check", design(key=integer_key(size), fields=integers(size))]


@case("Values of a choice", 100_000)
def _(size: int) -> list[str]:
    return ["check", design(fields=choice(size))]


@case("Values of a choice that leads the key", 100_000)
def _(size: int) -> list[str]:
    return ["check", design('[[queries]]\nwhere = "id = ?"', key='id + "#" + int64(time)', fields=choice(size))]


@case("Values of a choice, with a sample of twice as many rows", 100_000)
def _(size: int) -> list[str]:
    rows = (f"v{row % size * 7919 % 1_000_003},{1_735_700_000_000 + row}\n" for row in range(2 * size))
    return ["check", design(fields=choice(size)), "--sample", file("rows.csv", "id,time\n", rows)]


@case("Values in `top`", 100)
def _(size: int) -> list[str]:
    top = listed(lambda n: f'"{n:010}" = 0.005', size)
    return ["check", design(fields=FIELDS.replace('" }', f'", top = {{ {top} }} }}', 1))]


@case("A chain of `belongs_to`", 10)
def _(size: int) -> list[str]:
    def link(n: int) -> str:
        return f'fields.f{n} = {{ type = "integer", min = 1, max = {4**n * 10}, belongs_to = "f{n - 1}" }}\n'

    first = 'fields.time = { type = "time" }\nfields.f0 = { type = "integer", min = 1, max = 10 }\n'
    key = f"md5(f{size - 1})[0:4] + int32(f{size - 1}) + int64(time)"
    return ["check", design(key=key, fields=first + "".join(map(link, range(1, size))))]


@case("Families", 100)
def _(size: int) -> list[str]:
    families = listed(lambda n: f'"f{n}"', size)
    return ["check", design(f"table.families = [{families}]")]


@case("Columns", 1_000)
def _(size: int) -> list[str]:
    columns = listed(lambda n: f'{{ family = "d", name = "c{n}", size = 20 }}', size)
    return ["check", design(f"table.columns = [{columns}]")]


@case("A cell, in bytes", 10 * MB)
def _(size: int) -> list[str]:
    return ["check", design(f'table.columns = [{{ family = "d", name = "c", size = {size} }}]')]


@case("Attributes", 1_000)
def _(size: int) -> list[str]:
    return ["export", "shell", design(f"table.attributes = {{ {listed(lambda n: f'a{n} = {n}', size)} }}")]


@case("Queries", 100)
def _(size: int) -> list[str]:
    return ["check", design(queries(size, 13), key=integer_key(13), fields=integers(13))]


@case("Second tables", 8)
def _(size: int) -> list[str]:
    return ["check", design(f"[[indexes]]\nname = 'i{n}'\nkey = 'md5(id + {n}) + time'\n{HEX}" for n in range(size))]


@case("Waivers", 100)
def _(size: int) -> list[str]:
    return ["check", design(f"[[allow]]\ncode = 'query_full_scan'\nreason = 'Audit {n}'\n" for n in range(size))]


@case("Data, in petabytes", 1_024)
def _(size: int) -> list[str]:
    return ["check", design(f'table.data = "{size}P"')]


@case("Servers", 100_000)
def _(size: int) -> list[str]:
    return ["check", design(f"cluster.servers = {size}", splits=splits("hex", 1_000))]


# Expressions and queries.


@case("A key of many parts, in bytes", 10_000)
def _(size: int) -> list[str]:
    parts = "+".join(["a"] * ((size + 1) // 2))
    return ["check", design(key=parts, fields='fields.a = { type = "text", pattern = "[0-9]" }\n')]


@case("A key's levels", 64)
def _(size: int) -> list[str]:
    return ["check", design(key="md5(" * size + "id" + ")" * size)]


@case("A query's list", 10_000)
def _(size: int) -> list[str]:
    return ["scan", design(), "--where", f"id in ({listed(lambda n: str(10**9 + n), size).replace(' ', '')})"]


@case("A query's `?`s", 1_000)
def _(size: int) -> list[str]:
    return ["scan", design(), "--where", f"id in ({listed(lambda _: '?', size)})"]


# The adviser.


@case("The adviser: queries", 100)
def _(size: int) -> list[str]:
    return ["advise", design(queries(size, 13), key=integer_key(13), fields=integers(13))]


@case("The adviser: fields", 200)
def _(size: int) -> list[str]:
    return ["advise", design(queries(10, size), key=integer_key(size), fields=integers(size))]


@case("The adviser: regions", 200_000)
def _(size: int) -> list[str]:
    return ["advise", design('[[queries]]\nwhere = "id = ?"', key="int64(time) + id", splits=splits("hex", size))]


@case("The adviser: fields, with half as many queries and 1,000 times as many regions", 200)
def _(size: int) -> list[str]:
    regions = splits("hex", 1_000 * size)
    return ["advise", design(queries(size // 2, size), key=integer_key(size), fields=integers(size), splits=regions)]


# Files.


@case("A splits file's keys", 199_999)
def _(size: int) -> list[str]:
    return ["check", design(), "--splits", file("splits.txt", (key + "\n" for key in split_keys(size)))]


@case("A sample's columns, in 1,000 rows", 5_000)
def _(size: int) -> list[str]:
    rows = (listed(str, size) + "\n" for _ in range(1_000))
    return ["import", file("rows.csv", listed(lambda n: f"c{n}", size), "\n", rows)]


@case("Names in 100,000 JSON lines of two members", 200)
def _(size: int) -> list[str]:
    rows = (f'{{"id": {row}, "n{row % (size - 1)}": 1}}\n' for row in range(100_000))
    return ["import", file("rows.jsonl", rows)]


@case("A listing's regions", 500_000)
def _(size: int) -> list[str]:
    return ["import", file("regions.txt", region_lines(size))]


@case("A listing's lines", 3_000_000)
def _(size: int) -> list[str]:
    return ["import", file("regions.txt", region_lines(12), filling("\n", size - 13))]


@case("A listing, in bytes", 128 * MB)
def _(size: int) -> list[str]:
    regions = "".join(region_lines(12))
    lines, rest = divmod(size - len(regions), 100)
    return ["import", file("regions.txt", regions, itertools.repeat(" " * 99 + "\n", lines), " " * rest)]


@case("XML, in bytes", MB)
def _(size: int) -> list[str]:
    setting = "<property><name>hbase.hregion.max.filesize</name><value>32212254720</value></property>\n"
    count, rest = divmod(size - len("<configuration></configuration>\n"), len(setting))
    return ["import", file("site.xml", "<configuration>", setting * count, " " * rest, "</configuration>\n")]
