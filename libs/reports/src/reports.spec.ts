import { describe, expect, it } from '@jest/globals';
import { parse as parseCsv } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { marked } from 'marked';
import { SaxesParser } from 'saxes';
import type { AttemptReport, ConversationReport, Outcome, Verdict } from '@greenroom/contracts';
import { FORMATS, REPORT_FORMATS, type ReportFormat } from './formats.ts';
import { conversation, render, runOf } from './report.fixture.ts';

const MIXED: ConversationReport[] = [
  conversation(0, 'passed'),
  { ...conversation(1, 'passed'), recovered: true },
  conversation(2, 'failed', 'No refund'),
  { ...conversation(3, 'unresolved'), attempts: [] },
];

/** Throws unless the XML is well-formed. */
function elementsOf(xml: string) {
  const elements: { name: string; attributes: Record<string, string> }[] = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ name, attributes }));
  parser.write(xml).close();
  return elements;
}

const rowsOf = (csv: string) => parseCsv<Record<string, string>>(csv, { bom: true, columns: true });
const tagsOf = (html: string) => html.match(/<\/?\w+/g);

describe('reports', () => {
  it('gives JUnit an error, never a skip, for what is unresolved', async () => {
    const elements = elementsOf(await render('junit', MIXED));
    expect(elements[1]?.attributes).toMatchObject({ tests: '4', failures: '1', errors: '1', skipped: '0' });
    const results = elements.map(({ name }) => name).filter((name) => /testcase|failure|error/.test(name));
    expect(results).toEqual(['testcase', 'testcase', 'testcase', 'failure', 'testcase', 'error']);
  });

  it('is not green in JUnit while the run is unfinished', async () => {
    const elements = elementsOf(await render('junit', MIXED.slice(0, 1), { status: 'running', total: 9 }));
    expect(elements[0]?.attributes).toMatchObject({ tests: '2', errors: '1' });
    expect(elements.filter(({ name }) => name === 'error')).toHaveLength(1);
  });

  it('shows in Markdown what broke, with a quote that was really said and a mark on one that was not', async () => {
    const markdown = await render('markdown', MIXED);
    expect(markdown).toContain('| 50% of 4 (1 unresolved) | 1 | 1 | 1 | 1 |');
    expect(markdown).toContain('#### ❌ No refund · ran out of turns');
    expect(markdown).toContain('> “No refund” (step 3)');
    expect(markdown).toContain('> “Invented” (not found in the transcript)');
  });

  it('keeps Markdown within a GitHub comment, and says what it left out', async () => {
    const many = Array.from({ length: 600 }, (_, i) =>
      conversation(i, i % 2 ? 'failed' : 'unresolved', '<'.repeat(900)),
    );
    const markdown = await render('markdown', many);
    const shown = markdown.split('#### ❌').length - 1;
    expect(markdown.length).toBeLessThan(65_536);
    expect([shown > 0, markdown]).toEqual([true, expect.stringContaining(`and ${300 - shown} more failed`)]);
  });

  it('gives CSV one row for each conversation', async () => {
    expect(rowsOf(await render('csv', MIXED))).toMatchObject([
      { outcome: 'passed', passedAfterRecovery: 'false', reasons: '' },
      { outcome: 'passed', passedAfterRecovery: 'true' },
      { outcome: 'failed', quotes: 'No refund\nInvented (not found in the transcript)', cause: 'agent' },
      { outcome: 'unresolved', attempts: '0' },
    ]);
  });

  it('puts failures first in HTML, and links each quote to its step', async () => {
    const html = await render('html', MIXED);
    const linked = [...html.matchAll(/href="#([^"]+)"/g)].map(([, anchor]) => anchor);
    expect(linked).toEqual(['step-r.2.1-3', 'step-r.0.1-3', 'step-r.1.1-3']);
    expect(html).toContain('<li id="step-r.2.1-3"');
  });

  it.each(REPORT_FORMATS)('carries notices in %s', async (format) => {
    expect(await render(format, MIXED, { notices: ['Dialogue only'] })).toContain('Dialogue only');
  });

  it.each(REPORT_FORMATS)('writes %s without reading ahead', async (format) => {
    let read = 0;
    function* pages() {
      for (;;) yield [conversation(read++, 'failed')];
    }
    const pieces = FORMATS[format].write({ run: runOf(MIXED), pages });
    for (let piece = 0; piece < 20; piece++) await pieces.next();
    expect(read).toBeLessThanOrEqual(20);
  });
});

describe.each(['junit', 'markdown', 'csv', 'html'] as const)('%s', (format) => {
  function withAttempt(outcome: Outcome, changes: Partial<AttemptReport>) {
    const plain = conversation(0, outcome);
    return render(format, [{ ...plain, attempts: [{ ...plain.attempts[0]!, ...changes }] }]);
  }
  const verdict = (changes: Partial<Verdict>): Verdict => ({
    id: 'c',
    label: 'Confirms first',
    required: true,
    outcome: 'failed',
    reasoning: 'So.',
    evidence: [],
    ...changes,
  });

  it("never offers the customer's words, or the instructions, as the agent's", async () => {
    const text = await withAttempt('failed', {
      criteria: [
        verdict({ evidence: [{ quote: 'Refund me', step: 1 }] }),
        verdict({ evidence: [{ quote: 'Always ask', source: 'instructions' }] }),
      ],
      transcript: [{ step: 1, turn: 1, role: 'customer', text: 'Refund me' }],
    });
    expect(text).toMatch(/Refund me.*said by the customer|said by the customer.*Refund me/);
    expect(text).toMatch(/Always ask.*instructions|instructions.*Always ask/);
    expect(text).not.toContain('not found');
  });

  it("says what to do when a scenario's own criterion never arose", async () => {
    const text = await withAttempt('unresolved', { criteria: [verdict({ outcome: 'not_applicable' })] });
    expect(text).toMatch(/Confirms first.*not applicable/);
    expect(text).toContain('Change the scenario so that it arises');
  });

  it('says so when no shared criterion arose, and nothing else was tested', async () => {
    const text = await withAttempt('unresolved', { criteria: [verdict({ outcome: 'not_applicable', shared: true })] });
    expect(text).toContain('Nothing was tested');
  });

  it('says when the analysis blames the customer', async () => {
    const text = await withAttempt('failed', {
      analysis: { cause: 'customer', remedy: 'test', recommendation: 'No.' },
    });
    expect(text).toContain(format === 'csv' ? ',customer,' : 'likely caused by the simulated customer');
  });
});

describe('untrusted text stays text', () => {
  const SYNTAX = [
    ...'<>&"\'`*_[]()!|\\#~$=+-@;,:\n\r\t \0\x1b\u202e\uffff\ud800😀a1'.split(''),
    ...'<script> </details> ]]> <!-- &amp; ``` ![x](y) https://a.test www.a.test a@b.test'.split(' '),
    '\n\n# ',
  ];
  const texts = fc.array(fc.constantFrom(...SYNTAX), { maxLength: 12, size: 'max' }).map((parts) => parts.join(''));
  const saying = (format: ReportFormat, said: string) =>
    render(format, [conversation(0, 'failed', said)], { suiteName: said, labels: { [said]: said }, notices: [said] });
  const holds = (test: (said: string) => Promise<void>) =>
    fc.assert(fc.asyncProperty(texts, test), { seed: 7, numRuns: 400 });

  it('in JUnit', async () => {
    const namesIn = async (said: string) => elementsOf(await saying('junit', said)).map(({ name }) => name);
    const plain = await namesIn('x');
    await holds(async (said) => expect(await namesIn(said)).toEqual(plain));
  });

  it('in HTML', async () => {
    const plain = tagsOf(await saying('html', 'x'));
    await holds(async (said) => expect(tagsOf(await saying('html', said))).toEqual(plain));
  });

  it('in Markdown, where it also mentions nobody', async () => {
    const plain = tagsOf(await marked(await saying('markdown', 'x')));
    await holds(async (said) => {
      // Names and labels are never blank.
      const markdown = await saying('markdown', /\S/.test(said) ? said : 'x');
      expect(tagsOf(await marked(markdown))).toEqual(plain);
      expect(markdown).not.toMatch(/[@#]\w/);
    });
  });

  it('in CSV, where it is never a formula', async () => {
    await holds(async (said) => {
      const rows = rowsOf(await saying('csv', said));
      expect(rows).toMatchObject([{ outcome: 'failed' }]);
      expect(Object.values(rows[0]!).filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
    });
  });
});
