import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A folder outside the checkout, which goes when the process ends. */
export function scratch() {
  const path = mkdtempSync(join(tmpdir(), "rowkey-"));
  process.on("exit", () => rmSync(path, { recursive: true, force: true }));
  return {
    path,
    write(name, text) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), text);
    },
    /** Runs a program in the folder and gives what it prints. */
    run(program, ...args) {
      try {
        return execFileSync(program, args, { cwd: path, encoding: "utf8", stdio: "pipe" });
      } catch (error) {
        throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
      }
    },
  };
}
