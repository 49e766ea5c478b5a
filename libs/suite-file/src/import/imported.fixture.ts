import { readSuiteFile } from '../read-suite-file.ts';
import { useScratch } from '../scratch.fixture.ts';
import { importFile, type ImportOptions } from './import-file.ts';

/** `imported` writes a file, imports it, and reads the printed suite back as a run would. */
export function useImports() {
  const writeBytes = useScratch();
  const write = (name: string, content: string | Uint8Array | object) =>
    writeBytes(
      name,
      typeof content === 'string' || ArrayBuffer.isView(content) ? (content as string) : JSON.stringify(content),
    );
  async function importedFrom(paths: string[], options?: ImportOptions) {
    const { yaml, notes } = await importFile(paths, options);
    return { ...(await readSuiteFile(write('imported.yaml', yaml), {})).suite, notes: notes.join('\n') };
  }
  const imported = (name: string, content: Parameters<typeof write>[1], options?: ImportOptions) =>
    importedFrom([write(name, content)], options);
  return { write, imported, importedFrom };
}
