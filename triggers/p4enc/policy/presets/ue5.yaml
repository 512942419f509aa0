extends: default
paths:
  - match: //...
    engine: ue5
    compiler-code-pages: 65001
    rules:
      engine-misread: error
  - language: [c++, other-source, shader, config, localisation]
    encoding: utf-8
    rules:
      non-ascii: off
  - language: shader
    rules:
      unwanted-bom: error
