import { Body, Controller, Delete, Get, HttpCode, Param, Put, Query } from '@nestjs/common';
import { ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { PageOf, PageQuery, type Caller } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import { Text, Url } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';

const NAME = /^\w[\w.-]{0,199}$/;

class SecretValue {
  @Url({ orSocket: true, about: "The value is only ever sent to this address's origin." })
  url!: string;

  @Text({ filled: true, maxLength: 16_384 })
  value!: string;
}

class Secret {
  @Text()
  name!: string;

  @Text()
  origin!: string;

  @Text({ about: 'What to write in place of a key or a header value.' })
  reference!: string;
}

class SecretPage extends PageOf(Secret) {}

@Controller('v1/secrets')
export class SecretsController {
  constructor(private readonly secrets: Secrets) {}

  @Get()
  @Access('write')
  @ApiOkResponse({ type: SecretPage })
  listSecrets(@CurrentCaller() { tenant }: Caller, @Query() query: PageQuery): Promise<SecretPage> {
    return this.secrets.list(tenant, query);
  }

  @Put(':name')
  @Access('write')
  @ApiOkResponse({ type: Secret })
  async setSecret(@CurrentCaller() { tenant }: Caller, @Param('name') name: string, @Body() secret: SecretValue) {
    if (!NAME.test(name))
      throw new Refusal('invalid', 'Name a secret with up to 200 letters, digits, `_`, `.` or `-`.');
    const reference = await this.secrets.save(tenant, name, secret.url, secret.value);
    return { name, origin: new URL(secret.url).origin, reference };
  }

  @Delete(':name')
  @Access('write')
  @HttpCode(204)
  @ApiNoContentResponse()
  deleteSecret(@CurrentCaller() { tenant }: Caller, @Param('name') name: string): Promise<void> {
    return this.secrets.remove(tenant, name);
  }
}
