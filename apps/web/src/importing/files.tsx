import { FileInput, List, type FileInputProps } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { textOf } from '../ui/files.ts';
import { Notice } from '../ui/notice.tsx';
import { withQuotes } from '../ui/problem-text.ts';

export const sent = (files: File[]): Promise<Schemas['SentFile'][]> =>
  Promise.all(files.map(async (file) => ({ name: file.name, text: await textOf(file) })));

export const FilesField = (props: FileInputProps<true>) => (
  <FileInput
    multiple
    clearable
    clearButtonProps={{ 'aria-label': 'Clear' }}
    placeholder="Choose files"
    fileInputProps={{ 'aria-label': `${props.label as string}, to upload` }}
    {...props}
  />
);

/** A note names the CLI's option in brackets, which is of no use here. */
const withoutOption = (note: string) => note.replace(/ \(--\w+\)/, '');

export const ImportNotes = ({ notes }: { notes: string[] }) =>
  notes.length > 0 && (
    <Notice>
      <List size="sm" aria-label="Notes" style={{ overflowWrap: 'anywhere' }}>
        {notes.map((note) => (
          <List.Item key={note}>{withQuotes(withoutOption(note))}</List.Item>
        ))}
      </List>
    </Notice>
  );
