// tsyringe with typed tokens: each key of `Parts` is a token, so the compiler checks what is registered and resolved.
import 'reflect-metadata';
import { type DependencyContainer, container as globalContainer, instanceCachingFactory } from 'tsyringe';

export class Container<Parts> {
  readonly #scope: DependencyContainer;
  readonly #tokens: string[];

  constructor(parent = globalContainer, tokens: readonly string[] = []) {
    this.#tokens = [...tokens];
    this.#scope = parent.createChildContainer();
  }

  /** A child sees its parent's parts, may replace them, and may have `More` of its own. */
  child<More = unknown>(): Container<Parts & More> {
    return new Container(this.#scope, this.#tokens);
  }

  add(parts: Partial<Parts>): this {
    for (const token of Object.keys(parts) as (keyof Parts & string)[])
      this.provide(token, [], () => parts[token] as Parts[typeof token]);
    return this;
  }

  /** The part is created on first use and only once, from the parts that it `needs`. */
  provide<Token extends keyof Parts & string, Needed extends keyof Parts & string>(
    token: Token,
    needs: readonly Needed[],
    create: (parts: Pick<Parts, Needed>) => Parts[Token],
  ): this {
    this.#tokens.push(token);
    this.#scope.register(token, { useFactory: instanceCachingFactory(() => create(this.pick(needs))) });
    return this;
  }

  resolve<Token extends keyof Parts & string>(token: Token): Parts[Token] {
    return this.#scope.resolve(token);
  }

  pick<Token extends keyof Parts & string>(tokens: readonly Token[]): Pick<Parts, Token> {
    return Object.fromEntries(tokens.map((token) => [token, this.resolve(token)])) as Pick<Parts, Token>;
  }

  resolveAll(): Parts {
    return this.pick(this.#tokens as (keyof Parts & string)[]) as Parts;
  }
}
