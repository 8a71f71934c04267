// Reads the token and the CA certificate that forwarding uses.
import fs from 'node:fs';
import { UserError, causeOf } from '../../../core/util/errors.js';

function read(file: string | number, name: string, what: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    throw new UserError(`Cannot read the ${what} from ${name}: ${causeOf(error)}.`);
  }
}

/** `-` is standard input. */
export function readToken(file: string): string {
  const name = file === '-' ? 'standard input' : file;
  const token = read(file === '-' ? 0 : file, name, 'token').trim();
  if (/^[\w.@~+/=-]+$/.test(token)) return token;
  const cause =
    token === '' ? 'it is empty' : token.includes('\0') ? 'it is not saved as UTF-8' : 'it holds other text';
  throw new UserError(
    `There is no token in ${name}: ${cause}.`,
    'Save only the one line that `sri token create NAME --role ingest` printed on the server.',
  );
}

export function readAuthority(file: string): string {
  const pem = read(file, file, 'certificate');
  if (!pem.includes('-----BEGIN CERTIFICATE-----')) throw new UserError(`${file} holds no certificate in PEM form.`);
  return pem;
}
