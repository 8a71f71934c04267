// Parses the query parameters that several routes share.
import { z } from 'zod';
import { ADHERENCES, STAGES, VERDICTS } from '../../../core/model/vocabulary.js';
import { TIME_HELP, timeOf } from '../../shared/time.js';

export const word = z.string().min(1).max(2048);

export const flag = z.enum(['true', 'false']).transform((value) => value === 'true');

export const time = z.string().transform(timeOf).pipe(z.number(TIME_HELP));

/** `a,b` or the parameter twice. */
const several = z.union([z.string(), z.array(z.string())]).transform((given) => [given].flat().join().split(','));

export const RUN_SCOPE = {
  skill: word.optional().describe("With or without its plugin's prefix"),
  agent: word.optional(),
  sender: word.optional().describe('On a team server, the name of the token that sent it'),
  project: word.optional().describe("A path, with the folders below it, or a project folder's name, in any case"),
  since: time.optional().describe('An age (7d) or an ISO date'),
};

export const RUN_FILTER = {
  ...RUN_SCOPE,
  until: time.optional().describe('An age or an ISO date; only runs that began before it'),
  session: word.optional(),
  verdict: several
    .pipe(z.array(z.enum(VERDICTS)))
    .optional()
    .describe(`Any of ${VERDICTS.join(', ')}, with commas`),
  adherence: several
    .pipe(z.array(z.enum(ADHERENCES)))
    .optional()
    .describe(`Any of ${ADHERENCES.join(', ')}, with commas`),
  boundary: z.enum(STAGES).optional().describe('The first boundary'),
  finding: word.optional().describe("The `message` of an item of the overview's `attention`"),
  friction: flag.optional().describe('Whether the run had friction, apart from the steps that failed it'),
};
