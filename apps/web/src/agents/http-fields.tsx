import { SimpleGrid } from '@mantine/core';
import type { Agent } from '../api/agents.ts';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { ChoiceField, FlagField, TextField } from '../form/inputs.tsx';
import { KeyField } from '../form/model-fields.tsx';
import { MappingField } from '../form/value-field.tsx';

const REPLY_PATHS = {
  text: 'Its messages',
  sessionId: 'Its session id',
  specialist: 'The specialist',
  handoff: 'A handoff',
  knowledge: 'Knowledge used',
  endpointCalls: 'Calls sent to the tool endpoint',
  end: 'That it is ending',
  event: 'Streams: the event with text',
  lastEvent: 'Streams: the last event',
} as const;

/** For an existing API, which does not speak Greenroom's own protocol. */
export function HttpFields({ agent }: { agent: Field<Agent> }) {
  const [request, reply] = [agent.at('request').orNothing(), agent.at('reply').orNothing()];
  const session = agent.at('session').orNothing();
  return (
    <>
      <Fold label="What to send" summary={!request.value && "Greenroom's protocol"} {...foldOf(request)}>
        <RequestFields request={request} />
      </Fold>
      <Fold label="Where a reply holds each thing" summary={!reply.value && "Greenroom's protocol"} {...foldOf(reply)}>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {(Object.keys(REPLY_PATHS) as (keyof typeof REPLY_PATHS)[]).map((key) => (
            <TextField
              key={key}
              field={reply.at(key)}
              label={REPLY_PATHS[key]}
              placeholder={key === 'text' ? 'choices[0].text' : undefined}
            />
          ))}
        </SimpleGrid>
        <FlagField field={reply.at('wholeMessages')} label="Each event of a stream is a whole message" />
      </Fold>
      <Fold label="Opening a session" summary={!session.value && 'Not needed'} {...foldOf(session)}>
        <TextField field={session.at('url')} label="Session address" />
        <RequestFields request={session.as()} />
      </Fold>
    </>
  );
}

const foldOf = ({ value, problems }: Pick<Field<unknown>, 'value' | 'problems'>) => ({
  startsOpen: Boolean(value),
  hasMistake: problems.length > 0,
});

const RequestFields = ({ request }: { request: Field<Agent['request']> }) => (
  <>
    <ChoiceField
      field={request.at('method')}
      label="Method"
      placeholder="POST"
      data={['POST', 'PUT', 'GET']}
      clearable
    />
    <MappingField
      field={request.at('body').as()}
      label="Body"
      description="A text may hold {{message}} or {{sessionId}}"
    />
  </>
);

export const OAuthFields = ({ oauth }: { oauth: Field<Agent['oauth']> }) => (
  <Fold label="OAuth client credentials" {...foldOf(oauth)}>
    <TextField field={oauth.at('tokenUrl')} label="Token address" />
    <TextField field={oauth.at('clientId')} label="Client id" />
    <KeyField field={oauth.at('clientSecret')} label="Client secret" />
    <TextField field={oauth.at('scope')} label="Scope" />
    <TextField field={oauth.at('audience')} label="Audience" />
  </Fold>
);
