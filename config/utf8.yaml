# All text is UTF-8, with or without a BOM. Typemap: deploy/typemap-default.txt
extends: utf8
contact: build-team@example.com
paths:
  # Only if every MSVC build is given /utf-8:
  # - language: c++
  #   compiler-code-pages: 65001

  # Tests may hold odd text on purpose: // p4enc: allow RULE -- the reason
  - match: //.../Tests/...
    allow-inline: true
  - match: //.../ThirdParty/...
    skip: true
