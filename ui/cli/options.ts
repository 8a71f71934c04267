// The options that every command takes.
export interface GlobalOptions {
  config?: string;
  json?: boolean;
  debug?: boolean;
}
