import { Button, Code, Container, Stack, Text, TextInput, Title } from '@mantine/core';
import { useState } from 'react';
import { body, greenroom } from '@greenroom/sdk';
import { useAction } from '../api/use-action.ts';
import { Logo } from '../shell/logo.tsx';
import { Form } from '../form/form.tsx';
import { keepToken } from './token.ts';

export function SignIn() {
  const [key, setKey] = useState('');
  // Only the short-lived token is kept in the browser, never the key.
  const signIn = useAction(async () => {
    const client = greenroom({ url: location.origin, key: key.trim() });
    const overview = (await body(client.GET('/v1/me'))).role === 'operator';
    const { token } = await body(client.POST('/v1/sign-in-links', { params: { query: { overview } } }));
    keepToken(token);
  });
  return (
    <Container component="main" size={400} py="15vh">
      <Form onSubmit={signIn.mutate}>
        <Stack gap="xs">
          <Logo size={36} />
          <Title order={1}>Sign in to Greenroom</Title>
          <Text c="dimmed">
            Open the link that <Code>greenroom sign-in</Code> prints, or paste an API key.
          </Text>
        </Stack>
        <TextInput
          type="password"
          label="API key"
          value={key}
          onChange={(event) => setKey(event.target.value)}
          error={signIn.error?.message}
          autoFocus
        />
        <Button type="submit" loading={signIn.isPending}>
          Sign in
        </Button>
      </Form>
    </Container>
  );
}
