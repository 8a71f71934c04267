// Cuts JSON of any size into small documents of the same shape: `{a: 1, list: [x, y]}` becomes `{a: 1, list: [x]}` and
// `{a: 1, list: [y]}`. Only brackets and quotes are looked at, which leaves the parsing to the far quicker JSON.parse.

export interface Piece {
  bytes: Buffer;
  /** The line of the first byte. */
  line: number;
  /** The input ended inside this piece. */
  unfinished?: boolean;
}

export interface SplitKeys {
  /** The keys of the lists and objects that hold records. */
  keys: ReadonlySet<string>;
  /** Among `keys`, the lists whose items need no field that may follow the list. */
  selfContained: ReadonlySet<string>;
}

export interface Limits {
  /** A list inside an object is left whole up to this size, so that its items see the fields that follow it. */
  first: number;
  /** The size of such a list's later pieces, and of every piece of a list that is in no object. */
  next: number;
}

/** An open bracket that is reached by container keys alone. */
interface Frame {
  isList: boolean;
  /** Where this frame's part of the current piece begins. */
  start: number;
  /** For a list: the size from which it is cut. */
  limit: number;
  /** For an object: its text up to `start`, without the containers that earlier pieces held. */
  kept: Buffer[];
  /** For an object: where its containers lie, from `start` on. */
  containers: [from: number, to: number][];
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const NEWLINE = 0x0a;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
/** Brackets deeper than this are not cut at. */
const MAX_FRAMES = 200;
/** What a piece repeats may be this long before the piece has to outweigh it. */
const FREE_OPENING_BYTES = 1 << 16;
const NULL = Buffer.from('null');
const NOTHING = Buffer.alloc(0);

export class JsonSplitter {
  readonly #splitKeys: SplitKeys;
  readonly #keyLengths: ReadonlySet<number>;
  readonly #limits: Limits;
  readonly #frames: Frame[] = [];
  #buffer = NOTHING;
  #length = 0;
  /** Where the current piece begins, and what must be put before it. */
  #from = 0;
  #opening: Buffer[] = [];
  #repeated = 0;
  #scanned = 0;
  /** How many brackets are open below the last frame. */
  #below = 0;
  #inString = false;
  #stringBounds: [number, number] = [0, 0];
  #line: number;
  #pieceLine: number;

  constructor(splitKeys: SplitKeys, limits: Limits, line = 1) {
    this.#splitKeys = splitKeys;
    this.#keyLengths = new Set([...splitKeys.keys].map((key) => Buffer.byteLength(key)));
    this.#limits = limits;
    this.#line = line;
    this.#pieceLine = line;
  }

  /** How many bytes wait for the end of their piece, and the line on which they begin. */
  get waiting(): { bytes: number; line: number } {
    return { bytes: this.#length - this.#from + this.#repeated, line: this.#pieceLine };
  }

  push(chunk: Buffer): Piece[] {
    this.#append(chunk);
    const pieces: Piece[] = [];
    const bytes = this.#buffer;
    const length = this.#length;
    let [opened, closed] = this.#stringBounds;
    let inString = this.#inString;
    let at = this.#scanned;
    for (; at < length; at++) {
      let byte = bytes[at];
      if (inString) {
        // A line break cannot be in a string, so a lost quote spoils one line only.
        while (at < length && byte !== QUOTE && byte !== NEWLINE) byte = bytes[(at += byte === BACKSLASH ? 2 : 1)];
        if (at >= length) break;
        inString = false;
        closed = at;
        if (byte === NEWLINE) this.#line++;
      } else if (byte === QUOTE) {
        inString = true;
        opened = at + 1;
      } else if (byte === NEWLINE) this.#line++;
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
        const key = this.#below > 0 ? undefined : this.#containerKey(opened, closed);
        if (key === undefined) this.#below++;
        else this.#open(at, byte === OPEN_LIST, key, pieces);
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
        if (this.#below > 0) this.#below--;
        else this.#close(at, pieces);
      } else if (byte === COMMA && this.#below === 0) this.#mayCut(at, pieces);
    }
    this.#scanned = at;
    this.#inString = inString;
    this.#stringBounds = [opened, closed];
    return pieces;
  }

  end(): Piece[] {
    const pieces: Piece[] = [];
    if (this.#frames.length > 0) return [{ ...this.#piece(this.#length, NOTHING), unfinished: true }];
    this.#stray(this.#length, pieces);
    return pieces;
  }

  #append(chunk: Buffer): void {
    const shift = this.#from;
    const held = this.#buffer.subarray(shift, this.#length);
    if (held.length + chunk.length > this.#buffer.length)
      this.#buffer = Buffer.allocUnsafe(Math.ceil(1.5 * held.length) + chunk.length);
    if (shift > 0 || held.buffer !== this.#buffer.buffer || held.byteOffset !== this.#buffer.byteOffset)
      held.copy(this.#buffer);
    this.#length = held.length + chunk.copy(this.#buffer, held.length);
    this.#from = 0;
    this.#scanned -= shift;
    this.#stringBounds = [this.#stringBounds[0] - shift, this.#stringBounds[1] - shift];
    for (const frame of this.#frames) {
      frame.start -= shift;
      frame.containers = frame.containers.map(([from, to]) => [from - shift, to - shift]);
    }
  }

  /** In an object, the last string before a bracket is its key. Empty in a list, and undefined for no container. */
  #containerKey(from: number, to: number): string | undefined {
    if (this.#frames.length >= MAX_FRAMES) return undefined;
    if (this.#frames.at(-1)?.isList ?? true) return '';
    const key = from >= 0 && this.#keyLengths.has(to - from) ? this.#buffer.toString('utf8', from, to) : '';
    return this.#splitKeys.keys.has(key) ? key : undefined;
  }

  #open(at: number, isList: boolean, key: string, pieces: Piece[]): void {
    if (this.#frames.length === 0) this.#stray(at, pieces);
    const held = this.#frames.some((frame) => !frame.isList) && !this.#splitKeys.selfContained.has(key);
    this.#frames.push({
      isList,
      start: at,
      limit: held ? this.#limits.first : this.#limits.next,
      kept: [],
      containers: [],
    });
  }

  #close(at: number, pieces: Piece[]): void {
    const frame = this.#frames.pop();
    const holder = this.#frames.at(-1);
    if (frame && holder && !holder.isList) holder.containers.push([frame.start, at + 1]);
    if (frame && !holder) pieces.push(this.#take(at + 1, at + 1, NOTHING, []));
  }

  /** Between documents there may be commas and space. Anything else is a piece, which will not parse. */
  #stray(to: number, pieces: Piece[]): void {
    const piece = this.#take(to, to, NOTHING, []);
    if (/[^\s,\ufeff]/.test(piece.bytes.toString())) pieces.push(piece);
  }

  #mayCut(at: number, pieces: Piece[]): void {
    const frames = this.#frames;
    const last = frames.at(-1);
    if (!last?.isList || at - last.start < last.limit) return;
    if (this.#repeated > FREE_OPENING_BYTES && at - last.start < this.#repeated) return;
    const opening = frames.flatMap((frame, depth) =>
      frame.isList ? [Buffer.from('[')] : this.#keep(frame, frames[depth + 1]?.start ?? at),
    );
    const closing = frames.map((frame) => (frame.isList ? ']' : '}')).reverse();
    pieces.push(this.#take(at, at + 1, Buffer.from(closing.join('')), opening));
    for (const frame of frames) frame.start = at + 1;
    last.limit = this.#limits.next;
  }

  /** An object's text up to its open container. */
  #keep(frame: Frame, to: number): Buffer[] {
    let from = frame.start;
    for (const [start, end] of frame.containers.splice(0)) {
      frame.kept.push(Buffer.from(this.#buffer.subarray(from, start)), NULL);
      from = end;
    }
    if (from < to) frame.kept.push(Buffer.from(this.#buffer.subarray(from, to)));
    return frame.kept;
  }

  #piece(to: number, closing: Buffer): Piece {
    const opening = Buffer.concat(this.#opening);
    const bytes = Buffer.concat([opening, this.#buffer.subarray(this.#from, to), closing]);
    // Without its line breaks, what is repeated does not shift the lines that follow it.
    for (let at = opening.indexOf(NEWLINE); at >= 0; at = opening.indexOf(NEWLINE, at + 1)) bytes[at] = 0x20;
    return { bytes, line: this.#pieceLine };
  }

  #take(to: number, next: number, closing: Buffer, opening: Buffer[]): Piece {
    const piece = this.#piece(to, closing);
    this.#from = next;
    this.#opening = opening;
    this.#repeated = opening.reduce((sum, part) => sum + part.length, 0);
    this.#pieceLine = this.#line;
    return piece;
  }
}
