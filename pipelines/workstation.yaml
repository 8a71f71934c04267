# yaml-language-server: $schema=../docs/sri.schema.json
# A developer's machine. It collects from every agent, and nothing leaves it.
version: 1

receivers:
  sessions: {}
  skills: {}
  hooks: {}
  otlp: {}
  events: {}
  workspace: {}

redactors:
  secrets: {}

explainers:
  rules: {}

pipelines:
  workstation:
    receivers: [sessions, skills, hooks, otlp, events, workspace]
    redactors: [secrets]
    engine: lifecycle
    explainers: [rules]
