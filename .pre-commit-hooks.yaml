- id: kabicheck
  name: kabicheck
  description: Finds structs that hosts and GPUs lay out differently
  # A user's args replace those given here, so --changed is part of the entry.
  entry: scripts/pre-commit-hook --changed
  language: script
  files: '\.(h|hh|hpp|hxx|h\+\+|H|inl|inc|ipp|tpp|tcc|def|cuh|cu|hip|cl|c|cc|cpp|cxx|c\+\+|C)$|(^|/)\.kabicheck\.yaml$'
  require_serial: true
