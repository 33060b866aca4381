import { codeOf, ExplainedError, InputError, PermanentError } from '../../lib/errors.js';
import type { Night } from './night.js';

// An address is a secret: no message here holds any part of it, nor a library's message, which might.

export const DEFAULT_WEBHOOK = 'SPELLSWEEP_WEBHOOK_URL';
const ANSWER_SECONDS = 15;
const MOST_FINDINGS_SHOWN = 10;
/** Discord refuses a longer message. */
const LONGEST_CONTENT = 2000;
const WORTH_RETRYING = [408, 429];

export function checkWebhookVariable(variable: string): string {
  if (/^SPELLSWEEP_WEBHOOK\w*$/.test(variable)) return variable;
  throw new InputError(
    '--webhook takes the name of a variable that starts with SPELLSWEEP_WEBHOOK, never an address, which is a secret. ' +
      `Set ${DEFAULT_WEBHOOK} to the address where \`spellsweep serve\` or \`spellsweep worker --control\` runs.`,
  );
}

export function webhookAddress(variable: string): URL {
  const written = process.env[checkWebhookVariable(variable)]?.trim();
  if (!written) {
    throw new InputError(
      `${variable} is not set on the control worker. Set it there, or create the schedule with --no-webhook.`,
    );
  }
  const address = URL.parse(written);
  if (address && /^https?:$/.test(address.protocol) && !address.username && !address.password) return address;
  throw new InputError(
    `${variable} on the control worker must be an http(s) address with no user or password.`,
  );
}

/** Makes one attempt. A plain `ExplainedError` is worth another. */
export async function postAlert(variable: string, night: Night): Promise<void> {
  const { outcome: event, ...facts } = { ...night, levels: undefined, webhook: undefined };
  const response = await fetch(webhookAddress(variable), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ formatVersion: 1, ...chatFields(alertText(night)), event, ...facts }),
    // Following a redirect could turn the post into a GET that succeeds and delivers nothing.
    redirect: 'manual',
    signal: AbortSignal.timeout(ANSWER_SECONDS * 1000),
  }).catch((error: Error) => {
    throw new ExplainedError(
      `The webhook in ${variable} gave no answer (${codeOf(error.cause) ?? error.name}).`,
    );
  });
  await response.body?.cancel();
  if (response.ok) return;
  const passing = response.status >= 500 || WORTH_RETRYING.includes(response.status);
  throw new (passing ? ExplainedError : PermanentError)(
    `The webhook in ${variable} answered ${response.status}.`,
  );
}

/** Slack and its like show `text`. Discord shows only `content`. */
function chatFields(alert: string): object {
  // Slack reads <…> as a mention or a link.
  const text = alert.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  // Discord reads Markdown.
  const escaped = alert.replace(/[\\*_~`|<>#[\]]/g, '\\$&');
  const content =
    escaped.length > LONGEST_CONTENT ? `${escaped.slice(0, LONGEST_CONTENT - 1).toWellFormed()}…` : escaped;
  return { text, content, allowed_mentions: { parse: [] } };
}

function alertText({ schedule, run, outcome, base, findings, notes = [], report, rows }: Night): string {
  const hidden = findings.length - MOST_FINDINGS_SHOWN;
  // Of a slow decline, the findings name the level that it fell from.
  const since =
    base === run || findings.every((line) => line.includes('its best level')) ? '' : ` against ${base}`;
  const lines = [
    `spellsweep ${schedule}: ${run} ${outcome === 'regression' ? `is a regression${since}` : 'failed'}.`,
    ...findings.slice(0, MOST_FINDINGS_SHOWN),
    ...(hidden > 0 ? [`And ${hidden} more.`] : []),
    ...notes,
    ...(rows ? [`Rows: ${rows}, on the dashboard that \`spellsweep ui\` serves.`] : []),
    ...(report ? [`Report: ${report}`] : []),
  ];
  return lines.join('\n');
}
