// Reads and writes the URL, which holds every view and filter so that each can be linked to.
import { useMemo } from 'react';
// These hooks give the raw URL. The router's own hooks decode it, which corrupts text that holds a "%".
import { navigate, usePathname, useSearch } from 'wouter/use-browser-location';

export type Params = Record<string, string | number | boolean | null | undefined>;

/** Adds a query string to a path, without the empty parameters. */
export function withParams(path: string, params: Params): string {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== '' && value !== false);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

export const currentParams = (): Params => Object.fromEntries(new URLSearchParams(location.search));

export function useParams(): Record<string, string | undefined> {
  const search = useSearch();
  return useMemo(() => Object.fromEntries(new URLSearchParams(search)), [search]);
}

export const setParams = (changes: Params, replace = false): void =>
  navigate(withParams(location.pathname, { ...currentParams(), ...changes }), { replace });

export function usePathParts(): string[] {
  const parts = usePathname().split('/').filter(Boolean);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}

export const pathTo = (...parts: string[]): string => `/${parts.map(encodeURIComponent).join('/')}`;
