// Checks and redacts the context that another sri sent, which is trusted no more than any other record.
import { z } from 'zod';
import { Rejection } from '../util/errors.js';
import { type ForwardedContext, forwardedContextSchema } from '../model/forwarded.js';
import type { Redaction } from './redaction.js';

let compiled: typeof forwardedContextSchema | undefined;

export function admitForwardedContext(sent: unknown, redaction: Redaction): ForwardedContext {
  const { data } = (compiled ??= z.compile(forwardedContextSchema)).safeParse(sent);
  if (!data) throw new Rejection('its skill definitions are malformed');
  const { capabilities, ...named } = data;
  const sightings = named.sightings.filter((each) => ![each.path, each.real_path].some((at) => redaction.excludes(at)));
  const isSeen = (digest: string, among: typeof sightings): boolean => among.some((each) => each.digest === digest);
  // A version that is known only from a session has no sighting.
  const versions = named.versions.filter(
    ({ digest, stated }) => isSeen(digest, sightings) || (stated && !isSeen(digest, named.sightings)),
  );
  named.checkouts &&= named.checkouts.filter((each) => !redaction.excludesAny(each));
  return {
    ...redaction.all({ ...named, sightings, versions }),
    capabilities: capabilities.map((each) => ({ ...each, adapter: redaction.text(each.adapter) })),
  };
}
