import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { lastingNodePath } from '../../../core/install/node-path.js';
import { Sandbox } from '../../support/sandbox.js';

test('Node is kept by a link that outlasts an upgrade, and never by one that ends with the shell', () => {
  const box = new Sandbox();
  const node = box.write('brew/Cellar/node@22/22.1.0/bin/node', '');
  const link = (name, target) => {
    const file = path.join(box.home, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.symlinkSync(target, file);
    return file;
  };
  const onPath = (file) => lastingNodePath({ home: box.home, env: { PATH: path.dirname(file) } }, node);
  expect(onPath(link('fnm_multishells/1/bin/node', node))).toBe(node);
  expect(onPath(box.write('other/node', ''))).toBe(node);
  const inBin = link('brew/bin/node', node);
  expect(onPath(inBin)).toBe(inBin);
  const opt = link('brew/opt/node@22', path.dirname(path.dirname(node)));
  expect(onPath(inBin)).toBe(path.join(opt, 'bin/node'));
});
