extends: default
paths:
  - match: //...
    engine: ue3
    rules:
      engine-misread: error
  - language: [localisation, config, unrealscript]
    rules:
      outside-bmp: error
  # The Windows code page is allowed here, and engine-misread warns of it.
  - language: unrealscript
    rules:
      non-ascii: off
