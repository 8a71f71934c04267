name: weave
version: 2
description: Weights & Biases Weave calls, from a table export or the calls API.
basis: Weave's call schema and its client's source, as no real file was at hand.
extends: weave@1
json_cells: true
records:
  call:
    fields:
      # A call's summary adds up those of its children, so only a call without children counts as a model call.
      kind:
        - { from: attr.weave.kind, map: { tool: tool, agent: other } }
        - from: summary.usage
          when:
            - { summary.status_counts.success: 1, summary.status_counts.error: [0, ""] }
            - { summary.status_counts: false, output.usage: true }
          sum: tokens
          value: model
        - { from: summary.usage, when: { summary.status_counts: true, attr.weave.kind: llm }, value: other }
        - from: op_name
          when: { summary.status_counts: false, summary.usage: true }
          match: '(^|/op/)(openai|anthropic|litellm|mistralai|groq|cohere|cerebras|google)\.'
          value: model
      # A call that returns its child's response repeats that response's id.
      response_id: { from: output.id, when: { output.usage: true } }
      model: [output.model, { from: summary.usage, key: true, match: '^(.+?)(?:\.(?:requests|\w+_tokens))?$' }]
      # The usage is the provider's own. Anthropic's `input_tokens` leaves out the cache.
      input_tokens:
        - { from: summary.usage, sum: '\.prompt_tokens$' }
        - { from: summary.usage, when: { summary.usage.*.input_tokens_details: true }, sum: '\.input_tokens$' }
        - { from: summary.usage, sum: '\.(cache_read_|cache_creation_)?input_tokens$' }
      cached_tokens:
        - { from: summary.usage, sum: '\.cache_read_input_tokens$' }
        - { from: summary.usage, sum: '\.cached_tokens$' }
      output_tokens:
        - { from: summary.usage, sum: '\.completion_tokens$' }
        - { from: summary.usage, sum: '\.output_tokens$' }
