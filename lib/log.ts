/** Where messages for people go. A pino logger fits. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
}
