// In code mode the model calls one tool, `exec`, whose input is JavaScript that calls the real tools.
import { type AnyNode, parse } from 'acorn';
import { simple } from 'acorn-walk';
import { patchPaths } from '../../../core/agents.js';
import { describeCall, isShellTool } from './tools.js';

/** The files that the script's patches name. A refused patch leaves no other trace. */
export const patchTargets = (script: string, cwd: string | undefined): string[] =>
  script.includes('*** Begin Patch') ? patchPaths(script.replace(/\\r|\\n/g, '\n'), cwd) : [];

/** The value of an expression made of literals and of constants declared before it. */
function constant(node: AnyNode | null | undefined, constants: ReadonlyMap<string, unknown>): unknown {
  const joined = (parts: unknown[]): string | undefined =>
    parts.every((part) => typeof part === 'string') ? parts.join('') : undefined;
  switch (node?.type) {
    case 'Literal':
      return node.value;
    case 'Identifier':
      return constants.get(node.name);
    case 'BinaryExpression':
      return node.operator === '+'
        ? joined([constant(node.left, constants), constant(node.right, constants)])
        : undefined;
    case 'TemplateLiteral':
      return joined(
        node.quasis.flatMap((quasi, at) => [
          quasi.value.cooked,
          quasi.tail ? '' : constant(node.expressions[at], constants),
        ]),
      );
    case 'ArrayExpression':
      return node.elements.map((element) => constant(element, constants));
    case 'ObjectExpression':
      return Object.fromEntries(
        node.properties.flatMap((each) =>
          each.type === 'Property'
            ? [
                [
                  each.key.type === 'Identifier' ? each.key.name : constant(each.key, constants),
                  constant(each.value, constants),
                ],
              ]
            : [],
        ),
      );
    default:
      return undefined;
  }
}

/** The calls that a script spells out, for rollouts that have no record of them. */
export function scriptedCalls(script: string, cwd: string | undefined): ReturnType<typeof describeCall>[] {
  const constants = new Map<string, unknown>();
  const calls: ReturnType<typeof describeCall>[] = [];
  try {
    simple(
      parse(script, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true }),
      {
        VariableDeclarator({ id, init }) {
          if (id.type === 'Identifier') constants.set(id.name, constant(init, constants));
        },
        CallExpression({ callee, arguments: [argument] }) {
          if (callee.type !== 'MemberExpression' || callee.property.type !== 'Identifier') return;
          const tool = callee.property.name;
          if (isShellTool(tool) || /^(apply_patch|update_plan|request_user_input\w*|\w*spawn_agent)$/.test(tool))
            calls.push(describeCall(tool, constant(argument, constants), cwd));
        },
      },
    );
  } catch {
    // A script that does not parse did not run.
    return [];
  }
  return calls;
}
