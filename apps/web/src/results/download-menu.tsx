import { Button, Menu } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { body } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { inRun, type Run } from '../api/runs.ts';
import { FailureDialog } from '../ui/failure.tsx';
import { saveFile } from '../ui/files.ts';

const FILES = [
  { format: 'html', ending: 'html', label: 'Report, as one web page' },
  { format: 'csv', ending: 'csv', label: 'Spreadsheet (CSV)' },
  { format: 'markdown', ending: 'md', label: 'Markdown' },
  { format: 'junit', ending: 'xml', label: 'JUnit' },
  { format: 'json', ending: 'json', label: 'JSON' },
  { format: undefined, ending: 'jsonl', label: 'Signed audit file' },
] as const;

// A plain link cannot carry the token, so the file is fetched and then handed to the browser.
async function download(run: Run, { format, ending }: (typeof FILES)[number]) {
  const path = { runId: run.id };
  const file = format
    ? await body(api.GET('/v1/runs/{runId}/report', { params: { path, query: { format } }, parseAs: 'blob' }))
    : await body(api.GET('/v1/runs/{runId}/export', { ...inRun(run.id), parseAs: 'blob' }));
  saveFile(`${run.suiteName} run ${run.number}.${ending}`, file);
}

export function DownloadMenu({ run }: { run: Run }) {
  const saving = useMutation({ mutationFn: (file: (typeof FILES)[number]) => download(run, file) });
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" size="xs" loading={saving.isPending} rightSection={<IconChevronDown size={14} />}>
            Download
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {FILES.map((file) => (
            <Menu.Item key={file.ending} onClick={() => saving.mutate(file)}>
              {file.label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <FailureDialog action={saving} />
    </>
  );
}
