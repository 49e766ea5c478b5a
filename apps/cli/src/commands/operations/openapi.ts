import type { Command } from 'commander';
import { example } from '../../help.ts';

export function addOpenApiCommand(program: Command): void {
  program
    .command('openapi')
    .description("print the HTTP API's OpenAPI document")
    .addHelpText('after', example('greenroom openapi > openapi.json'))
    .action(async () => {
      const { openApiDocument } = await import('@greenroom/gateway');
      console.log(JSON.stringify(await openApiDocument(), null, 2));
    });
}
