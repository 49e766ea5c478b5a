import { Module } from '@nestjs/common';
import { SuitesController } from './suites.controller.ts';

@Module({ controllers: [SuitesController] })
export class CatalogModule {}
