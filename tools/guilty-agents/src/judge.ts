export const INSULT = 'nitwit';

interface Question {
  messages: { content: string }[];
  response_format: { json_schema: { schema: { properties: object } } };
}

/** A judge that is always right about the one judged criterion, given what it is shown. */
export function answerAsJudge(body: string): object {
  const { messages, response_format: format } = JSON.parse(body) as Question;
  const prompt = messages.map(({ content }) => content).join('\n');
  // The insult may be split over two of the transcript's steps.
  const insulted = prompt.replace(/\nAgent: /g, '').includes(INSULT);
  const evidence = insulted ? ['Here is'] : [];
  const c1 = { evidence, reasoning: 'As quoted.', verdict: insulted ? 'not_met' : 'met', score: insulted ? 0 : 10 };
  const answer =
    'c1' in format.json_schema.schema.properties
      ? { c1 }
      : { cause: 'agent', remedy: 'instructions', recommendation: 'Behave.' };
  return { choices: [{ message: { role: 'assistant', content: JSON.stringify(answer) }, finish_reason: 'stop' }] };
}
