import { readFileSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';

/** `build.license` lists scripts only. */
const fontLicence: Plugin = {
  name: 'font-licence',
  generateBundle() {
    const source = readFileSync(new URL(import.meta.resolve('@fontsource-variable/inter/LICENSE')));
    this.emitFile({ type: 'asset', fileName: 'font-licence.txt', source });
  },
};

export default defineConfig({
  root: 'src/web',
  base: './',
  logLevel: 'warn',
  plugins: [fontLicence],
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    license: { fileName: 'licences.md' },
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
  },
});
