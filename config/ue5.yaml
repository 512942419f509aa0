# Unreal Engine 4 and 5. Typemap: deploy/typemap-ue5.txt
extends: ue5
contact: build-team@example.com
paths:
  - match: [//....md, //....txt, //....csv]
    encoding: utf-8
    rules:
      non-ascii: off
  - match: //.../Source/ThirdParty/...
    skip: true
