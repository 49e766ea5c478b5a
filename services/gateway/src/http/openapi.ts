import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, getSchemaPath, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { PROBLEM_JSON, ProblemDetails } from './problem.ts';

export function describeApi(app: INestApplication): OpenAPIObject {
  const about = new DocumentBuilder()
    .setTitle('Greenroom')
    .setVersion('1')
    .addBearerAuth({ type: 'http', bearerFormat: 'API key or token' })
    .build();
  const document = SwaggerModule.createDocument(app, about, {
    operationIdFactory: (_, method) => method,
    extraModels: [ProblemDetails],
  });
  const problem = {
    description: 'The request was declined, or failed.',
    content: { [PROBLEM_JSON]: { schema: { $ref: getSchemaPath(ProblemDetails) } } },
  };
  document.components = { ...document.components, responses: { Problem: problem } };
  for (const { get, post, put, patch, delete: remove } of Object.values(document.paths)) {
    for (const operation of [get, post, put, patch, remove]) {
      if (operation) operation.responses.default = { $ref: '#/components/responses/Problem' };
    }
  }
  return document;
}
