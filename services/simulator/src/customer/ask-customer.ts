import { FaultError } from '@greenroom/contracts';
import type { JsonObject } from '@greenroom/documents';
import { Unreadable, type Call, type ChatClient } from '@greenroom/models';
import type { Turn } from '../conversation/state.ts';
import { faultIn } from './guards.ts';
import { dialogueOf, FIRST_LETTER_SCHEMA, instructionsFor, LINE_SCHEMA, STATUSES, type Brief } from './prompt.ts';

export interface Line {
  text: string;
  status: 'continue' | 'done' | 'gave_up';
}

const SUBJECT_WORDS = 8;

function withSubject(letter: string, subject: unknown): string {
  if (/^subject:/i.test(letter)) return letter;
  const words = (typeof subject === 'string' && subject.trim()) || letter.split(/\s+/, SUBJECT_WORDS).join(' ');
  return `Subject: ${words.replace(/\s+/g, ' ')}\n\n${letter}`;
}

const opensEmail = (brief: Brief, turns: Turn[]): boolean => brief.channel === 'email' && turns.length === 1;

function readLine(answer: JsonObject, brief: Brief, turns: Turn[]): Line {
  const { message, subject } = answer;
  const status = STATUSES.find((known) => known === answer.status);
  if (typeof message !== 'string') throw new Unreadable('It has no message.');
  if (!status) throw new Unreadable(`Its status must be one of ${STATUSES.join(', ')}.`);
  if (status === 'brief_insufficient') {
    const said = JSON.stringify(message.slice(0, 300).toWellFormed());
    const advice = "Add what is missing to the scenario's facts or objective.";
    const report = `The simulated customer reports that its brief does not cover the situation: ${said}. ${advice}`;
    throw new FaultError({ source: 'customer', kind: 'rejected', message: report });
  }
  const text = opensEmail(brief, turns) && message.trim() ? withSubject(message, subject) : message;
  const fault = faultIn(text, brief, turns);
  if (fault) throw new Unreadable(fault);
  return { text, status };
}

/** The customer's next line. One that fails a guard is asked for again, and never sent. */
export async function askCustomer(model: ChatClient, brief: Brief, turns: Turn[], call: Call): Promise<Line> {
  const { value } = await model.structured(
    {
      name: 'line',
      schema: opensEmail(brief, turns) ? FIRST_LETTER_SCHEMA : LINE_SCHEMA,
      messages: [
        { role: 'system', content: instructionsFor(brief) },
        { role: 'user', content: dialogueOf(turns) },
      ],
      read: (answer) => readLine(answer, brief, turns),
    },
    call,
  );
  return value;
}
