"""Calls the generated modules. A job is a module, a function and its arguments; see src/jobs.rs."""

import importlib
import sys
from pathlib import Path


def decode(value):
    kind, body = value[0], value[1:]
    if kind == "n":
        return int(body)
    if kind == "l":
        return [decode(item) for item in body.split(",")]
    return bytes.fromhex(body) if kind == "b" else bytes.fromhex(body).decode()


def show(result):
    if result is None:
        return "ok"
    if isinstance(result, list):
        return " ".join(map(show, result))
    if isinstance(result, tuple):
        return ",".join(map(show, result))
    if isinstance(result, int):
        return f"n{result}"
    return "b" + result.hex() if isinstance(result, bytes) else "t" + result.encode().hex()


def answer(job):
    module, function, *arguments = job.split("\t")
    try:
        return show(getattr(importlib.import_module(module), function)(*map(decode, arguments)))
    except (ValueError, ZeroDivisionError):
        return "refused"
    except Exception as error:
        return f"failed: {error!r}"


sys.path.insert(0, "python")
jobs = Path("python.jobs").read_text(encoding="utf-8").splitlines()
Path("python.answers").write_text("".join(answer(job) + "\n" for job in jobs), encoding="utf-8")
