extends: default
paths:
  - language: c++
    rules:
      non-ascii: off
