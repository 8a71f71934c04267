# yaml-language-server: $schema=../docs/sri.schema.json
# A workstation that sends its minimized events to a team server. For one machine, `sri connect` does the same.
# It needs the server's address in SRI_TEAM_URL, and an ingest token in forward.token beside this file.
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
  # exclude: { projects: ['~/personal/*'] }

exporters:
  forward:
    servers: ["${env:SRI_TEAM_URL}"]
    token_file: forward.token

explainers:
  rules: {}

pipelines:
  workstation:
    receivers: [sessions, skills, hooks, otlp, events, workspace]
    redactors: [secrets]
    engine: lifecycle
    exporters: [forward]
    explainers: [rules]
