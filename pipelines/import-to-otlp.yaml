# yaml-language-server: $schema=../docs/sri.schema.json
# Sends the skill runs in the files that `sri import` is given to the backend in OTEL_EXPORTER_OTLP_ENDPOINT.
# It collects nothing by itself. Give it an SRI_HOME of its own, since it exports all that the store holds.
version: 1

redactors:
  secrets: {}

exporters:
  otlp:
    endpoint: "${env:OTEL_EXPORTER_OTLP_ENDPOINT}"

pipelines:
  import:
    receivers: []
    redactors: [secrets]
    engine: lifecycle
    exporters: [otlp]
