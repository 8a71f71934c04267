import { expect, test } from 'vitest';
import { fileKindOf } from '../../../core/model/file-kinds.js';

const PATHS = {
  test: `src/a.test.ts src/a.spec.jsx tests/helpers.py test_a.py conftest.py pkg/a_test.go spec/a_spec.rb __tests__/a.js
    src/main/ShopTest.java Shop.Tests/Cart.cs ShopUITests/Cart.swift cypress/login.js a.bats pkg/testdata/a.json`,
  source: `src/a.ts latest.py contest/a.go src/attestation.rs src/OpenApiSpec.ts src/testing.py protests/a.rb bin/run.sh`,
  document: 'README.md docs/specs/design.md tests/README.md notes.txt report.pdf',
  other:
    'package.json vitest.config.ts .eslintrc.cjs requirements-dev.txt CMakeLists.txt build.gradle.kts a.png Makefile',
};

test.each(Object.entries(PATHS))('files of the kind %s', (kind, paths) => {
  for (const path of paths.split(/\s+/)) expect(fileKindOf(path), path).toBe(kind);
});
