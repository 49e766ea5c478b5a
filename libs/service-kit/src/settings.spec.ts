import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import type { Refusal } from '@greenroom/errors';
import { defaultModel, readSettings, Settings } from '@greenroom/settings';
import { fieldsOf } from '@greenroom/validation';

function mistakesIn(environment: Record<string, string>) {
  try {
    readSettings(environment);
    return [];
  } catch (error) {
    return (error as Refusal).problems;
  }
}

describe('settings', () => {
  it('give the default model a temperature only when one is set', () => {
    const modelWith = (GREENROOM_MODEL_TEMPERATURE?: string) =>
      defaultModel(readSettings({ GREENROOM_MODEL: 'house', GREENROOM_MODEL_TEMPERATURE }));
    expect([modelWith(), modelWith('0')]).toEqual([
      { model: 'house' },
      { model: 'house', parameters: { temperature: 0 } },
    ]);
  });

  it('are read by their types, with a blank one as unset', () => {
    const environment = {
      GREENROOM_TENANT_STREAMS: ' 7\n',
      GREENROOM_PUBLIC_URL: 'https://greenroom.example/',
      GREENROOM_LOG_LEVEL: '',
      GREENROOM_ADMIN_KEY: '1234',
    };
    expect(readSettings(environment)).toMatchObject({
      GREENROOM_TENANT_STREAMS: 7,
      GREENROOM_PUBLIC_URL: 'https://greenroom.example',
      GREENROOM_LOG_LEVEL: 'warn',
      GREENROOM_ADMIN_KEY: '1234',
    });
  });

  it('are refused with every mistake at once, and no secret repeated', () => {
    const mistakes = mistakesIn({
      GREENROOM_TENANT_STREAMS: 'lots',
      GREENROOM_PUBLIC_URL: 'greenroom.example:7400',
      GREENROOM_MONGODB_URL: 'user:hunter2@db',
      GREENROOM_MASTER_KEY: 'hunter2',
    });
    expect(mistakes.map(({ path }) => path.join()).toSorted()).toEqual(
      ['MASTER_KEY', 'MONGODB_URL', 'NATS_URL', 'PUBLIC_URL', 'TENANT_STREAMS'].map((name) => `GREENROOM_${name}`),
    );
    expect(JSON.stringify(mistakes)).not.toContain('hunter2');
  });

  it('are each in docs/configuration.md, with their default and meaning', () => {
    const page = readFileSync(new URL('../../../docs/configuration.md', import.meta.url), 'utf8');
    const rows = page.match(/^\| `.*/gm)?.map((row) => row.replace(/ +/g, ' '));
    const defaults: Record<string, string | number | boolean | undefined> = { ...new Settings() };
    const expected = Array.from(fieldsOf(Settings).values(), ({ name, about }) => {
      const preset = defaults[name] === undefined ? '' : `\`${defaults[name]}\` `;
      return `| \`${name}\` | ${preset}| ${about} |`;
    });
    expect(rows).toEqual(expected);
  });
});
