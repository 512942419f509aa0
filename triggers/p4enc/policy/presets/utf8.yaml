extends: default
paths:
  - match: //...
    encoding: utf-8
    rules:
      non-ascii: off
