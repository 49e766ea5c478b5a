import { Button, Modal, type ButtonProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';

interface DialogButtonProps extends Omit<ButtonProps, 'children'> {
  label: string;
  title?: string;
  wide?: boolean;
  /** Mounted only while the dialog is open, so it starts afresh each time. */
  children: (close: () => void) => ReactNode;
}

export function DialogButton({ label, title = label, wide, children, ...button }: DialogButtonProps) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" size="xs" onClick={open} {...button}>
        {label}
      </Button>
      <Modal opened={opened} onClose={close} title={title} size={wide ? 'xl' : 'md'} closeOnClickOutside={false}>
        {children(close)}
      </Modal>
    </>
  );
}
