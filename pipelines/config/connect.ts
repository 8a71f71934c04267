// Adds the forward exporter to the user's config, or takes it out, and leaves the rest of the file as it was written.
import fs from 'node:fs';
import path from 'node:path';
import YAML, { type Document, isMap, isScalar, isSeq } from 'yaml';
import { writeAtomically } from '../../core/install/write.js';
import { UserError, causeOf } from '../../core/util/errors.js';
import { type Host, stateFolder } from '../../core/plugin/host.js';
import { packageFile } from '../../core/util/package-files.js';
import { loadConfig } from './load.js';
import { CONFIG_NAME, defaultConfig, locateConfig, ownConfig } from './locate.js';

const ID = 'forward';
const STYLE = { lineWidth: 0, flowCollectionPadding: false };

interface Where {
  /** The value of `--config`. */
  file?: string;
  host: Host;
}

export interface Connection {
  servers: string[];
  token: string;
  ca: string | undefined;
}

const keptFiles = (host: Host): { token_file: string; ca_file: string } => ({
  token_file: path.join(stateFolder(host), 'forward.token'),
  ca_file: path.join(stateFolder(host), 'forward-ca.pem'),
});

/** A link is followed, so that a config kept among dotfiles stays there. */
function replaceFile(file: string, content: string): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    const exists = fs.existsSync(file);
    writeAtomically(exists ? fs.realpathSync(file) : file, content, exists ? fs.statSync(file).mode & 0o777 : 0o600);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`);
  }
}

async function openConfig(where: Where): Promise<{ file: string; document: Document; pipelines: string[] }> {
  const { pipelines } = await loadConfig(where);
  const used = locateConfig(where);
  const packaged = used === packageFile(CONFIG_NAME);
  return {
    file: packaged ? ownConfig(where.host) : used,
    document: YAML.parseDocument(packaged ? defaultConfig() : fs.readFileSync(used, 'utf8')),
    pipelines: pipelines.map(({ name }) => name),
  };
}

/** Works on plain values, since a pipeline or its list may be an alias of another. */
function setListed(document: Document, pipeline: string, listed: boolean): void {
  const written = (document.toJS({ merge: true }) as Record<string, Record<string, { exporters?: string[] }>>)
    .pipelines;
  const now = written?.[pipeline]?.exporters ?? [];
  if (now.includes(ID) === listed) return;
  const node = document.getIn(['pipelines', pipeline], true);
  if (!isMap(node)) throw new UserError(`The pipeline ${pipeline} is an alias, so edit its "exporters" by hand.`);
  const list: unknown = node.get('exporters', true);
  if (!isSeq(list)) {
    const ids = listed ? [...now, ID] : now.filter((id) => id !== ID);
    node.set('exporters', document.createNode(ids, { flow: true }));
  } else if (listed) list.add(document.createNode(ID));
  else list.items = list.items.filter((item) => !isScalar(item) || item.value !== ID);
}

/** Resolves to the config file. The token is kept beside the store, never in the config. */
export async function saveConnection({ servers, token, ca }: Connection, where: Where): Promise<string> {
  const { file, document, pipelines } = await openConfig(where);
  const { token_file, ca_file } = keptFiles(where.host);
  const section: unknown = document.get('exporters', true);
  if (!isMap(section)) {
    // The comments in an empty section belong to its null.
    const commentBefore = isScalar(section) ? (section.comment ?? section.commentBefore) : undefined;
    document.set('exporters', Object.assign(document.createNode({}), { commentBefore }));
  }
  const earlier: unknown = document.getIn(['exporters', ID, 'timeout_ms']);
  const options = { servers, token_file, ca_file: ca && ca_file, timeout_ms: earlier };
  document.setIn(['exporters', ID], document.createNode(options));
  for (const pipeline of pipelines) setListed(document, pipeline, true);
  replaceFile(token_file, `${token}\n`);
  if (ca) replaceFile(ca_file, ca);
  replaceFile(file, document.toString(STYLE));
  return file;
}

/** Resolves to the config file, or to undefined if it has no connection. */
export async function removeConnection(where: Where): Promise<string | undefined> {
  const { file, document, pipelines } = await openConfig(where);
  if (!document.hasIn(['exporters', ID])) return undefined;
  document.deleteIn(['exporters', ID]);
  for (const pipeline of pipelines) setListed(document, pipeline, false);
  replaceFile(file, document.toString(STYLE));
  for (const kept of Object.values(keptFiles(where.host))) fs.rmSync(kept, { force: true });
  return file;
}
