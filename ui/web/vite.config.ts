// Builds the web app into dist/ui/web.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { type Plugin, defineConfig } from 'vite';

/** `build.license` gathers the licences of the bundled code, but not the font's. */
const fontLicence: Plugin = {
  name: 'font-licence',
  generateBundle() {
    const source = readFileSync(createRequire(import.meta.url).resolve('@fontsource-variable/inter/LICENSE'));
    this.emitFile({ type: 'asset', fileName: 'license-inter.txt', source });
  },
};

export default defineConfig({
  logLevel: 'warn',
  plugins: [fontLicence],
  resolve: { alias: { 'csv-stringify/sync': 'csv-stringify/browser/esm/sync' } },
  build: {
    outDir: '../../dist/ui/web',
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: address.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    // Libraries say "use client" for server-side rendering, which this app does not use.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
