/** The Python process that decides everything. `../channel.py` is the other end, and describes the lines. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { complete, conversation } from "./model.ts";

export const PACKAGE = dirname(fileURLToPath(import.meta.url));
const EXIT_PATIENCE_MS = 3000;
/** An RPC client need not answer a dialog at all. */
const RPC_PATIENCE_MS = 60_000;
const UNVERIFIED = 3;

export type Reply<T> = { result?: T; error?: string };
type Level = "info" | "warning";
type Action =
  | { action: "tell"; text: string; level: Level }
  | { action: "show"; status: string; lines: string[] }
  | { action: "confirm"; title: string; text: string; answer: number }
  | { action: "conversation"; answer: number }
  | { action: "complete"; instructions: string; question: string; answer: number }
  | { action: "exit_code"; code: number };
type Line = (Reply<unknown> & { id: number }) | (Action & { during: number });
type Pending = { ctx: ExtensionContext; over: AbortController; resolve: (reply: Reply<any>) => void };

export function tell(ctx: ExtensionContext, text: string, level: Level = "warning"): void {
  if (ctx.hasUI) ctx.ui.notify(`greengate: ${text}`, level);
  else process.stderr.write(`greengate: ${text}\n`);
}

/** The command that installed this copy, while it exists; else whichever is on PATH. */
function command(): string {
  try {
    const { command } = JSON.parse(readFileSync(join(PACKAGE, "launcher.json"), "utf8"));
    if (existsSync(command)) return command;
  } catch {
    // `pi install` of the repository makes no launcher.
  }
  return "greengate";
}

export class Child {
  /** Whether a run with no user must fail if the child is lost. */
  strict = process.env.GREENGATE_STRICT === "always";
  closed = false;
  private readonly process: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<void>;
  private readonly pending = new Map<number, Pending>();
  private requests = 0;
  private lost?: string;
  private toldLost = false;

  constructor(cwd: string) {
    let said = "";
    this.process = spawn(command(), ["hook", "pi"], { cwd, windowsHide: true });
    this.process.stdin.on("error", () => {}); // Its end is reported below.
    this.process.stderr.on("data", (data) => (said = `${said}${data}`.slice(-400)));
    createInterface({ input: this.process.stdout }).on("line", (line) => {
      this.receive(line).catch((error) => this.lose(`its answer could not be carried out (${error})`));
    });
    this.ended = new Promise<string>((resolve) => {
      this.process.on("error", (error) =>
        resolve(`the \`greengate\` command could not start (${error.message})`),
      );
      this.process.on("close", (code, signal) =>
        resolve(`its process ended (${signal ?? code}) ${said}`.trim()),
      );
    }).then((cause) => this.lose(cause));
  }

  /** Never throws: a throw in `tool_call` would block the tool. */
  async request<T>(
    method: string,
    params: object,
    ctx: ExtensionContext,
    signal?: AbortSignal,
  ): Promise<Reply<T>> {
    const id = ++this.requests;
    const over = new AbortController();
    const cancel = () => this.send({ cancel: id });
    const reply = await new Promise<Reply<T>>((resolve) => {
      if (this.lost || this.closed) return resolve({});
      this.pending.set(id, { ctx, over, resolve });
      this.hold();
      const compat = ctx.model?.compat as { supportsMidConvoSystemMessages?: boolean } | undefined;
      const context = {
        trusted: ctx.isProjectTrusted(),
        interactive: ctx.mode === "tui",
        has_ui: ctx.hasUI,
        takes_system_messages: compat?.supportsMidConvoSystemMessages ?? false,
      };
      this.send({ id, method, params, context });
      if (signal?.aborted) cancel();
      signal?.addEventListener("abort", cancel, { signal: over.signal });
    });
    over.abort();
    this.pending.delete(id);
    if (this.closed) return {};
    this.hold();
    if (this.lost && !this.toldLost) {
      this.toldLost = true;
      tell(
        ctx,
        `The agent's work is unverified: ${this.lost}. Check that \`greengate --version\` works, then /reload.`,
      );
      ctx.ui.setStatus("greengate", "greengate ? unverified");
      if (this.strict && ctx.mode !== "tui") process.exitCode = UNVERIFIED;
    }
    return reply;
  }

  lose(cause: string): void {
    this.lost ??= cause;
    this.process.kill();
    for (const { resolve } of this.pending.values()) resolve({});
  }

  async close(): Promise<void> {
    this.closed = true;
    this.hold();
    this.process.stdin.end();
    const timer = setTimeout(() => this.process.kill("SIGKILL"), EXIT_PATIENCE_MS);
    await this.ended;
    clearTimeout(timer);
  }

  /** The child keeps pi alive while we wait for it, and only then. */
  private hold(): void {
    const { stdin, stdout, stderr } = this.process;
    for (const handle of [this.process, ...([stdin, stdout, stderr] as unknown as Socket[])]) {
      if (this.pending.size > 0 || this.closed) handle.ref?.();
      else handle.unref?.();
    }
  }

  private send(message: object): void {
    if (this.process.stdin.writable) this.process.stdin.write(`${JSON.stringify(message)}\n`);
  }

  private async receive(text: string): Promise<void> {
    const line: Line = JSON.parse(text);
    if ("id" in line) return this.pending.get(line.id)?.resolve(line);
    const pending = this.pending.get(line.during);
    if (!pending || this.closed) return;
    const { ctx, over } = pending;
    switch (line.action) {
      case "tell":
        return tell(ctx, line.text, line.level);
      case "show":
        ctx.ui.setStatus("greengate", line.status || undefined);
        return ctx.ui.setWidget("greengate", line.lines.length > 0 ? line.lines : undefined);
      case "exit_code":
        process.exitCode = line.code;
        return;
      case "conversation":
        return this.send({ answer: line.answer, value: { text: conversation(ctx) } });
      case "complete": {
        const value = await complete(ctx, line.instructions, line.question, over.signal);
        return this.send({ answer: line.answer, value });
      }
      case "confirm": {
        const signal = AbortSignal.any([
          over.signal,
          ...(ctx.mode === "rpc" ? [AbortSignal.timeout(RPC_PATIENCE_MS)] : []),
        ]);
        const confirmed = await ctx.ui.confirm(line.title, line.text, { signal });
        // An abort and a timeout give false too, and neither is a refusal.
        return this.send({ answer: line.answer, value: signal.aborted ? null : confirmed });
      }
    }
  }
}
