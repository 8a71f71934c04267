// `sri token`: creates, lists and revokes the tokens of a team service.
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { type Role, type Token, createToken, listTokens, revokeToken } from '../../../../pipelines/team/tokens.js';
import type { GlobalOptions } from '../../options.js';
import { type Column, table } from '../../table.js';
import { note, print, printJson } from '../../terminal.js';

type Shown = Omit<Token, 'sha256'>;

const shown = ({ name, role, created_at }: Token): Shown => ({ name, role, created_at });

const COLUMNS: Column<Shown>[] = [
  { title: 'NAME', text: (row) => row.name, whole: true },
  { title: 'ROLE', text: (row) => row.role },
  { title: 'CREATED (UTC)', text: (row) => row.created_at.slice(0, 16).replace('T', ' ') },
];

export function create(name: string, options: GlobalOptions & { role: Role }): void {
  const { token, secret } = createToken(stateFolder(currentHost()), name, options.role);
  if (options.json) return printJson({ ...shown(token), token: secret });
  print(secret);
  note(`This is the ${token.role} token "${name}". Only its hash is kept, so it cannot be shown again.`);
}

export function list(options: GlobalOptions): void {
  const state = stateFolder(currentHost());
  const tokens = listTokens(state).map(shown);
  if (options.json) printJson(tokens);
  else if (tokens.length > 0) print(table(tokens, COLUMNS));
  else print(`${state} has no tokens. \`sri token create NAME --role ROLE\` makes one.`);
}

export function revoke(name: string, options: GlobalOptions): void {
  revokeToken(stateFolder(currentHost()), name);
  if (options.json) printJson({ name, revoked: true });
  else print(`Revoked "${name}", with its sign-ins and open streams. What it sent stays.`);
}
