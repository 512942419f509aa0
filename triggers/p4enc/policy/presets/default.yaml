extends: none
paths:
  - match: //...
    rules:
      lost-text: error
      garbled-text: error
      non-ascii: error
      bad-utf16: error
      wrong-type: error
      invalid-encoding: error
      backslash-trail: error
      swallowed-byte: error
      swallowed-newline: error
      garbled-literal: error
      stray-character: error
      bidi-control: error
      tool-misread: error
      unlocked-binary: warning
      utf16-source: warning
      non-ascii-name: warning
