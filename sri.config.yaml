# yaml-language-server: $schema=./docs/sri.schema.json
# sri's default configuration. `sri config init` copies it to where you can edit it,
# and `sri plugins` lists every plugin with its options.
version: 1

# Everything is kept, unless you set this.
# retention_days: 90

receivers:
  sessions: {}
  skills: {}
  hooks: {}
  otlp: {}
  events: {}
  workspace: {}
  forward: {}

# Built-in adapters need no entry. Declare an adapter to give it options, or to add a third party's.
# adapters:
#   acme: {}

# Only allow-listed fields are ever kept. These run on what is left.
redactors:
  secrets: {}
  # patterns/tickets: { match: ['ACME-\d+'] }
  # exclude: { projects: ['~/clients/*'] }

exporters:
  # parquet: { path: /mnt/lake/sri }
  # jsonl: { path: ~/skill-runs.jsonl }
  # otlp: { endpoint: 'http://127.0.0.1:4318' }
# What `sri explain` asks. The rules use no network.
explainers:
  rules: {}
  # openai: { endpoint: 'http://127.0.0.1:11434/v1', model: qwen3 }

pipelines:
  workstation:
    receivers: [sessions, skills, hooks, otlp, events, workspace, forward]
    # With no list of adapters, a pipeline has all built-in and declared ones. To read fewer agents:
    # adapters: [claude-code, codex]
    redactors: [secrets]
    engine: lifecycle
    exporters: []
    explainers: [rules]
