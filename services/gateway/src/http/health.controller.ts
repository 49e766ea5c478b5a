import { Controller, Get } from '@nestjs/common';
import { Access } from '../access/access.ts';

@Controller()
export class HealthController {
  @Get('healthz')
  @Access('open')
  health() {
    return { status: 'ok' };
  }
}
