import { OneOf, Text, validated } from '@greenroom/documents';

/** The process's configuration, named as in its environment. */
export class Settings {
  @Text({ optional: true, about: 'With `GREENROOM_NATS_URL`, selects cluster mode. It must name a replica set.' })
  GREENROOM_MONGODB_URL?: string;

  @Text({ optional: true, about: 'A NATS server with JetStream.' })
  GREENROOM_NATS_URL?: string;

  @Text({ optional: true, about: "The operator's API key. When unset, one is made and shown at the first start." })
  GREENROOM_ADMIN_KEY?: string;

  @Text({ optional: true, about: 'Encrypts secrets. Required in a cluster; embedded, a file in the data folder.' })
  GREENROOM_MASTER_KEY?: string;

  @Text({ optional: true, about: 'The address at which agents and people reach the gateway.' })
  GREENROOM_PUBLIC_URL?: string;

  @Text({ optional: true, about: 'The model for a suite that names none.' })
  GREENROOM_MODEL?: string;

  @Text({ about: "That model's API." })
  OPENAI_BASE_URL = 'https://api.openai.com/v1';

  @Text({ optional: true, about: "That API's key. It is sent nowhere else." })
  OPENAI_API_KEY?: string;

  @Text({ optional: true, about: 'Private ranges that tenants may reach, such as `10.8.0.0/16, fd00::/8`.' })
  GREENROOM_ALLOWED_RANGES?: string;

  @OneOf(['debug', 'info', 'warn', 'error', 'silent'], { about: 'The least level that is logged, to standard error.' })
  GREENROOM_LOG_LEVEL = 'warn';
}

export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const fields = Reflect.getMetadata('swagger/apiModelPropertiesArray', Settings.prototype) as string[];
  const given = fields.map((field) => field.slice(1)).filter((name) => environment[name]);
  const values = Object.fromEntries(given.map((name) => [name, environment[name]]));
  return validated(Settings, Object.assign(new Settings(), values));
}
