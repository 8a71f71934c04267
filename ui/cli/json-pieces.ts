// Serializes a value piece by piece, since a long run's JSON has tens of megabytes and need never be held whole.
import { isFields } from '../../core/util/json.js';

const ITEMS_IN_A_PIECE = 1000;

const isLongList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > ITEMS_IN_A_PIECE;

/** Joined, the pieces are what `JSON.stringify` gives. Only a long list is cut, at the top or one level down. */
export function* jsonPieces(value: unknown): Generator<string> {
  if (isLongList(value)) {
    for (let at = 0; at < value.length; at += ITEMS_IN_A_PIECE)
      yield (at === 0 ? '[' : ',') + JSON.stringify(value.slice(at, at + ITEMS_IN_A_PIECE)).slice(1, -1);
    yield ']';
  } else if (isFields(value) && Object.values(value).some(isLongList)) {
    const present = Object.entries(value).filter(([, field]) => field !== undefined);
    for (const [at, [name, field]] of present.entries()) {
      yield `${at === 0 ? '{' : ','}${JSON.stringify(name)}:`;
      yield* jsonPieces(field);
    }
    yield '}';
  } else yield JSON.stringify(value) ?? 'null';
}
