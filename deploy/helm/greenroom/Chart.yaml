apiVersion: v2
name: greenroom
description: Greenroom's six services. MongoDB and NATS are installed apart.
type: application
version: 0.1.0
appVersion: 0.1.0
