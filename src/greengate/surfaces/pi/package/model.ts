/** The conversation, and the active model. */

import {
  type ContextWithSystemEvent,
  convertToLlm,
  type ExtensionContext,
  serializeConversation,
} from "@earendil-works/pi-coding-agent";

type Messages = ContextWithSystemEvent["messages"];
/** The id of the tool call that it follows, and its text. */
export type SystemMessage = [string, string];

export function textOf(content: readonly { type: string; text?: string }[]): string {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/** Each goes after the results of its call's batch; with no such call, after the system prompt. */
export function spliced(messages: Messages, added: SystemMessage[]): Messages {
  const all = [...messages];
  for (const [id, content] of added) {
    let at = all.findLastIndex((message) => message.role === "toolResult" && message.toolCallId === id) + 1;
    while (all[at]?.role === "toolResult" || all[at]?.role === "system") at++;
    all.splice(at, 0, { role: "system", content, timestamp: all[at - 1]?.timestamp ?? 0 });
  }
  return all;
}

/** What the user and the assistant said, and the summary of a compaction. */
export function conversation(ctx: ExtensionContext): string {
  const messages = convertToLlm(ctx.sessionManager.buildSessionProjection().messages);
  return serializeConversation(messages.filter(({ role }) => role === "user" || role === "assistant"));
}

export async function complete(
  ctx: ExtensionContext,
  systemPrompt: string,
  content: string,
  signal: AbortSignal,
): Promise<{ text: string } | { error: string }> {
  if (!ctx.model) return { error: "none is selected" };
  try {
    const messages = [{ role: "user" as const, content, timestamp: Date.now() }];
    const reply = await ctx.modelRegistry.complete(ctx.model, { systemPrompt, messages }, { signal });
    if (reply.stopReason === "stop") return { text: textOf(reply.content) };
    return { error: reply.errorMessage ?? `its reply was cut short (${reply.stopReason})` };
  } catch (error) {
    return { error: String(error) };
  }
}
