// A location in expectations.yaml, which adds its errors to a list that the whole file shares.
import type { OneOrMore } from './schema.js';

export type Path = readonly PropertyKey[];

export interface Issue {
  path: Path;
  message: string;
}

export class YamlLocation {
  readonly path: Path;
  private readonly errors: Issue[];

  constructor(errors: Issue[], path: Path = []) {
    this.errors = errors;
    this.path = path;
  }

  at(...keys: Path): YamlLocation {
    return new YamlLocation(this.errors, [...this.path, ...keys]);
  }

  /** Returns undefined, so that a compiler can report and give up in one statement. */
  error(message: string): undefined {
    this.errors.push({ path: this.path, message });
    return undefined;
  }

  /** The items of a list with their locations. One item may be written without a list around it. */
  items<Item>(value: OneOrMore<Item> | null | undefined): [Item, YamlLocation][] {
    if (value == null) return [];
    return Array.isArray(value) ? value.map((item, at) => [item, this.at(at)]) : [[value, this]];
  }
}
