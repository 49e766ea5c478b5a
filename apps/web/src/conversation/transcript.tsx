import { Group, Highlight, Text } from '@mantine/core';
import { IconArrowRampRight, IconBook2, IconBulb, IconTool, IconUserShare } from '@tabler/icons-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Schemas } from '@greenroom/sdk';
import { approvalInWords, duration } from '@greenroom/wording';
import type { Step } from '../api/runs.ts';
import { Tag } from '../ui/status.tsx';
import { Value } from '../ui/value.tsx';
import { StateChanges } from './state-changes.tsx';
import classes from './transcript.module.css';

export type Evidence = Schemas['Evidence'];

const ORIGINS: Record<Schemas['ToolCall']['origin'], string> = {
  saved: 'Saved response',
  described: 'Written by a model',
  simulated: 'Generic simulated response',
  native: 'Real behaviour',
  observed: 'Really run by the agent',
  unmatched: 'No saved response matched',
  invalid: 'Invalid call',
  unanswered: 'Never answered',
  world: "From the world's code",
  sandbox: 'From the sandbox',
};

export const Transcript = ({ steps, focus }: { steps: Step[]; focus?: Evidence }) => (
  <ol className={classes.steps} aria-label="Steps">
    {steps.map((step) => (
      <StepItem key={step.step} step={step} focus={focus?.step === step.step ? focus : undefined} />
    ))}
  </ol>
);

function StepItem({ step, focus }: { step: Step; focus?: Evidence }) {
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (!focus) return;
    item.current?.focus({ preventScroll: true });
    item.current?.scrollIntoView({ block: 'nearest' });
  }, [focus]);
  return (
    <li ref={item} className={classes.step} data-role={step.role} aria-current={focus && 'true'} tabIndex={-1}>
      <StepBody step={step} quote={focus?.quote} />
      {step.changes && <StateChanges changes={step.changes} />}
      {step.traced && <Tag>From its trace</Tag>}
      {step.late && <Tag tone="unresolved">Came after the end</Tag>}
    </li>
  );
}

function StepBody({ step, quote = '' }: { step: Step; quote?: string }) {
  const words = (
    <Highlight highlight={quote} className={classes.words}>
      {step.text}
    </Highlight>
  );
  switch (step.role) {
    case 'customer':
    case 'agent':
      return (
        <>
          <Heading aside={step.latencyMs === undefined ? `Turn ${step.turn}` : duration(step.latencyMs)}>
            {step.role === 'agent' ? 'Agent' : 'Customer'}
          </Heading>
          {step.card || step.buttons ? (
            <Display step={step} quote={quote} />
          ) : step.text ? (
            words
          ) : (
            <Text c="dimmed">An empty reply</Text>
          )}
          {step.payload !== undefined && (
            <Text c="dimmed" size="xs" className={classes.words}>
              Pressed a button, which sent {step.payload}
            </Text>
          )}
        </>
      );
    case 'tool':
      return step.call && <ToolCall {...step.call} />;
    case 'route':
      return <Heading icon={IconArrowRampRight}>Routed to {step.text}</Heading>;
    case 'handoff':
      return <Heading icon={IconUserShare}>Handed off ({step.text})</Heading>;
    case 'knowledge':
      return (
        <>
          <Heading icon={IconBook2}>Read {step.source ?? 'knowledge'}</Heading>
          <Excerpt label="Passage">{words}</Excerpt>
        </>
      );
    case 'thought':
      return (
        <>
          <Heading icon={IconBulb} aside="Not said to the customer">
            Thought
          </Heading>
          <Excerpt label="Thought">{words}</Excerpt>
        </>
      );
  }
}

/** A card, buttons, or a request for approval. An agent's link is shown as text, and cannot be followed. */
function Display({ step: { text, card, buttons = [], approvalOf }, quote }: { step: Step; quote: string }) {
  const line = (words?: string, weight?: number) =>
    words && (
      <Highlight highlight={quote} className={classes.words} fw={weight}>
        {words}
      </Highlight>
    );
  return (
    <div className={card && classes.card}>
      {line(card?.title, 600)}
      {line(card?.text)}
      {approvalOf && line(approvalInWords(text, approvalOf))}
      {buttons.length > 0 && (
        <ul className={classes.buttons} aria-label="Buttons">
          {buttons.map(({ label, description, url }, place) => (
            <li key={place}>{line([label, description, url].filter(Boolean).join(' · '))}</li>
          ))}
        </ul>
      )}
    </div>
  );
}

function ToolCall({ name, origin, input, rawInput, output, error }: Schemas['ToolCall']) {
  const isRejected = origin === 'unmatched' || origin === 'invalid';
  const answer = error === undefined ? { Response: output } : { Error: error };
  return (
    <>
      <Heading icon={IconTool} aside={isRejected ? <Tag tone="unresolved">{ORIGINS[origin]}</Tag> : ORIGINS[origin]}>
        {name}
      </Heading>
      <Excerpt label={`Call to ${name}`}>
        <Value
          value={{
            Input: input ?? rawInput ?? 'Not shown by the agent',
            ...((output ?? error) !== undefined && answer),
          }}
        />
      </Excerpt>
    </>
  );
}

const Excerpt = ({ label, children }: { label: string; children: ReactNode }) => (
  <div className={classes.excerpt} role="group" aria-label={label} tabIndex={0}>
    {children}
  </div>
);

const Heading = (props: { icon?: typeof IconTool; aside?: ReactNode; children: ReactNode }) => (
  <Group gap={6} fz="xs">
    {props.icon && <props.icon size={14} aria-hidden />}
    <b className={classes.name}>{props.children}</b>
    <span className={classes.aside}>{props.aside}</span>
  </Group>
);
