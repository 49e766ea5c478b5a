import { SimpleGrid } from '@mantine/core';
import type { Agent } from '../api/agents.ts';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { ChoiceField, FlagField, TextField } from '../form/inputs.tsx';
import { KeyField } from '../form/model-fields.tsx';
import { MappingField } from '../form/value-field.tsx';

/** Each field's label, and then any example. */
type Labels<T> = Partial<Record<keyof NonNullable<T>, [label: string, placeholder?: string]>>;

const REPLY_PATHS: Labels<Agent['reply']> = {
  text: ['Its messages', 'choices[0].text'],
  buttons: ['Its buttons'],
  cards: ['Its cards'],
  sessionId: ['Its session id'],
  specialist: ['The specialist'],
  handoff: ['A handoff'],
  knowledge: ['Knowledge used'],
  endpointCalls: ['Calls sent to the tool endpoint'],
  end: ['That it is ending'],
  event: ['Streams: the event with text'],
  lastEvent: ['Streams: the last event'],
};

const CALL_PATHS: Labels<NonNullable<Agent['reply']>['toolCalls']> = {
  path: ['The calls', "events[?@.type == 'tool_call']"],
  name: ["A call's name", 'name'],
  input: ["A call's inputs", 'input'],
  output: ["A call's output", 'output'],
  error: ["A call's error", 'error'],
  id: ["A call's id"],
  results: ['The results, if they come apart'],
  resultId: ["A result's call id"],
};

const POLLING: Labels<Agent['poll']> = {
  url: ['Address to ask', 'https://agent.example.com/jobs/{{accepted.id}}'],
  link: ['Or where the first answer has that address', 'links.result'],
  until: ['Ready when this path finds something', "[?@.step == 'over']"],
  every: ['Pause between polls', 'Automatic'],
};

/** For an existing API, which does not speak Greenroom's own protocol. */
export function HttpFields({ agent }: { agent: Field<Agent> }) {
  const [request, reply] = [agent.at('request').orNothing(), agent.at('reply').orNothing()];
  const [session, poll] = [agent.at('session').orNothing(), agent.at('poll').orNothing()];
  const [history, calls] = [request.at('history').orNothing(), reply.at('toolCalls').orNothing()];
  const isSocket = /^wss?:/i.test(agent.value.url ?? '');
  return (
    <>
      {(isSocket || agent.value.quietFor) && (
        <TextField
          field={agent.at('quietFor')}
          label="Silence that ends a turn"
          description="Not used if the reply has a last event"
          placeholder="1s"
        />
      )}
      <Fold label="What to send" summary={!request.value && "Greenroom's protocol"} {...foldOf(request)}>
        <RequestFields request={request} />
        <Fold label="The shape of the history" summary={!history.value && 'role and content'} {...foldOf(history)}>
          <MappingField field={history.at('user').as()} label="A customer's message" description={IN_HISTORY} />
          <MappingField field={history.at('assistant').as()} label="An agent's message" description={IN_HISTORY} />
        </Fold>
      </Fold>
      <Fold label="Where a reply holds each thing" summary={!reply.value && "Greenroom's protocol"} {...foldOf(reply)}>
        <TextFields field={reply} labels={REPLY_PATHS} />
        <FlagField field={reply.at('wholeMessages')} label="Each event of a stream is a whole message" />
        <Fold label="Tool calls that it ran" summary={!calls.value && 'Not listed'} {...foldOf(calls)}>
          <TextFields field={calls} labels={CALL_PATHS} />
        </Fold>
      </Fold>
      <Fold label="Opening a session" summary={!session.value && 'Not needed'} {...foldOf(session)}>
        <TextField field={session.at('url')} label="Session address" />
        <RequestFields request={session.as()} />
      </Fold>
      {(!isSocket || poll.value) && (
        <Fold
          label="Polling for the reply"
          summary={!poll.value && 'Only after a 202 with a Location'}
          {...foldOf(poll)}
        >
          <TextFields field={poll} labels={POLLING} />
        </Fold>
      )}
    </>
  );
}

const IN_HISTORY = 'A text may hold {{text}} or {{id}}';

function TextFields<T>({ field, labels }: { field: Field<T>; labels: Labels<T> }) {
  const texts = field.as<Record<string, string | undefined>>();
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      {Object.entries(labels as Record<string, string[]>).map(([key, [label, placeholder]]) => (
        <TextField key={key} field={texts.at(key)} label={label} placeholder={placeholder} />
      ))}
    </SimpleGrid>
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
      description="A text may hold {{message}}, {{messages}}, {{history}} or {{sessionId}}"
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
