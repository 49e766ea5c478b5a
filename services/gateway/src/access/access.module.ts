import { Module } from '@nestjs/common';
import { TenantsModule } from '../tenants/tenants.module.ts';
import { Authenticator } from './authenticator.ts';
import { Gate } from './gate.ts';
import { KeysController } from './keys.controller.ts';
import { Keys } from './keys.ts';
import { Scopes } from './scopes.ts';
import { Throttle } from './throttle.ts';
import { TokensController } from './tokens.controller.ts';
import { Tokens } from './tokens.ts';

@Module({
  imports: [TenantsModule],
  controllers: [KeysController, TokensController],
  providers: [Authenticator, Gate, Keys, Scopes, Throttle, Tokens],
})
export class AccessModule {}
