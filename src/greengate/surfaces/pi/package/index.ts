/** greengate for pi: forwards events to the Python child, and carries out its answers. */

import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { VERSION } from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import { Child, PACKAGE, tell } from "./child.ts";
import { type SystemMessage, spliced, textOf } from "./model.ts";

const CUSTOM_TYPE = "greengate";
const CHECKPOINT_TYPE = "greengate-instructions";
const START_PATIENCE_MS = 30_000;

type Declarations = {
  tools: { name: string; description: string; parameters: object }[];
  commands: { name: string; description: string; words: string[] }[];
};
/** What the agent has been given has changed: a key for the transcript, and all the system messages. */
type Checkpoint = { checkpoint?: string; messages?: SystemMessage[] };
/** Why a tool call must not run, and the text to add to its result. */
type Delivery = Checkpoint & { refusal: string; text: string; wants_turn_end?: boolean };
type ToolEvent = { toolName: string; input: object; toolCallId: string; parentToolCallId?: string };
/** A message for the agent. */
type Message = { message?: string | null };

/** The sessions that a copy of this extension serves. A second copy, installed another way, stays idle. */
const served: Set<string> = ((globalThis as any)[Symbol.for("greengate.sessions")] ??= new Set());

const custom = (content: string) => ({ customType: CUSTOM_TYPE, content, display: true });
const entry = (content: string) => ({ type: "custom_message", ...custom(content) }) as const;

export default function greengate(pi: ExtensionAPI): void {
  let child: Child | undefined;
  let session = "";
  let repair: Message["message"];
  let systemMessages: SystemMessage[] = [];
  /** A script would take our text for a file's content, so what its calls bring waits for its own result. */
  const waiting = new Map<string, string[]>();
  const outermost = new Map<string, string>();
  let opensTurn = true;
  let wantsTurnEnd = false;

  async function forward<T>(method: string, params: object, ctx: ExtensionContext, signal = ctx.signal) {
    const reply = await child?.request<T>(method, params, ctx, signal);
    if (reply?.error) tell(ctx, reply.error);
    return reply?.result;
  }

  async function runCommand(name: string, typed: string, ctx: ExtensionCommandContext): Promise<void> {
    const escape = new AbortController(); // A command gets no signal from pi.
    const stopListening = ctx.ui.onTerminalInput(
      (data) => void (matchesKey(data, "escape") && escape.abort()),
    );
    const answer = await forward<Message>("command", { name, typed }, ctx, escape.signal).finally(
      stopListening,
    );
    if (answer?.message) {
      pi.sendMessage(custom(answer.message), { triggerTurn: true });
      await ctx.waitForIdle();
    }
  }

  function register({ tools, commands }: Declarations): void {
    for (const { name, description, parameters } of tools) {
      pi.registerTool({
        name,
        label: name,
        description,
        parameters,
        executionMode: "sequential",
        async execute(_id, input, signal, _onUpdate, ctx) {
          const reply = await child?.request<{ text: string }>("tool", { name, input }, ctx, signal);
          if (!reply?.result) throw new Error(reply?.error ?? "greengate is not running.");
          return { content: [{ type: "text", text: reply.result.text }], details: undefined };
        },
      });
    }
    for (const { name, description, words } of commands) {
      pi.registerCommand(name, {
        description,
        getArgumentCompletions: (typed) =>
          words
            .filter((word) => word.startsWith(typed) && word !== typed)
            .map((value) => ({ value, label: value })),
        async handler(typed, ctx) {
          const running = runCommand(name, typed, ctx);
          // The terminal would hold `/verify cancel` back until `/verify` had returned.
          if (ctx.mode === "tui") running.catch(() => {});
          else await running;
        },
      });
    }
  }

  pi.on("session_start", async (_event, ctx) => {
    if (served.has(ctx.sessionManager.getSessionId())) return;
    served.add((session = ctx.sessionManager.getSessionId()));
    child = new Child(ctx.cwd);
    const timer = setTimeout(() => child?.lose("it did not answer"), START_PATIENCE_MS);
    const declared = await forward<Declarations>("start", { package: PACKAGE, version: VERSION }, ctx);
    clearTimeout(timer);
    if (declared) register(declared);
    await followBranch(ctx);
  });

  async function followBranch(ctx: ExtensionContext): Promise<void> {
    const last = ctx.sessionManager
      .getBranch()
      .findLast(
        (each) =>
          each.type === "compaction" || (each.type === "custom" && each.customType === CHECKPOINT_TYPE),
      );
    keep(
      await forward<Checkpoint>("branch", { checkpoint: last?.type === "custom" ? last.data : null }, ctx),
    );
  }

  function keep(answer?: Checkpoint): void {
    if (answer?.checkpoint) pi.appendEntry(CHECKPOINT_TYPE, answer.checkpoint);
    systemMessages = answer?.messages ?? systemMessages;
  }

  pi.on("session_tree", (_event, ctx) => followBranch(ctx));

  pi.on("session_compact", async (_event, ctx) => keep(await forward<Checkpoint>("compacted", {}, ctx)));

  pi.on("context_with_system", (event) =>
    systemMessages.length > 0 ? { messages: spliced(event.messages, systemMessages) } : undefined,
  );

  pi.on("session_shutdown", async () => {
    served.delete(session);
    await child?.close();
  });

  pi.on("before_agent_start", async (event, ctx) => {
    const options = event.systemPromptOptions;
    const params = {
      ours: event.messageType === "custom" && event.message.customType === CUSTOM_TYPE,
      loaded: options.contextFiles.map((file) => file.path),
    };
    const answer = await forward<{ sections: object; strict: boolean }>("before_agent_start", params, ctx);
    if (!child || !answer) return;
    child.strict = answer.strict;
    Object.assign(options.sections, answer.sections);
  });

  /** A file's content is left out: it may be large, and the work tree has it. */
  async function deliver(method: string, event: ToolEvent, more: object, ctx: ExtensionContext) {
    const { content, edits, ...input } = event.input as Record<string, unknown>;
    const id = (event.parentToolCallId && outermost.get(event.parentToolCallId)) || event.toolCallId;
    outermost.set(event.toolCallId, id);
    const answer = await forward<Delivery>(
      method,
      { tool: event.toolName, input, call_id: id, ...more },
      ctx,
    );
    keep(answer);
    if (answer?.text) waiting.set(id, [...(waiting.get(id) ?? []), answer.text]);
    return answer;
  }

  pi.on("turn_start", () => {
    opensTurn = true;
    waiting.clear();
    outermost.clear();
  });

  pi.on("tool_call", async (event, ctx) => {
    const more = { opens_turn: opensTurn };
    opensTurn = false;
    const answer = await deliver("tool_call", event, more, ctx);
    wantsTurnEnd ||= answer?.wants_turn_end ?? false;
    if (!answer?.refusal) return undefined;
    return { block: true, reason: [answer.refusal, ...(waiting.get(event.toolCallId) ?? [])].join("\n\n") };
  });

  pi.on("tool_result", async (event, ctx) => {
    const output = event.parentToolCallId ? "" : textOf(event.content);
    await deliver("tool_result", event, { output, failed: event.isError }, ctx);
    const text = waiting.get(event.toolCallId)?.join("\n");
    if (!text) return undefined;
    const { content, structuredContent } = event;
    return { content: [...content, { type: "text", text: `\n${text}` }], structuredContent };
  });

  pi.on("turn_end", async (event, ctx) => {
    const wanted = wantsTurnEnd && !ctx.signal?.aborted;
    wantsTurnEnd = false;
    const answer = wanted ? await forward<Message>("turn_end", {}, ctx) : undefined;
    return answer?.message ? { entries: [...event.entries, entry(answer.message)] } : undefined;
  });

  // Only `agent_end` can be cancelled, and only `agent_before_settle` can send the agent back in good time.
  pi.on("agent_end", async (event, ctx) => {
    const last = event.messages.findLast((message) => message.role === "assistant");
    const params = {
      stop_reason: ctx.signal?.aborted ? "aborted" : (last?.stopReason ?? null),
      queued: ctx.hasPendingMessages(),
      // A message that the user typed during the check went ahead of the repair.
      unheard: Boolean(repair),
    };
    repair = (await forward<Message>("agent_end", params, ctx))?.message;
  });

  pi.on("agent_before_settle", (event) => {
    const message = repair;
    repair = undefined;
    if (!message || event.outcome !== "completed") return undefined;
    return { entries: [...event.entries, entry(message)], continue: true };
  });

  pi.on("agent_settled", async (_event, ctx) => {
    const unsent = repair !== undefined;
    repair = undefined;
    await forward("agent_settled", { unsent }, ctx);
  });
}
