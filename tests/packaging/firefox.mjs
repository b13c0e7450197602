// Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi to the installed one.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

import WebSocket from "ws";

import { executable } from "../browser/support/browser.mjs";
import { scratch } from "./scratch.mjs";

/** Starts Firefox for the length of the test `t`. */
export async function firefox(t) {
  const flags = ["--headless", "--no-remote", "--profile", scratch().path, "--remote-debugging-port", "0"];
  const child = spawn(executable("FIREFOX", ["firefox-esr", "firefox"]), flags, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  t.after(() => (child.kill(), exited));

  const socket = new WebSocket(`${await listeningAddress(child)}/session`);
  await once(socket, "open");
  const errors = [];
  const waiting = [];
  socket.on("message", (data) => {
    const message = JSON.parse(data);
    if (message.type !== "event") waiting[message.id](message);
    else if (message.params.level === "error") errors.push(message.params.text);
  });
  const send = async (method, params) => {
    const answer = await new Promise((resolve) => {
      socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params }));
    });
    if (answer.type === "error") throw new Error(`${method}: ${answer.message}`);
    return answer.result;
  };

  await send("session.new", { capabilities: {} });
  await send("session.subscribe", { events: ["log.entryAdded"] });
  const { context } = await send("browsingContext.create", { type: "tab" });
  const evaluate = async (action) => {
    const answer = await send("script.evaluate", { expression: `(${action})()`, target: { context }, awaitPromise: true });
    if (answer.type === "exception") throw new Error(answer.exceptionDetails.text);
    return answer.result.value;
  };
  return {
    errors,
    evaluate,
    goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
    /** Waits until the page's text matches. */
    async shows(pattern) {
      let text;
      for (let tries = 0; tries < 300; tries++) {
        text = await evaluate(() => document.body.innerText);
        if (pattern.test(text)) return;
        await pause(200);
      }
      throw new Error(`the page never showed ${pattern}:\n${text}\n${errors.join("\n")}`);
    },
  };
}

async function listeningAddress(child) {
  for await (const line of createInterface(child.stderr)) {
    const address = /listening on (ws:\S+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("Firefox ended before it listened");
}
