/** Well above the longest lines that agents write, which hold images and whole files. */
export const MAX_LINE_BYTES = 128 * 1024 * 1024;
export const TOO_LONG = `longer than ${MAX_LINE_BYTES >> 20} MB`;

const NEWLINE = 0x0a;

/** `line` is undefined when it is longer than the limit. `position` is the offset of its first byte. */
export type OnLine = (line: Buffer | undefined, position: number) => void;

/** Splits bytes into lines, holding no more than one line at a time. */
export class LineSplitter {
  /** The offset just past the last whole line. */
  offset: number;
  readonly #limit: number;
  #parts: Buffer[] = [];
  #length = 0;

  constructor(offset: number, limit = MAX_LINE_BYTES) {
    this.offset = offset;
    this.#limit = limit;
  }

  push(chunk: Buffer, onLine: OnLine): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (this.#length === 0 && end - start <= this.#limit) {
        const position = this.offset;
        this.offset += end - start + 1;
        onLine(chunk.subarray(start, end), position);
      } else {
        this.#hold(chunk.subarray(start, end));
        this.#emit(onLine, 1);
      }
      start = end + 1;
    }
    // A copy, since the chunk's memory may be used again.
    if (start < chunk.length) this.#hold(Buffer.from(chunk.subarray(start)));
  }

  /** What follows the last newline. */
  get rest(): Buffer | undefined {
    if (this.#length > this.#limit) return undefined;
    return this.#parts.length === 1 ? this.#parts[0] : Buffer.concat(this.#parts);
  }

  /** Takes what follows the last newline for a whole line. */
  end(onLine: OnLine): void {
    if (this.#length > 0) this.#emit(onLine, 0);
  }

  #hold(part: Buffer): void {
    this.#length += part.length;
    if (this.#length > this.#limit) this.#parts = [];
    else this.#parts.push(part);
  }

  #emit(onLine: OnLine, newline: number): void {
    const [line, position] = [this.rest, this.offset];
    this.offset += this.#length + newline;
    this.#parts = [];
    this.#length = 0;
    onLine(line, position);
  }
}
