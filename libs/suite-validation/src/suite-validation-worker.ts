import type { Problem } from '@greenroom/errors';
import { patternFaults, searchWith } from '@greenroom/regex';
import { serveJob } from '@greenroom/time-limit';
import { inputProblems, outcomeProblems, responseProblem } from './outcomes.ts';
import type { Batch, Question } from './slow-checks.ts';

serveJob(async ({ tools, questions }: Batch) => {
  const re2 = questions.some((question) => 'pattern' in question) ? await import('re2js') : undefined;
  const schemas = questions.some((question) => 'tool' in question)
    ? new (await import('./schemas.ts')).Schemas()
    : undefined;
  const problemsOf = (question: Question): Problem[] => {
    if ('pattern' in question) return patternFaults(searchWith(re2!.RE2JS, question.pattern, []));
    const tool = tools.get(question.tool)!;
    if ('input' in question) return inputProblems(tool, question.input, question.value, schemas!);
    if (!question.response) return [...outcomeProblems(tool, schemas!)];
    const problem = responseProblem(tool, question.response, question.when, schemas);
    return problem ? [problem] : [];
  };
  return () => questions.map(problemsOf);
});
