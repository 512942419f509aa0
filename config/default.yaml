# ASCII in text files, real UTF-16 in utf16 files, and no C++ compiler hazards.
# Typemap: deploy/typemap-default.txt
extends: default
contact: build-team@example.com

# For emergencies: members may write "p4enc-bypass: the reason" in a description.
# bypass:
#   groups: [build-team]
# exempt-users: [importer]

paths:
  # In an old depot, refuse only what is new.
  - match: //...
    inherited: warning
  - match: //depot/ThirdParty/...
    skip: true
