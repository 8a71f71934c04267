// Runs tree-sitter's PowerShell grammar. It loads only asynchronously, so it has a thread, for which the caller waits.
import { createRequire } from 'node:module';
import type { MessagePort, Worker } from 'node:worker_threads';

/** A node without the wrappers that the grammar adds for each level of operator precedence. */
export interface RawNode {
  type: string;
  start: number;
  end: number;
  /** The node is or holds a syntax error. */
  broken: boolean;
  children: RawNode[];
}

const TIMEOUT_MS = 20_000;
const MAX_TIMEOUTS = 3;

/** The thread's code is text, so that it needs no file of its own in the bundle. */
const THREAD = `
const { library, grammar, port, answered } = require('node:worker_threads').workerData;
const SKIPPED = new Set(['comment', 'command_argument_sep', 'empty_statement']);
function plain(node) {
  const { type } = node;
  const children = node.children.map(plain).filter((child) => !SKIPPED.has(child.type));
  if (children.length === 1 && type.endsWith('_expression')) return children[0];
  return { type, start: node.startIndex, end: node.endIndex, broken: node.hasError, children };
}
const loading = (async () => {
  const { Parser, Language } = require(library);
  await Parser.init();
  return new Parser().setLanguage(await Language.load(grammar));
})();
loading.catch(() => {});
port.on('message', async (source) => {
  let tree;
  try {
    tree = (await loading).parse(source);
    port.postMessage(JSON.stringify(plain(tree.rootNode)));
  } catch {
    port.postMessage('');
  }
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
  tree?.delete();
});`;

interface Thread {
  worker: Worker;
  port: MessagePort;
  answered: Int32Array;
  receive(): unknown;
}

let thread: Thread | undefined;
let timeouts = 0;

function start(): Thread {
  const require = createRequire(import.meta.url);
  // V8 would spend most of a minute optimizing the grammar's lexer, and the process could not exit until it was done.
  (require('node:v8') as typeof import('node:v8')).setFlagsFromString('--liftoff-only');
  const threads = require('node:worker_threads') as typeof import('node:worker_threads');
  const { port1: port, port2 } = new threads.MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const library = require.resolve('@vscode/tree-sitter-wasm');
  const grammar = require.resolve('@vscode/tree-sitter-wasm/wasm/tree-sitter-powershell.wasm');
  const workerData = { library, grammar, port: port2, answered };
  const worker = new threads.Worker(THREAD, { eval: true, execArgv: [], workerData, transferList: [port2] });
  worker.on('error', () => {
    if (thread?.worker === worker) thread = undefined;
  });
  worker.unref();
  return { worker, port, answered, receive: () => threads.receiveMessageOnPort(port)?.message };
}

/** The syntax tree, or undefined if the parser failed. The first call starts the thread. */
export function rawTreeOf(source: string): RawNode | undefined {
  if (timeouts >= MAX_TIMEOUTS) return undefined;
  thread ??= start();
  Atomics.store(thread.answered, 0, 0);
  thread.port.postMessage(source, []);
  const deadline = performance.now() + TIMEOUT_MS;
  // The notice of the previous answer may come late, so only the flag counts.
  while (Atomics.load(thread.answered, 0) === 0 && performance.now() < deadline)
    Atomics.wait(thread.answered, 0, 0, deadline - performance.now());
  const answer = thread.receive();
  if (typeof answer === 'string') return answer === '' ? undefined : (JSON.parse(answer) as RawNode);
  timeouts++;
  void thread.worker.terminate();
  thread = undefined;
  return undefined;
}
