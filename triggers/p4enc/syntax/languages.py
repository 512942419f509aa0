"""The languages that a policy names. Each is a group of kinds, and decides which rules apply."""

CPP = "c++"
SHADER = "shader"
UNREALSCRIPT = "unrealscript"
SCI = "sci"
OTHER_SOURCE = "other-source"
CONFIG = "config"
LOCALISATION = "localisation"
LANGUAGES = (CPP, SHADER, UNREALSCRIPT, SCI, OTHER_SOURCE, CONFIG, LOCALISATION)
PROGRAM_SOURCES = frozenset({CPP, SHADER, UNREALSCRIPT, SCI, OTHER_SOURCE})
