"""Small files of each kind, filled with the project's phrases."""

from support.edits.tables import own_phrases

PHRASES = own_phrases()
KEYS = "ATTACK DEFEND QUIT DOOR BRIDGE SAVE GOLD BAG HAMMER HALT START NIGHT VILLAGE SETTINGS".split()  # noqa: SIM905
# {n} is the phrase of that number.
SOURCES = {
    "Gate.cs": "// {11}\nclass Gate {{\n  // {3}\n  void Open() "
    '{{ Say(locked ? "{4}" : "{7}"); }}\n  int tries; // {8}\n}}\n',
    # Its comments end in ASCII, or `fix` would add a full stop for the compiler's sake.
    "gate.cpp": "// [{4}]\n#include <gate.h>\n\n/* {11} */\nint Open(int key) {{\n"
    "  return key ? 1 : 0;  // [{3}]\n}}\n",
    "Gate.java": 'class Gate {{\n  /** {3} */\n  String ask() {{ return "{5}"; }}\n  // {7}\n'
    '  String found = "{6}";\n}}\n',
    "gate.py": '"""{11}"""\n\n\ndef enter(bag):\n    # {7}\n    return "{4}" if bag else "{3}"\n',
    "gate.lua": '-- {3}\nlocal text = {{\n  closed = "{4}",\n  gold = "{6}", -- {8}\n}}\nreturn text\n',
    "notes.md": "# {13}\n\n{11}\n\n- {3}\n- {7}\n- {9}\n",
    "menu.ini": "[Menu]\n; {13}\nAttack={0}\nDefend={1}\nQuit={2}\nDoor={3}\nBag={7}\n",
}


def source(name, language):
    return SOURCES[name].format(*PHRASES[language].values())


def table(languages, rows=(0, 1, 2, 3, 7, 10)):
    english = list(PHRASES["ja"])
    return {
        KEYS[row]: {"en": english[row]} | {language: PHRASES[language][english[row]] for language in languages.split()}
        for row in rows
    }
