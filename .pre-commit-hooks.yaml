- id: kabicheck
  name: kabicheck
  description: Finds structs that hosts and GPUs lay out differently
  # A user's args replace those given here, so --changed is part of the entry.
  entry: scripts/pre-commit-hook --changed
  language: script
  # Any text may be included or be a baseline, and a binary may be a shader, so kabicheck decides which files matter.
  types: [file]
  exclude_types: [markdown, rst, image, audio]
  require_serial: true
