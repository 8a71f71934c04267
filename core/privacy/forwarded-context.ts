// Grounds that another sri sent are trusted no more than any other record.
import { z } from 'zod';
import { Rejection } from '../util/errors.js';
import { type Grounds, groundsSchema } from '../model/forwarded.js';
import type { Redaction } from './redaction.js';

let compiled: typeof groundsSchema | undefined;

export function admitGrounds(sent: unknown, redaction: Redaction): Grounds {
  const { data } = (compiled ??= z.compile(groundsSchema)).safeParse(sent);
  if (!data) throw new Rejection('its skill definitions are malformed');
  const { capabilities, ...named } = data;
  const sightings = named.sightings.filter((each) => ![each.path, each.real_path].some((at) => redaction.excludes(at)));
  const versions = named.versions.filter(({ digest }) => sightings.some((each) => each.digest === digest));
  return {
    ...redaction.all({ ...named, sightings, versions }),
    capabilities: capabilities.map((each) => ({ ...each, adapter: redaction.text(each.adapter) })),
  };
}
