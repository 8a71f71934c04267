// Finds the checkouts of its repository that a session worked in, and a skill's folder in each of them.
import { type Checkout, checkoutOf, checkoutsAround, inMainCheckout, repositoryOf } from '../../util/checkouts.js';
import { unique } from '../../util/lists.js';
import { isWithin } from '../../util/paths.js';
import type { Call } from './calls.js';
import { type OrderedEvent, ofType } from './order.js';

/** The checkouts that were seen on disk, and the worktrees that the session itself names. */
export const checkoutsKnown = (events: readonly OrderedEvent[], seen: readonly Checkout[] = []): Checkout[] => [
  ...seen,
  ...ofType(events, 'session.started').flatMap(({ fact: { worktree } }) =>
    worktree ? { path: worktree.path, repository: repositoryOf(worktree.repository, seen) as string } : [],
  ),
];

export function checkoutsUsed(project: string | null, calls: readonly Call[], known?: readonly Checkout[]): Checkout[] {
  const repository = repositoryOf(project, known);
  if (project === null || repository === null) return [];
  const around = checkoutsAround(project, known);
  // A worktree that is named after its branch, such as `.worktrees/fix/login`, is more than one folder deep.
  if (project.includes('.worktrees/') && !around.some(({ path }) => path !== repository && isWithin(project, path)))
    around.push({ path: project, repository });
  const used = new Map([[repository, { path: repository, repository }]]);
  const note = (path: string): void => {
    const checkout = checkoutOf(path, around);
    if (checkout?.repository === repository) used.set(checkout.path, checkout);
  };
  note(project);
  for (const { steps } of calls)
    for (const { script, reads, uses, imports } of steps) {
      if (script) note(script);
      for (const paths of [reads, uses, imports]) paths?.forEach(note);
    }
  return [...used.values()];
}

/** A folder, and the same folder in each of the other checkouts. */
export function copiesOf(folder: string, checkouts: readonly Checkout[]): string[] {
  const main = inMainCheckout(folder, checkouts);
  const copies = checkouts.flatMap(({ path, repository }) =>
    isWithin(main, repository) ? path + main.slice(repository.length) : [],
  );
  return unique([folder, ...copies]);
}
