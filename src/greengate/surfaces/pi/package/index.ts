/** greengate for pi: forwards events to the Python child, and carries out its answers. */

import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import { Child, PACKAGE, tell } from "./child.ts";

const CUSTOM_TYPE = "greengate";
const START_PATIENCE_MS = 30_000;

type Declarations = {
  tools: { name: string; description: string; parameters: object }[];
  commands: { name: string; description: string; words: string[] }[];
};
/** Which of the events that follow a tool call the child wants to hear. */
type Wants = { wants_result: boolean; wants_turn_end: boolean };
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
  const wantedResults = new Set<string>();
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
    const declared = await forward<Declarations>("start", { package: PACKAGE }, ctx);
    clearTimeout(timer);
    if (declared) register(declared);
  });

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
  function described(event: { toolName: string; input: object }): object {
    const { content, edits, ...input } = event.input as Record<string, unknown>;
    return { tool: event.toolName, input };
  }

  pi.on("tool_call", async (event, ctx) => {
    const answer = await forward<Wants>("tool_call", described(event), ctx);
    if (answer?.wants_result) wantedResults.add(event.toolCallId);
    wantsTurnEnd ||= answer?.wants_turn_end ?? false;
  });

  pi.on("tool_result", async (event, ctx) => {
    if (wantedResults.delete(event.toolCallId)) await forward("tool_result", described(event), ctx);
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
    };
    repair = (await forward<Message>("agent_end", params, ctx))?.message;
  });

  pi.on("agent_before_settle", (event) => {
    const message = repair;
    repair = undefined;
    if (!message || event.outcome !== "completed") return undefined;
    return { entries: [...event.entries, entry(message)], continue: true };
  });

  pi.on("agent_settled", async (_event, ctx) => void (await forward("agent_settled", {}, ctx)));
}
