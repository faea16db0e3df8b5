version: "2"
linters:
  default: standard
  enable: [misspell, unconvert, copyloopvar]
  settings:
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
