extends: utf8
paths:
  - match: //...
    engine: ue5
    compiler-code-pages: 65001
    rules:
      engine-misread: error
  # The engine loads its own shaders, and skips a BOM. Shader compilers do not.
  - language: shader
    match: [//..., -//....usf, -//....ush, -//....USF, -//....USH]
    rules:
      unwanted-bom: error
