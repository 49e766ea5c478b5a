import { FaultError } from '@greenroom/contracts';
import { Scenario, toolsOf, type Criterion } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import type { Question } from '@greenroom/models';
import type { SuiteValidator } from '@greenroom/suite-validation';
import { validated } from '@greenroom/validation';
import { generalisedFrom, scenarioFrom } from './draft.ts';
import { schemaMisfits, unfamiliarIds } from './misfits.ts';
import { questionFor, type Material } from './question.ts';
import type { Sketch } from './sketch.ts';

export interface Drafting extends Material {
  /** The shared criteria that a draft will be held to. */
  shared: Criterion[];
  ask(question: Question<Sketch[]>): Promise<Sketch[]>;
  review<T>(decide: (validator: SuiteValidator) => T): Promise<T>;
}

/** The drafts that were made from one answer of the model. */
interface Batch {
  scenarios: Scenario[];
  notes: string[];
  /** What the tools' schemas refuse. These are among the notes too. */
  misfits: string[];
  /** How many scenarios have only values that the tools accept. */
  sound: number;
}

/** Has the model draft scenarios. If the agent's tools would refuse a value in them, it is asked once more. */
export async function draftScenarios(drafting: Drafting): Promise<Pick<Batch, 'scenarios' | 'notes'>> {
  const first = await batchOf(await drafting.ask(questionFor(drafting)), drafting);
  if (!first.misfits.length) return first;
  try {
    const second = await batchOf(await drafting.ask(questionFor(drafting, first.misfits)), drafting);
    return second.sound > first.sound ? second : first;
  } catch (error) {
    if (error instanceof FaultError) return first;
    throw error;
  }
}

async function batchOf(sketches: Sketch[], drafting: Drafting): Promise<Batch> {
  const { agent, outdated, shared, known, options } = drafting;
  const tools = toolsOf(agent);
  const batch: Batch = { scenarios: [], notes: [], misfits: [], sound: 0 };
  for (const sketch of sketches) {
    try {
      const draft =
        outdated && options.generalise
          ? generalisedFrom(sketch, tools, outdated)
          : scenarioFrom(sketch, tools, outdated);
      const scenario = validated(Scenario, draft.scenario);
      const misfits = await drafting.review((validator) => {
        const found = schemaMisfits(scenario, tools, validator);
        validator.refuse(validator.inScenario([], scenario, shared, () => false));
        return found;
      });
      const notes = [...draft.notes, ...(misfits.length ? misfits : unfamiliarIds(scenario, known))];
      batch.scenarios.push(scenario);
      batch.notes.push(...notes.map((note) => `Check the draft \`${scenario.name}\`. ${note}`));
      batch.misfits.push(...misfits);
      if (!misfits.length) batch.sound++;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      batch.notes.push(`The draft \`${sketch.name}\` was left out. ${error.problems[0]?.message}`);
    }
  }
  return batch;
}
