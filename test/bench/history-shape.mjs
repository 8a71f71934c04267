// The shape of a real history: two thirds of its bytes are in sessions with no skill, and few turns load one.
import fs from 'node:fs';
import path from 'node:path';

export const TURNS = 10;

export const isSkillTurn = (session, turn) => session % 3 === 0 && (turn === 3 || turn === 7);

/** Writes one session after another until the history has its size. */
export function writeSessions(folder, megabytes, textOf) {
  fs.mkdirSync(folder, { recursive: true });
  let [sessions, runs] = [0, 0];
  for (let bytes = 0; bytes < megabytes * 1e6; sessions++) {
    const text = textOf(sessions);
    fs.writeFileSync(path.join(folder, `session-${sessions}.jsonl`), text);
    bytes += Buffer.byteLength(text);
    for (let turn = 0; turn < TURNS; turn++) if (isSkillTurn(sessions, turn)) runs++;
  }
  return { sessions, runs };
}
