- id: kabicheck
  name: kabicheck
  description: Finds structs that hosts and GPUs lay out differently
  entry: scripts/pre-commit-hook
  language: script
  # Any text may be included or be a baseline, and a binary may be a shader, so kabicheck decides which files matter.
  types: [file]
  exclude_types: [markdown, rst, image, audio]
  # A commit may only delete a file, or move a link or a submodule.
  always_run: true
  require_serial: true
