name: langsmith
version: 2
description: LangSmith runs, from query pages, JSON Lines, ingest batches or bulk exports.
basis: Real post and patch rows. Query pages and bulk exports follow LangSmith's run schema.
extends: langsmith@1
json_cells: true
records:
  run:
    fields:
      input_tokens:
        - prompt_tokens
        - outputs.usage_metadata.input_tokens
        - attr.usage_metadata.input_tokens
        - outputs.generations.0.0.message.kwargs.usage_metadata.input_tokens
      cached_tokens:
        - prompt_token_details.cache_read
        - outputs.usage_metadata.input_token_details.cache_read
        - attr.usage_metadata.input_token_details.cache_read
        - outputs.generations.0.0.message.kwargs.usage_metadata.input_token_details.cache_read
        - outputs.llm_output.token_usage.prompt_tokens_details.cached_tokens
      output_tokens:
        - completion_tokens
        - outputs.usage_metadata.output_tokens
        - attr.usage_metadata.output_tokens
        - outputs.generations.0.0.message.kwargs.usage_metadata.output_tokens
