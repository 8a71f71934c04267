// Compiles one item of `ignore`.
import type { IgnoredItem } from '../../model/stated-file.js';
import type { Bundle } from '../bundled-paths.js';
import { MODIFIERS, compileAction, verbsOf } from './actions.js';
import type { YamlLocation } from './location.js';
import type { IgnoredAction } from './schema.js';
import { normalized, patternFor } from './targets.js';

export function compileIgnored(
  item: string | IgnoredAction,
  location: YamlLocation,
  bundle: Bundle,
): Pick<IgnoredItem, 'targets' | 'pattern'> | undefined {
  if (typeof item === 'string')
    return { targets: [normalized(item), patternFor(item === 'user' ? 'question' : 'tool', item).target] };
  const hasAction = verbsOf(item).length > 0 || MODIFIERS.some((key) => item[key] !== undefined);
  if (item.skill_line !== undefined && !hasAction) return {};
  const pattern = compileAction(item, location, bundle);
  return pattern && { pattern };
}
