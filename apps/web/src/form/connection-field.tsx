import { useQuery } from '@tanstack/react-query';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { Field } from './field.ts';
import { ChoiceField } from './inputs.tsx';

type Offered = Schemas['OfferedConnection'];

/** What a connection sets, and the server refuses beside one. */
const ROUTE = ['url', 'baseUrl', 'apiKey', 'headers', 'oauth', 'request', 'reply', 'session', 'poll', 'quietFor'];

export function useConnections(type: string): Offered[] {
  const { data } = useQuery({ queryKey: ['connections'], queryFn: () => body(api.GET('/v1/connections')) });
  return data?.items.filter((connection) => connection.type === type) ?? [];
}

/** Chooses one of the platform's connections for an agent or a model. Where there is none, it shows nothing. */
export function ConnectionField({ field, offered }: { field: Field<{ connection?: string }>; offered: Offered[] }) {
  const { value: name, problems } = field.at('connection');
  if (!offered.length && !name) return null;
  const choose = (connection?: string) =>
    field.patch({ ...Object.fromEntries(ROUTE.map((key) => [key, undefined])), connection });
  return (
    <ChoiceField
      field={new Field(name, choose, problems)}
      label="Your platform's connection"
      description={offered.find((one) => one.name === name)?.description ?? 'It brings its own address and keys'}
      placeholder="None: give an address"
      data={[...new Set([...offered.map((one) => one.name), ...(name ? [name] : [])])]}
      clearable
    />
  );
}
