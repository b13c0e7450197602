import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { ROOT } from "../browser/support/browser.mjs";
import { scratch } from "./scratch.mjs";

test("cargo install --git gives a working rowkey", () => {
  const folder = scratch();
  // Cargo cannot fetch from a shallow or detached checkout, which is what CI has.
  folder.run("git", "-C", ROOT, "archive", "--prefix=source/", "-o", join(folder.path, "source.tar"), "HEAD");
  folder.run("tar", "-xf", "source.tar");
  const git = ["git", "-C", "source", "-c", "user.name=test", "-c", "user.email=test@example.org"];
  for (const step of ["init", "add .", "commit --no-gpg-sign -m source"]) folder.run(...git, ...step.split(" "));

  // Unoptimised and beside the tests' build, so that little is compiled again.
  const quickly = ["--debug", "--config=profile.dev.package.rowkey-core.opt-level=0", "--target-dir", join(ROOT, "target")];
  const source = pathToFileURL(join(folder.path, "source")).href;
  folder.run("cargo", "install", "--git", source, "--locked", "rowkey-cli", "--root", ".", ...quickly);

  const rowkey = (...args) => folder.run(join(folder.path, "bin", "rowkey"), ...args);
  assert.equal(rowkey("splits", "hex", "4"), "40000000\n80000000\nc0000000\n");
  assert.equal(JSON.parse(rowkey("size", "--data", "6.5T", "--json")).regions, 761);
});
