import { afterAll, afterEach, beforeAll, beforeEach, expect, jest } from '@jest/globals';
import axe from 'axe-core';
import type { Browser, Frame, Locator, Page } from 'playwright-core';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { eventually, launchBrowser, useInstallation, type Installation } from '@greenroom/testing';

/** A browser that is signed in to a Greenroom of its own. */
export class Workspace {
  page!: Page;
  client!: Greenroom;
  url!: string;

  constructor(readonly installation: Installation) {}

  async open(path: string): Promise<void> {
    const { token } = await body(this.client.POST('/v1/sign-in-links'));
    await this.page.goto(`${this.url}${path}#key=${token}`);
  }

  async push(suite: object): Promise<string> {
    return (await body(this.client.PUT('/v1/suites', { body: suite as Schemas['Suite'] }))).id;
  }

  /** Runs a suite to its end, and gives the run's id. */
  async run(suiteId: string): Promise<string> {
    const started = await body(
      this.client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: {} }),
    );
    const params = { path: { runId: started.id } };
    await eventually(async () =>
      expect((await body(this.client.GET('/v1/runs/{runId}', { params }))).status).toBe('finished'),
    );
    return started.id;
  }

  scenario(suiteId: string, scenarioId: string) {
    return body(
      this.client.GET('/v1/suites/{suiteId}/scenarios/{scenarioId}', { params: { path: { suiteId, scenarioId } } }),
    );
  }

  button(name: string, within: Page | Locator = this.page): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  link(name: string | RegExp): Locator {
    return this.page.getByRole('link', { name, exact: true });
  }

  input(name: string, within: Page | Locator = this.page): Locator {
    return within.locator('input, textarea').and(within.getByLabel(name, { exact: true }));
  }

  panel(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  group(name: string): Locator {
    return this.page.getByRole('group', { name, exact: true });
  }

  get dialog(): Locator {
    return this.page.getByRole('dialog');
  }

  async choose(label: string, option: string, within: Page | Locator = this.page): Promise<void> {
    await this.input(label, within).click();
    await this.page.getByRole('option', { name: option, exact: true }).click();
  }

  async pick(menu: Locator, item: string): Promise<void> {
    await menu.click();
    await this.page.getByRole('menuitem', { name: item, exact: true }).click();
  }

  /** Runs axe on what is on screen: its contrast rule in dark, and then all its rules in light. */
  async expectAccessible(frame: Frame = this.page.mainFrame()): Promise<void> {
    if (!(await frame.evaluate("'axe' in window"))) await frame.evaluate(axe.source);
    for (const [colorScheme, runOnly] of [['dark', 'color-contrast'], ['light']] as const) {
      await this.page.emulateMedia({ colorScheme });
      await frame.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
      await frame.evaluate('Promise.allSettled(document.getAnimations().map((animation) => animation.finished))');
      const options = JSON.stringify({ runOnly, resultTypes: ['violations'] });
      const violations = await frame.evaluate<axe.Result[]>(`axe.run(${options}).then((found) => found.violations)`);
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ).toEqual([]);
    }
  }
}

/** Waits until the part of the page says this. */
export async function expectText(part: Locator, text: string | RegExp): Promise<void> {
  await eventually(async () => expect((await part.allTextContents()).join('\n')).toMatch(text));
}

/** Each test gets a fresh page, and fails if that page throws, breaks its policy or calls another host. */
export function useWorkspace(...[mode = 'embedded', options]: Partial<Parameters<typeof useInstallation>>): Workspace {
  const workspace = new Workspace(useInstallation(mode, options));
  let browser: Browser;
  let faults: string[];
  // A journey is many steps, each of which is slow on a busy machine.
  jest.setTimeout(600_000);

  beforeAll(async () => {
    const [launched, { url, client }] = await Promise.all([launchBrowser(), workspace.installation.serve()]);
    browser = launched;
    Object.assign(workspace, { url, client });
  });

  beforeEach(async () => {
    faults = [];
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, reducedMotion: 'reduce' });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    page.on('request', (request) => new URL(request.url()).hostname === '127.0.0.1' || faults.push(request.url()));
    page.setDefaultTimeout(60_000);
    workspace.page = page;
  });

  afterEach(async () => {
    await workspace.page.close();
    expect(faults).toEqual([]);
  });

  afterAll(() => browser.close());
  return workspace;
}
