import type { Command } from 'commander';

export function addOpenApiCommand(program: Command): void {
  program
    .command('openapi')
    .description("print the HTTP API's OpenAPI document")
    .action(async () => {
      const { openApiDocument } = await import('@greenroom/gateway');
      console.log(JSON.stringify(await openApiDocument(), null, 2));
    });
}
