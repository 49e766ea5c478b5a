import { Button, Group, Stack } from '@mantine/core';
import type { FormEvent, ReactNode } from 'react';
import { Failure } from '../ui/failure.tsx';

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  function submit(event: FormEvent) {
    event.preventDefault();
    // React bubbles events through portals, so a dialog's submit would also submit the form that opened it.
    event.stopPropagation();
    onSubmit();
  }
  return (
    <form noValidate onSubmit={submit}>
      <Stack>{children}</Stack>
    </form>
  );
}

interface DialogFormProps {
  action: { mutate: () => void; isPending: boolean; error: Error | null };
  submit: string;
  onCancel: () => void;
  children: ReactNode;
}

export const DialogForm = ({ action, submit, onCancel, children }: DialogFormProps) => (
  <Form onSubmit={action.mutate}>
    {children}
    <Failure error={action.error} />
    <Group justify="end" gap="xs">
      <Button variant="default" onClick={onCancel}>
        Cancel
      </Button>
      <Button type="submit" loading={action.isPending}>
        {submit}
      </Button>
    </Group>
  </Form>
);
