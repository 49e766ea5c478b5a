import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';

export function describeApi(app: INestApplication): OpenAPIObject {
  const about = new DocumentBuilder().setTitle('Greenroom').setVersion('1').addBearerAuth().build();
  return SwaggerModule.createDocument(app, about, { operationIdFactory: (_, method) => method });
}
