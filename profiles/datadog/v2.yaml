name: datadog
version: 2
description: Datadog APM search pages, agent payloads, and LLM Observability spans.
basis: Real APM pages and agent payloads. LLM Observability follows Datadog's API reference, as no real file was at hand.
extends: datadog@1
json_cells: true
records:
  llm_observability:
    fields:
      cached_tokens: metrics.cache_read_input_tokens
