name: langfuse
version: 2
description: Langfuse trace downloads, API pages, table exports and blob exports.
basis: Real trace downloads and API pages. Table and blob exports follow Langfuse's documentation.
extends: langfuse@1
json_cells: true
records:
  observation:
    # Langfuse's usage types do not overlap: `input` leaves out cached tokens, and `output` reasoning.
    fields:
      input_tokens:
        - { from: usageDetails, sum: &input "input|^cache" }
        - { from: usage_details, sum: *input }
      cached_tokens:
        - { from: usageDetails, sum: &cached "cache_read|(^|input_)cached" }
        - { from: usage_details, sum: *cached }
      output_tokens:
        - { from: usageDetails, sum: output }
        - { from: usage_details, sum: output }
