import type { Schemas } from '@greenroom/sdk';
import type { Field } from './field.ts';
import { TextField } from './inputs.tsx';

type Endpoint = Partial<Pick<Schemas['Model'], 'model' | 'baseUrl' | 'apiKey'>>;

export function ModelFields<T extends Endpoint | undefined>({ field }: { field: Field<T> }) {
  const endpoint = field.as<Endpoint>();
  return (
    <>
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
