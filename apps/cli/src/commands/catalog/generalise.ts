import { asWritten, contentsOf, isFullyScripted, type SavedScenario, type Suite } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { printable } from '@greenroom/reports';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { loadWriter, type SuiteFile } from '@greenroom/suite-file';
import { unknownScenario } from '@greenroom/suite-validation';
import { counted } from '@greenroom/wording';
import { EXIT } from '../../exit-code.ts';
import { refuseUnwritable } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';

/** Drafts are written after this many, so that an interruption loses few that were paid for. */
const PER_ROUND = 48;

interface Generalising {
  /** None stands for every scenario that is only a script. */
  ids: string[];
  focus?: string;
  concurrency: number;
  accepts: (scenario: object, question: string) => Promise<boolean>;
}

type Target = { scenario: SavedScenario; file: string; index: number };

const note = (text: string) => console.error(printable(`Note: ${text}`));

function targetsIn({ path, suite, placeToEdit }: SuiteFile, ids: string[]): Target[] {
  const { scenarios } = contentsOf(suite);
  const known = new Set(scenarios.map(({ id }) => id));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown !== undefined) throw new Refusal('invalid', unknownScenario(unknown, known));
  const targets = scenarios.flatMap((scenario, index) => {
    if (ids.length ? !ids.includes(scenario.id) : !isFullyScripted(scenario)) return [];
    const place = placeToEdit(index);
    if (!place) note(`\`${scenario.id}\` is made from defaults or a table, so it was left as it is.`);
    return place ? { scenario, ...place } : [];
  });
  if (!targets.length) throw new Refusal('invalid', `${path} has no scripted scenario to generalise.`);
  for (const file of new Set(targets.map((target) => target.file))) refuseUnwritable(file);
  return targets;
}

/** The suite is sent with this one scenario, or the requests would grow with the square of its size. */
function draftOf(client: Greenroom, suite: Suite, scenario: SavedScenario, focus?: string) {
  const request = {
    suite: { ...suite, scenarios: [asWritten(scenario)] },
    update: scenario.id,
    generalise: true,
    focus,
  };
  return body(client.POST('/v1/drafts', { body: request }));
}

async function draftsOf(client: Greenroom, suite: Suite, round: Target[], { focus, concurrency }: Generalising) {
  const answers = new Map<Target, Schemas['Drafts'] | Error>();
  const waiting = round.values();
  async function work(): Promise<void> {
    for (const target of waiting)
      answers.set(target, await draftOf(client, suite, target.scenario, focus).catch((error: Error) => error));
  }
  await Promise.all(Array.from({ length: Math.min(concurrency, round.length) }, work));
  return answers;
}

/** Has a model replace many scripts with briefs, and writes those that are accepted. */
export async function generalise(client: Greenroom, suiteFile: SuiteFile, options: Generalising): Promise<void> {
  const targets = targetsIn(suiteFile, options.ids);
  const { textWithReplacements } = await loadWriter();
  let [drafted, written, tokens] = [0, 0, 0];
  for (let from = 0; from < targets.length; from += PER_ROUND) {
    const round = targets.slice(from, from + PER_ROUND);
    const answers = await draftsOf(client, suiteFile.suite, round, options);
    // When a whole round fails, the cause is the model or the server, and the next would fail too.
    if (answers.values().every((answer) => answer instanceof Error)) throw answers.get(round[0]!) as Error;

    const accepted: (Omit<Target, 'scenario'> & { scenario: object; id: string })[] = [];
    for (const target of round) {
      const [answer, { id }] = [answers.get(target)!, target.scenario];
      if (answer instanceof Error) {
        note(`\`${id}\` was left as it is. ${answer.message}`);
        continue;
      }
      tokens += answer.usage.input + answer.usage.output;
      answer.notes.forEach(note);
      for (const { scenario } of answer.drafts) {
        drafted++;
        if (await options.accepts(scenario, `Replace the scenario in ${target.file}?`))
          accepted.push({ ...target, scenario, id });
      }
    }
    for (const [file, own] of Map.groupBy(accepted, (one) => one.file)) {
      const { text, kept } = await textWithReplacements(file, own);
      await writeOutput(file, text);
      for (const { id } of kept) note(`\`${id}\` uses a variable, so copy its draft into ${file} yourself.`);
      written += own.length - kept.length;
    }
  }
  console.error(
    `\nGeneralised ${written} of ${counted(targets.length, 'scenario')}. Drafting took ${counted(tokens, 'token')}.`,
  );
  if (drafted < targets.length) process.exitCode = EXIT.unresolved;
}
