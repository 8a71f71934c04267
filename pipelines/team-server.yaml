# yaml-language-server: $schema=../docs/sri.schema.json
# For `sri serve --remote`. It takes what the holders of tokens send, and reads no session or skill from its own disk.
version: 1

# retention_days: 180

receivers:
  forward: {}
  otlp: {}
  events: {}

redactors:
  secrets: {}

explainers:
  rules: {}

pipelines:
  team:
    receivers: [forward, otlp, events]
    redactors: [secrets]
    engine: lifecycle
    explainers: [rules]
