// Keeps the SQL page's query in the URL, and the text that is being typed in the tab's own storage.
import { navigate, useLocationProperty } from 'wouter/use-browser-location';
import { withParams } from '../../data/address.js';

/** A server refuses a long address. It is never sent the part after "#". */
const MAX_SENT_ADDRESS = 2000;
const DRAFT = 'sql-draft';

export function addressOf(sql: string): string {
  const address = withParams('/sql', { q: sql });
  return address.length > MAX_SENT_ADDRESS ? address.replace('?', '#') : address;
}

export const showQuery = (sql: string): void => navigate(addressOf(sql));

const queryInAddress = (): string =>
  new URLSearchParams(location.search).get('q') ?? new URLSearchParams(location.hash.slice(1)).get('q') ?? '';

/** The query whose result is shown. Empty if there is none. */
export const useShownQuery = (): string => useLocationProperty(queryInAddress);

export const saveDraft = (text: string): void =>
  sessionStorage.setItem(DRAFT, JSON.stringify({ text, editOf: queryInAddress() }));

/** The text last typed, unless the address now names another query than the one that it was an edit of. */
export function draftFor(shown: string): string | undefined {
  const draft = JSON.parse(sessionStorage.getItem(DRAFT) ?? '{}') as { text?: string; editOf?: string };
  return shown === '' || shown === draft.editOf ? draft.text : undefined;
}
