import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, filesUnder } from '../support/sandbox.js';

const holding = (pattern) =>
  filesUnder(path.join(ROOT, 'ui')).filter(
    (file) => /\.tsx?$/.test(file) && pattern.test(fs.readFileSync(file, 'utf8')),
  );

test('no face makes a component itself', () => expect(holding(/pipelines\/container\.js/)).toEqual([]));

test('no face shortens ids its own way', () => expect(holding(/(const|function) short(Run|Version)/)).toEqual([]));
