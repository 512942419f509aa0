# Comment in any language: only what breaks a build is refused in C++.
# Typemap: deploy/typemap-default.txt
extends: cjk-source
contact: build-team@example.com
paths:
  # Shift-JIS, built on Japanese and on Western Windows.
  - match: [//depot/Game/..., -//depot/Game/Tools/...]
    language: c++
    encoding: shift-jis
    compiler-code-pages: [932, 1252]
  # UTF-8, always built with /utf-8.
  - match: //depot/Game/Tools/...
    language: c++
    encoding: utf-8
    compiler-code-pages: 65001
  - match: //depot/ThirdParty/...
    skip: true
