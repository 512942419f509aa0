# Finds only what is damage under any policy, and skips no path. A submit may be refused for more.
extends: none
paths:
  - match: //...
    rules:
      lost-text: error
      garbled-text: error
      wrong-type: error
      bad-utf16: error
