// Edits a JSON settings file in place. jsonc-parser's own `modify` reformats the lines around an edit, so that
// adding and then removing an entry would not give the file back.
import { type JSONPath, type Node, type ParseError, getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser';
import { UserError } from '../util/errors.js';
import { isFields } from '../util/json.js';
import { type FileChange, MANAGED_MARKER } from '../plugin/installer.js';
import { backupsOf, readExactly } from './write.js';

/** Strings are matched too, so that nothing inside one is taken for a comment or a comma. */
const TOKENS = /"(?:[^"\\]|\\.)*"|\/\/[^\r\n]*|\/\*[\s\S]*?\*\/|,/g;

const commentsIn = (text: string): string[] => text.match(TOKENS)?.filter((token) => token.startsWith('/')) ?? [];
const withoutComma = (text: string): string => text.replace(TOKENS, (token) => (token === ',' ? '' : token));
const endsInLineComment = (text: string): boolean => commentsIn(`${text}\0`).at(-1)?.endsWith('\0') === true;

const endOf = (node: Node): number => node.offset + node.length;

/** Plans edits to a JSON settings file, and keeps its layout and comments. Writes nothing. */
export class JsonSettings {
  readonly file: string;
  readonly #before: string | undefined;
  readonly #indent: string;
  readonly #newline: string;
  #text: string;
  #root: Node;
  #edited = false;

  constructor(file: string) {
    this.file = file;
    this.#before = readExactly(file);
    this.#text = this.#before?.trim() ? this.#before : '{}\n';
    this.#indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? '  ';
    this.#newline = this.#text.includes('\r\n') ? '\r\n' : '\n';
    this.#root = this.#parse();
  }

  get(path: JSONPath): unknown {
    const node = this.#find(path);
    return node && getNodeValue(node);
  }

  /** Sets a key, making the objects that lead to it. */
  set(path: JSONPath, value: unknown): void {
    const node = this.#find(path);
    const [parentPath, key] = [path.slice(0, -1), String(path.at(-1))];
    if (node) {
      if (this.get(path) !== value) this.#splice(node.offset, endOf(node), JSON.stringify(value));
    } else if (this.#find(parentPath)) this.#append(this.#expect(parentPath, 'object'), value, key);
    else this.set(parentPath, { [key]: value });
  }

  push(path: JSONPath, value: unknown): void {
    if (this.#find(path)) this.#append(this.#expect(path, 'array'), value);
    else this.set(path, [value]);
  }

  /** Removes a key or an item with its comma. Comments stay. */
  remove(path: JSONPath): void {
    const node = this.#find(path);
    const member = node?.parent?.type === 'property' ? node.parent : node;
    const holder = member?.parent;
    if (!member || !holder?.children) return;
    const at = holder.children.indexOf(member);
    const [previous, next] = [holder.children[at - 1], holder.children[at + 1]];
    const from = previous ? endOf(previous) : holder.offset + 1;
    const to = next ? next.offset : endOf(holder) - 1;
    const [lead, trail] = [this.#text.slice(from, member.offset), this.#text.slice(endOf(member), to)];
    const inner = commentsIn(this.#text.slice(member.offset, endOf(member)));
    if (next && commentsIn(trail).length + inner.length === 0) return this.#splice(member.offset, to, '');
    const before = [next ? lead.trimEnd() : withoutComma(lead).trimEnd(), ...inner];
    const after = next ? withoutComma(trail) : trail;
    const text = [...before.map((part, index) => (index > 0 ? ` ${part}` : part)), after].reduce((all, part) =>
      endsInLineComment(all) && !/^[ \t]*[\r\n]/.test(part) ? all + this.#newline + part : all + part,
    );
    this.#splice(from, to, previous || text.trim() ? text : '');
  }

  /** Removes a list or an object that sri made and has emptied. One that the user had, or wrote a comment in, stays. */
  removeIfEmpty(path: JSONPath): void {
    const now = this.#textAt(path);
    const node = this.#find(path);
    if (now === undefined || node?.children?.length !== 0) return;
    const original = this.#originalAt(path);
    if (original?.replace(/\s/g, '') === now.replace(/\s/g, '')) this.#splice(node.offset, endOf(node), original);
    else if (original === undefined && commentsIn(now).length === 0) this.remove(path);
  }

  change(summary: string): FileChange {
    return { path: this.file, before: this.#before, after: this.#edited ? this.#text : this.#before, summary };
  }

  #textAt(path: JSONPath): string | undefined {
    const node = this.#find(path);
    return node && this.#text.slice(node.offset, endOf(node));
  }

  /** A value's text before sri wrote into it, from the backups. Undefined if there was no such value, or no backup. */
  #originalAt(path: JSONPath): string | undefined {
    for (const backup of backupsOf(this.file)) {
      try {
        const text = new JsonSettings(backup).#textAt(path);
        if (!text?.includes(MANAGED_MARKER)) return text;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    }
    return undefined;
  }

  /** Of two equal keys, agents read the last. */
  #find(path: JSONPath): Node | undefined {
    return path.reduce<Node | undefined>((node, step) => {
      if (typeof step === 'number') return node?.type === 'array' ? node.children?.[step] : undefined;
      const properties = node?.type === 'object' ? node.children : undefined;
      return properties?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
    }, this.#root);
  }

  #expect(path: JSONPath, type: 'object' | 'array'): Node {
    const node = this.#find(path);
    if (node?.type === type) return node;
    throw this.#errorAt(node?.offset ?? 0, `"${path.join('.')}" is not a JSON ${type}`);
  }

  #append(holder: Node, value: unknown, key?: string): void {
    const last = holder.children?.at(-1);
    const start = last ? endOf(last) : holder.offset + 1;
    const name = key === undefined ? '' : `${JSON.stringify(key)}: `;
    const inside = this.#text.slice(holder.offset + 1, endOf(holder) - 1);
    if (last && !inside.includes('\n')) return this.#splice(start, start, `, ${name}${JSON.stringify(value)}`);
    const outer = this.#newline + this.#marginAt(holder.offset);
    const margin = last ? this.#newline + this.#marginAt(last.offset) : outer + this.#indent;
    const member = margin + name + JSON.stringify(value, null, this.#indent).replaceAll('\n', margin);
    if (last) this.#splice(start, start, `,${member}`);
    else {
      const end = start + inside.trimEnd().length;
      this.#splice(end, end, /\n[ \t]*$/.test(inside) ? member : member + outer);
    }
  }

  #marginAt(offset: number): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  #splice(from: number, to: number, text: string): void {
    this.#text = this.#text.slice(0, from) + text + this.#text.slice(to);
    this.#edited = true;
    this.#root = this.#parse();
  }

  #parse(): Node {
    const errors: ParseError[] = [];
    // A space for the byte order mark keeps the offsets.
    const root = parseTree(this.#text.replace(/^\ufeff/, ' '), errors);
    const [error] = errors;
    if (error) throw this.#errorAt(error.offset, `it is not valid JSON (${printParseErrorCode(error.error)})`);
    if (!root || !isFields(getNodeValue(root))) throw this.#errorAt(0, 'it does not hold a JSON object');
    return root;
  }

  #errorAt(offset: number, cause: string): UserError {
    const line = this.#text.slice(0, offset).split('\n').length;
    return new UserError(`${this.file}:${line}: ${cause}.`, 'The file was not changed. Fix it, and run this again.');
  }
}
