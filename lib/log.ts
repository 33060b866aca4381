const SECRET_NAME = /TOKEN$|SECRET|PASSWORD|API_KEY|ACCESS_KEY|SERVER_KEY|TEMPORAL_KEY|KEY_DATA|WEBHOOK/i;
/** Shorter values would match ordinary words. */
const SHORTEST_SECRET = 8;

/** Where messages for people go. A pino logger fits. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
}

/** Blanks the environment's secrets, and passwords in addresses, before a library's message is logged or kept. */
export function redact(text: string): string {
  let safe = text.replace(/(\w:\/\/)[^\s/@]+@/g, '$1***@');
  for (const [name, value = ''] of Object.entries(process.env)) {
    if (SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET) safe = safe.replaceAll(value, `<${name}>`);
  }
  return safe;
}
