// Hashes a prompt with this machine's key, so that equal tasks can be told without their text.
import { createHmac, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** The key stays outside the store, so that someone who can query the hashes cannot test guesses against them. */
function keyIn(stateFolder: string): Buffer {
  const file = path.join(stateFolder, 'prompt.key');
  if (!fs.existsSync(file)) {
    const fresh = `${file}.${process.pid}`;
    fs.mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
    try {
      fs.writeFileSync(fresh, randomBytes(32), { mode: 0o600, flush: true });
      // Unlike a rename, a link never replaces the key that another process has just made.
      fs.linkSync(fresh, file);
    } catch (error) {
      if (!fs.existsSync(file)) throw error;
    } finally {
      if (fs.existsSync(fresh)) fs.rmSync(fresh);
    }
  }
  return fs.readFileSync(file);
}

export function promptHasher(stateFolder: string): (prompt: string) => string {
  const key = keyIn(stateFolder);
  return (prompt) => createHmac('sha256', key).update(prompt.trim()).digest('hex').slice(0, 16);
}
