import type { Schemas } from '@greenroom/sdk';
import { ConnectionField, useConnections } from './connection-field.tsx';
import type { Field } from './field.ts';
import { ChoiceField, TextField } from './inputs.tsx';

type Endpoint = Partial<Pick<Schemas['Model'], 'model' | 'baseUrl' | 'apiKey' | 'connection'>>;

export function ModelFields<T extends Endpoint | undefined>({ field }: { field: Field<T> }) {
  const endpoint = field.as<Endpoint>();
  const offered = useConnections('model');
  const { value: connection } = endpoint.at('connection');
  if (connection) {
    const models = offered.find(({ name }) => name === connection)?.models;
    return (
      <>
        <ConnectionField field={endpoint.as()} offered={offered} />
        <ChoiceField field={endpoint.at('model')} label="Model" data={models} />
      </>
    );
  }
  return (
    <>
      <ConnectionField field={endpoint.as()} offered={offered} />
      <TextField
        field={endpoint.at('baseUrl')}
        label="API address"
        description="Of any OpenAI-compatible API, up to /chat/completions"
        placeholder="https://api.openai.com/v1"
      />
      <TextField field={endpoint.at('model')} label="Model" />
      <KeyField field={endpoint.at('apiKey')} label="API key" />
    </>
  );
}

export function KeyField({ field, label }: { field: Field<string | undefined>; label: string }) {
  const isStored = field.value?.startsWith('secret:');
  return (
    <TextField
      field={field}
      label={label}
      type={isStored ? 'text' : 'password'}
      autoComplete="off"
      description={
        isStored
          ? 'The name of the stored key. Type a new key to replace it.'
          : 'Stored encrypted, and never shown again'
      }
    />
  );
}
