- id: split-lint
  name: split-lint
  description: Report faulty and ambiguous split calls.
  entry: split-lint check --force-exclude --since HEAD
  language: python
  types_or: [python, pyi, jupyter]
  require_serial: true

- id: split-lint-bugs
  name: split-lint (bugs only)
  description: Report split calls that are certainly or probably wrong, and no notes.
  entry: split-lint check --force-exclude --since HEAD --ignore SPL3
  language: python
  types_or: [python, pyi, jupyter]
  require_serial: true

- id: split-lint-fix
  name: split-lint (fix)
  description: Apply the safe fixes.
  entry: split-lint check --force-exclude --since HEAD --fix
  language: python
  types_or: [python, pyi, jupyter]
  require_serial: true
