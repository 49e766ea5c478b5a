import { Container, MantineProvider } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { RouterProvider } from '@tanstack/react-router';
import { useMemo } from 'react';
import type { Schemas } from '@greenroom/sdk';
import { hasStatus } from '../api/client.ts';
import { principalQuery } from '../session/principal.ts';
import { SignIn } from '../session/sign-in.tsx';
import { embedBase } from '../session/token.ts';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { router } from './router.ts';
import { themeOf, variablesOf, type Colours } from './theme.ts';

const OWN_COLOURS: Colours = {};

export function App() {
  const principal = useQuery(principalQuery);
  const colours = (embedBase && principal.data?.theme) || OWN_COLOURS;
  const [theme, variables] = useMemo(() => [themeOf(colours), variablesOf(colours)] as const, [colours]);
  return (
    <MantineProvider
      theme={theme}
      cssVariablesResolver={variables}
      defaultColorScheme="auto"
      forceColorScheme={colours.scheme === 'auto' ? undefined : colours.scheme}
    >
      <Entrance principal={principal} />
    </MantineProvider>
  );
}

// Only this tenant's pages may frame this address, so it must not show another's token, nor an unscoped one.
const fitsFrame = ({ tenant, scope }: Schemas['Principal']) => scope && embedBase === `/embed/${tenant}`;

function Entrance({ principal }: { principal: UseQueryResult<Schemas['Principal']> }) {
  if (embedBase && principal.data && !fitsFrame(principal.data))
    return <Closed title="This link is not for this page" />;
  const isRefused = hasStatus(principal.error, 401);
  // The views stay mounted behind the sign-in form, so that an expired token loses no typing.
  return (
    <>
      {isRefused && (embedBase ? <Closed title="This view has expired" /> : <SignIn />)}
      <div hidden={isRefused}>
        <Loaded query={principal}>{() => <RouterProvider router={router} />}</Loaded>
      </div>
    </>
  );
}

const Closed = ({ title }: { title: string }) => (
  <Container component="main" py="xl">
    <Empty title={title}>Reload the page to open it again.</Empty>
  </Container>
);
