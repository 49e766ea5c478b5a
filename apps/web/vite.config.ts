import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  cacheDir: '../../.cache/vite',
  logLevel: 'warn',
  // The content security policy takes fonts from the gateway only, so none may become a data URL.
  build: { outDir: '../../dist/web', emptyOutDir: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 800 },
});
