extends: default
paths:
  - language: sci
    rules: &drawn
      non-ascii: off
      undrawable-text: error
  # Script headers, and game text kept in text files.
  - match: [//....sh, //....SH, //....txt, //....TXT, //....msg, //....MSG, //....tex, //....TEX]
    rules: *drawn
  # Here these are not shell scripts.
  - match: [//....sh, //....SH]
    rules:
      tool-misread: off
