// Decides which values of shell variables may be expanded. Any other could be a secret, and would end up inside a path.
import { isPlainPath } from './operand.js';

const SECRET_NAME =
  /secret|token|passw|passphrase|credential|(?:^|_)(?:pass|pwd|pw|pat|auth|pin|otp|salt|sig)(?:_|$)|key$|key_/i;
/** Such a variable holds where a secret is, and not the secret. */
const LOCATION_NAME = /_(?:dir|path|file|folder|root|home)$/i;
/** Lower-case words, as in the names of skills and folders; options; small numbers; dates; and versioned programs. */
const PLAIN_WORD =
  /^(?:(?:-{1,2}|\.)?[a-z]{1,20}(?:[-_:/\\][a-z]{1,20}){0,6}(?:\/\*{0,2}){0,2}|-[a-zA-Z]{1,3}|\d{1,3}|\d{4}-\d\d-\d\d|(?:python|pip)[23](?:\.\d{1,2})?|[.~*]|\.\.|\0|)$/;

const isPlainPart = (part: string): boolean => PLAIN_WORD.test(part) || isPlainPath(part);

/** Whether the value is made of paths and plain words, and its name does not say that it is a secret. */
export function isSafeToExpand(name: string, value: string): boolean {
  if (SECRET_NAME.test(name) && !LOCATION_NAME.test(name)) return false;
  // A path may have spaces in it.
  return isPlainPath(value.replaceAll(' ', '_')) && /^[/~\0]|^[A-Za-z]:/.test(value)
    ? true
    : value.split(/\s+/).every(isPlainPart);
}
