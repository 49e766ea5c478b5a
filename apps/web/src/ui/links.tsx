import { Anchor, Button, type AnchorProps, type ButtonProps } from '@mantine/core';
import { createLink } from '@tanstack/react-router';
import type { ComponentProps } from 'react';

type Over<Props> = Props & Omit<ComponentProps<'a'>, keyof Props>;

export const TextLink = createLink((props: Over<AnchorProps>) => <Anchor {...props} />);

export const ButtonLink = createLink((props: Over<ButtonProps>) => <Button component="a" {...props} />);
