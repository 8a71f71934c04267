// Shows a check's name, with its target as code if that is a path or a command.
import type { ReactNode } from 'react';
import { capitalized } from './format.js';

export function StepName({ name, target }: { name: string; target: string }): ReactNode {
  const at = name.indexOf(` ${target}`) + 1;
  if (at === 0 || /^(an?|the|another|source) /.test(target)) return capitalized(name);
  return (
    <>
      {capitalized(name.slice(0, at))}
      <code className="chip">{target}</code>
      {name.slice(at + target.length)}
    </>
  );
}
