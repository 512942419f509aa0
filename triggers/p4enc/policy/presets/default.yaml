extends: none
paths:
  - match: //...
    rules:
      lost-text: error
      garbled-text: error
      non-ascii: error
      bad-utf16: error
      wrong-type: error
      binary-as-text: error
      invalid-encoding: error
      backslash-trail: error
      swallowed-byte: error
      swallowed-newline: error
      garbled-literal: error
      stray-character: error
      bidi-control: error
      tool-misread: error
      changed-encoding: warning
      unlocked-binary: warning
      utf16-source: warning
      non-ascii-name: warning
  # Art tools write these in the machine's own encoding, and the artist has no say in it.
  - kind: [maya-scene, mel, art-export]
    rules:
      non-ascii: off
      invalid-encoding: off
