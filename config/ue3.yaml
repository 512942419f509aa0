# Unreal Engine 3 and UDK. Typemap: deploy/typemap-ue3.txt
extends: ue3
contact: build-team@example.com
# Extensions of your own languages.
languages:
  localisation: [det, est, frt]
paths:
  # Copyright signs are unavoidable here. What would break a build is still refused.
  - match: //depot/UnrealEngine3/Development/External/...
    rules:
      non-ascii: off
