import { Button, FileButton } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { WritersOnly } from '../session/permissions.tsx';
import { FailureDialog } from '../ui/failure.tsx';
import { saveFile } from '../ui/files.ts';

interface FileButtonsProps<Contents> {
  /** The name that a download gets. */
  name: string;
  value?: Contents;
  read: (file: File) => Promise<Contents>;
  write: (contents: Contents) => Blob;
  onChange: (contents?: Contents) => void;
}

const quiet = { variant: 'default', size: 'xs' };

/** Uploads, downloads or clears one part of a form. A file that cannot be read changes nothing. */
export function FileButtons<Contents>({ name, value, read, write, onChange }: FileButtonsProps<Contents>) {
  const forgetFile = useRef<() => void>(null);
  const upload = useMutation({ mutationFn: read, onSuccess: (contents) => onChange(contents), gcTime: 0 });
  function choose(file: File | null) {
    if (file) upload.mutate(file);
    // Otherwise choosing the same file again, once it has been mended, would do nothing.
    forgetFile.current?.();
  }
  return (
    <>
      <WritersOnly>
        <FileButton resetRef={forgetFile} onChange={choose}>
          {(opens) => (
            <Button {...quiet} {...opens} loading={upload.isPending}>
              Upload
            </Button>
          )}
        </FileButton>
      </WritersOnly>
      {value && (
        <>
          <Button {...quiet} onClick={() => saveFile(name, write(value))}>
            Download
          </Button>
          <WritersOnly>
            <Button {...quiet} onClick={() => onChange()}>
              Clear
            </Button>
          </WritersOnly>
        </>
      )}
      <FailureDialog action={upload} />
    </>
  );
}
