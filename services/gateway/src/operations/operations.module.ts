import { Module } from '@nestjs/common';
import { BackupController } from './backup.controller.ts';
import { ErasureController } from './erasure.controller.ts';
import { ParkedController } from './parked.controller.ts';
import { ReadinessController } from './readiness.controller.ts';

@Module({ controllers: [BackupController, ErasureController, ParkedController, ReadinessController] })
export class OperationsModule {}
