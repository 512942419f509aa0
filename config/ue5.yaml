# Unreal Engine 4 and 5. Typemap: deploy/typemap-ue5.txt
extends: ue5
contact: build-team@example.com
paths:
  # An older title in the same depot.
  - match: //depot/OldGame/...
    extends: ue3
  - match: //.../Source/ThirdParty/...
    skip: true
