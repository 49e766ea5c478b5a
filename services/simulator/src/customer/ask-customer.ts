import { FaultError } from '@greenroom/contracts';
import type { JsonObject } from '@greenroom/json';
import { Unreadable, type Call, type ChatClient } from '@greenroom/models';
import type { Turn } from '../conversation/state.ts';
import { faultIn } from './guards.ts';
import { choicesAfter, customerMessages, schemaOf, mayLeave, opensEmail, STATUSES, type Brief } from './prompt.ts';

export interface Line {
  text: string;
  status: 'continue' | 'done' | 'gave_up';
}

export class BriefInsufficient extends FaultError {
  constructor(line: string) {
    const said = JSON.stringify(line.slice(0, 300).toWellFormed());
    const advice = "Add what is missing to the scenario's facts or objective.";
    const message = `The simulated customer reports that its brief does not cover the context: ${said}. ${advice}`;
    super({ source: 'customer', kind: 'rejected', message });
  }
}

const SUBJECT_WORDS = 8;

function withSubject(letter: string, subject: unknown): string {
  if (/^subject:/i.test(letter)) return letter;
  const words = (typeof subject === 'string' && subject.trim()) || letter.split(/\s+/, SUBJECT_WORDS).join(' ');
  return `Subject: ${words.replace(/\s+/g, ' ')}\n\n${letter}`;
}

function readLine(answer: JsonObject, brief: Brief, turns: Turn[]): Line | undefined {
  const { message, subject } = answer;
  const status = STATUSES.find((known) => known === answer.status);
  if (typeof message !== 'string') throw new Unreadable('It has no message.');
  if (!status) throw new Unreadable(`Its status must be one of ${STATUSES.join(', ')}.`);
  if (status === 'brief_insufficient') throw new BriefInsufficient(message);
  const pressed = choicesAfter(turns)[Number(answer.button) - 1];
  if (pressed) return { text: pressed.name, status };
  if (status === 'done' && !message.trim() && mayLeave(turns)) return undefined;
  const text = opensEmail(brief, turns) && message.trim() ? withSubject(message, subject) : message;
  const fault = faultIn(text, brief, turns);
  if (fault) throw new Unreadable(fault);
  return { text, status };
}

/** The customer's next line, or nothing if it has left. One that fails a guard is asked for again, and never sent. */
export async function askCustomer(
  model: ChatClient,
  brief: Brief,
  turns: Turn[],
  call: Call,
): Promise<Line | undefined> {
  const { value } = await model.structured(
    {
      name: 'line',
      schema: schemaOf(brief, turns),
      messages: customerMessages(brief, turns),
      read: (answer) => readLine(answer, brief, turns),
    },
    call,
  );
  return value;
}
