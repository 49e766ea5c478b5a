import type { INestApplication, Type } from '@nestjs/common';
import { DocumentBuilder, getSchemaPath, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { MAX_KEY_LENGTH } from '../idempotency/idempotency.ts';
import { PROBLEM_JSON, ProblemDetails } from './problem.ts';

export function describeApi(app: INestApplication, extraModels: Type[] = []): OpenAPIObject {
  const about = new DocumentBuilder()
    .setTitle('Greenroom')
    .setVersion('1')
    .addBearerAuth({ type: 'http', bearerFormat: 'API key or token' })
    .build();
  const document = SwaggerModule.createDocument(app, about, {
    operationIdFactory: (_, method) => method,
    extraModels: [ProblemDetails, ...extraModels],
  });
  const problem = {
    description: 'The request was declined, or failed.',
    content: { [PROBLEM_JSON]: { schema: { $ref: getSchemaPath(ProblemDetails) } } },
  };
  const idempotencyKey = {
    name: 'Idempotency-Key',
    in: 'header',
    description: 'Makes the request safe to send again: a repeat gets the first answer, and does nothing.',
    schema: { type: 'string', maxLength: MAX_KEY_LENGTH },
  } as const;
  document.components = { ...document.components, responses: { Problem: problem }, parameters: { idempotencyKey } };

  for (const { get, post, put, patch, delete: remove } of Object.values(document.paths)) {
    for (const operation of [get, post, put, patch, remove]) {
      if (!operation) continue;
      operation.responses.default = { $ref: '#/components/responses/Problem' };
      if (operation === get || !operation.security) continue;
      operation.parameters = [...(operation.parameters ?? []), { $ref: '#/components/parameters/idempotencyKey' }];
    }
  }
  return document;
}
