// The contract of an installer, which `sri install` and `sri doctor` call.
/** Every entry and file that sri manages holds this word, and nothing without it is ever changed or removed. */
export const MANAGED_MARKER = 'sri-hook';

export interface InstallTarget {
  /**
   * The sender's argv, the same across upgrades. Add the name of a format, and write JSON payloads to its stdin:
   * one, or several, one a line. The sender is silent and exits 0, but it may have been deleted.
   */
  sender: readonly string[];
  /** Where the agent's telemetry should go, without a path: `http://127.0.0.1:4319`. Absent: leave telemetry alone. */
  otlpUrl?: string;
}

/** A file's whole text before and after. Undefined stands for no file. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** What changes, in a few words: "hooks for 12 events". */
  summary: string;
}

/** The file changes and notes that an installer returns. */
export interface InstallPlan {
  /** A change whose `before` equals its `after` is ignored. */
  changes: FileChange[];
  /** What the user must know or do next, a sentence or two each. */
  notes: string[];
}

/** Whether one channel is configured, and its problems. */
export interface ChannelSetup {
  channel: 'hook' | 'otel';
  /** Whether the agent's settings point this channel at sri. */
  configured: boolean;
  problems: { problem: string; fix: string }[];
}

/**
 * Connects an agent's official channels to sri. An installer only plans: `sri install` shows the plan, asks, backs up
 * and writes. Given a file that it cannot parse, or must not replace, it throws a `UserError`.
 */
export interface Installer {
  /** Whether the agent is on this machine. */
  detect(): Promise<boolean>;
  install(target: InstallTarget): Promise<InstallPlan>;
  /** Removes all that `install` may have added, telemetry too, whatever the target was. */
  uninstall(): Promise<InstallPlan>;
  /** One entry for each channel that the installer can set up. Here `otlpUrl` is always given. */
  inspect(target: Required<InstallTarget>): Promise<ChannelSetup[]>;
}

/** Whether an agent's logs go to the service at `url`. `isManaged`: sri wrote that endpoint, so it should. */
export function telemetrySetup(endpoint: string | undefined, url: string, isManaged: boolean): ChannelSetup {
  const here = endpoint?.replace('//localhost:', '//127.0.0.1:') === `${url}/v1/logs`;
  const problem = `Telemetry goes to ${endpoint}, but the service's address is ${url}.`;
  const problems = !here && isManaged ? [{ problem, fix: 'Run `sri install --otel`.' }] : [];
  return { channel: 'otel', configured: here || isManaged, problems };
}
