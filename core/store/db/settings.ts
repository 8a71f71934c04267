// Reads and writes the store's key-value settings.
import type { Reader, Transaction } from './connection.js';

export async function readSetting(db: Reader, name: string): Promise<string | undefined> {
  return (await db.all<{ value: string }>('select value from state.settings where name = $1', [name]))[0]?.value;
}

export async function writeSetting(db: Transaction, name: string, value: string): Promise<void> {
  await db.run('insert or replace into state.settings values ($1, $2)', [name, value]);
}
