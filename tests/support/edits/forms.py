"""The forms in which studios keep a table of text, each with a writer and a parser.

A table is {key: {column: text}}. A parser gives {place: text}, and the places are the form's own.
Python has no parser for PO, .properties or Lua, so these have small, strict ones.
"""

import ast
import configparser
import csv
import io
import json
import re
import textwrap
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from xml.etree import ElementTree

import yaml

NOT_TRANSLATIONS = ("en", "limit", "status")
UNITY_HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\n"
PARSE_ERRORS = (ValueError, SyntaxError, LookupError, TypeError, csv.Error, yaml.YAMLError, configparser.Error)


class Form(NamedTuple):
    suffix: str
    write: Callable
    read: Callable
    rewritings: dict  # By name: the writer's options before, and after.
    encodings: tuple = ("utf-8",)
    may_be_legacy: bool = False
    has_columns: bool = True


def languages_of(table):
    return [column for column in next(iter(table.values())) if column not in NOT_TRANSLATIONS]


def flat(table):
    """A file of one language has no English, so only its keys tell the texts apart."""
    first, *others = languages_of(table)
    if not others:
        return {key: row[first] for key, row in table.items()}
    return {f"{key}.{column}": text for key, row in table.items() for column, text in row.items()}


def records(table):
    return [{"id": key, **row} for key, row in table.items()]


def leaves(value, place=()):
    if isinstance(value, list):
        value = {item["id"]: item for item in value}
    if not isinstance(value, dict):
        return {place: str(value)}
    return {where: text for key, item in value.items() for where, text in leaves(item, (*place, key)).items()}


def write_csv(table, delimiter=",", quoting=csv.QUOTE_MINIMAL):
    out, rows = io.StringIO(), records(table)
    writer = csv.DictWriter(out, list(rows[0]), delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def read_csv(text):
    delimiter = re.match('"?id"?(.)', text)[1]
    return leaves(list(csv.DictReader(io.StringIO(text), delimiter=delimiter, strict=True)))


def write_json(shape, table, indent=2, escapes=False, sort_keys=False):
    separators = None if indent else (",", ":")
    return json.dumps(shape(table), indent=indent, ensure_ascii=escapes, sort_keys=sort_keys, separators=separators)


def xml_tree(table):
    root = ElementTree.Element("strings")
    for key, row in table.items():
        entry = ElementTree.SubElement(root, "entry", id=key)
        for column, text in row.items():
            ElementTree.SubElement(entry, column).text = text
    return root


def resx_tree(table):
    root = ElementTree.Element("root")
    for key, text in flat(table).items():
        data = ElementTree.SubElement(root, "data", {"name": key, "xml:space": "preserve"})
        ElementTree.SubElement(data, "value").text = text
    return root


def write_xml(tree, table, indent="  ", escapes=False):
    root = tree(table)
    if indent:
        ElementTree.indent(root, indent)
    body = ElementTree.tostring(root, "us-ascii").decode() if escapes else ElementTree.tostring(root, "unicode")
    return f'<?xml version="1.0"?>\n{body}\n'


def read_xml(text):
    root = ElementTree.fromstring(text)
    return {(row.get("id") or row.get("name"), cell.tag): cell.text or "" for row in root for cell in row}


def write_yaml(table, escapes=False, width=10_000, sort_keys=False, **options):
    """With libyaml, which folds a quoted line at a space, as Unity does."""
    options |= {"allow_unicode": not escapes, "width": width, "sort_keys": sort_keys}
    return yaml.dump(table, Dumper=yaml.CSafeDumper, **options)


def read_yaml(text):
    return leaves(yaml.load(text.removeprefix(UNITY_HEADER), yaml.CBaseLoader))


def write_unity(table, width=80, escapes=True):
    return UNITY_HEADER + write_yaml({"MonoBehaviour": {"m_Name": "Text", "m_Rows": records(table)}}, escapes, width)


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def write_po(table, width=None):
    def field(name, text):
        pieces = textwrap.wrap(text, width, drop_whitespace=False, replace_whitespace=False) if width else []
        return f"{name} " + "\n".join(map(quoted, ["", *pieces] if len(pieces) > 1 else [text]))

    language = languages_of(table)[0]
    entries = [f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n']
    for key, row in table.items():
        entries.append(f"#. {key}\n{field('msgid', row['en'])}\n{field('msgstr', row[language])}\n")
    return "\n".join(entries)


def read_po(text):
    cells = {}
    for entry in text.strip("\n").split("\n\n")[1:]:
        key, *fields = re.fullmatch(r'(?s)#\. (\S+)\nmsgid (".*")\nmsgstr (".*")', entry).groups()
        for name, field in zip(("msgid", "msgstr"), fields, strict=True):
            cells[key, name] = "".join(map(json.loads, field.split("\n")))
    return cells


def write_properties(table, escapes=False, separator="="):
    def spelt(text):
        return json.dumps(text, ensure_ascii=escapes)[1:-1].replace('\\"', '"')

    return "".join(f"{key}{separator}{spelt(text)}\n" for key, text in flat(table).items())


def read_properties(text):
    def unescaped(value):
        value = re.sub(r"\\u(\w{4})|\\(.)", lambda match: match[2] or chr(int(match[1], 16)), value)
        return value.encode("utf-16", "surrogatepass").decode("utf-16")

    pairs = [line.split("=", 1) for line in text.split("\n") if line and not line.startswith("#")]
    return {key.strip(): unescaped(value.lstrip(" ")) for key, value in pairs}


def ini_parser():
    parser = configparser.ConfigParser(interpolation=None)
    parser.optionxform = str
    return parser


def write_ini(table, spaces=False, quotes=False):
    parser, out = ini_parser(), io.StringIO()
    for column in languages_of(table):
        parser[column] = {key: quoted(row[column]) if quotes else row[column] for key, row in table.items()}
    parser.write(out, spaces)
    return out.getvalue()


def read_ini(text):
    parser = ini_parser()
    parser.read_string(text)
    return {(section, key): value for section in parser.sections() for key, value in parser[section].items()}


def write_lua(table, indent="  ", one_line=True):
    lines = ["return {"]
    for key, row in table.items():
        fields = [f"{column} = {quoted(text)}," for column, text in row.items()]
        inside = " ".join(["", *fields, ""]) if one_line else f"\n{indent * 2}".join(["", *fields]) + f"\n{indent}"
        lines.append(f"{indent}{key} = {{{inside}}},")
    return "\n".join([*lines, "}\n"])


def read_lua(text):
    """A constructor whose keys are all names is a Python dictionary, once those are quoted."""
    keys = re.compile(r'("(?:[^"\\]|\\.)*")|(\w+) =')
    return leaves(ast.literal_eval(keys.sub(lambda match: match[1] or f'"{match[2]}":', text.removeprefix("return "))))


ESCAPES = {
    "escapes kept": ({"escapes": True}, {"escapes": True}),
    "escapes switched on": ({}, {"escapes": True}),
    "escapes switched off": ({"escapes": True}, {}),
}
LAYOUTS = {"indented anew": ({}, {"indent": "\t"}), "minified": ({}, {"indent": None})}
SORTED = {"keys sorted": ({}, {"sort_keys": True})}
QUOTES = {"quotes dropped": ({"quoting": csv.QUOTE_ALL}, {}), "quotes added": ({}, {"quoting": csv.QUOTE_ALL})}
SPACED = {"spaced anew": ({}, {"spaces": True})}
WRAPPED = {"wrapped": ({}, {"width": 40}), "unwrapped": ({"width": 40}, {})}
EITHER_UTF8 = ("utf-8", "utf-8-sig")


def csv_form(suffix, delimiter, other):
    rewritings = QUOTES | {"delimiter changed": ({}, {"delimiter": other})}
    return Form(suffix, partial(write_csv, delimiter=delimiter), read_csv, rewritings, EITHER_UTF8, may_be_legacy=True)


def json_form(shape, has_columns=True):
    write, rewritings = partial(write_json, shape), ESCAPES | LAYOUTS | SORTED
    return Form(".json", write, lambda text: leaves(json.loads(text)), rewritings, has_columns=has_columns)


FORMS = {
    "csv": csv_form(".csv", ",", ";"),
    "tsv": csv_form(".tsv", "\t", ","),
    "flat json": json_form(flat, has_columns=False),
    "nested json": json_form(dict),
    "json records": json_form(records),
    "xml": Form(".xml", partial(write_xml, xml_tree), read_xml, ESCAPES | LAYOUTS, EITHER_UTF8),
    "resx": Form(".resx", partial(write_xml, resx_tree), read_xml, ESCAPES | LAYOUTS, EITHER_UTF8, has_columns=False),
    "yaml": Form(
        ".yaml",
        write_yaml,
        read_yaml,
        ESCAPES
        | SORTED
        | WRAPPED
        | {"indented anew": ({}, {"indent": 4}), "quotes dropped": ({"default_style": '"'}, {})},
    ),
    "unity": Form(".asset", write_unity, read_yaml, WRAPPED | {"escapes switched on": ({"escapes": False}, {})}),
    "po": Form(".po", write_po, read_po, WRAPPED, has_columns=False),
    "properties": Form(
        ".properties",
        write_properties,
        read_properties,
        ESCAPES | {"spaced anew": ({}, {"separator": " = "})},
        has_columns=False,
    ),
    "ini": Form(".ini", write_ini, read_ini, SPACED, EITHER_UTF8, may_be_legacy=True, has_columns=False),
    "int": Form(".int", partial(write_ini, quotes=True), read_ini, SPACED, ("utf-16",), has_columns=False),
    "lua": Form(
        ".lua",
        write_lua,
        read_lua,
        {"indented anew": ({}, {"indent": "\t"}), "wrapped": ({}, {"one_line": False})},
        may_be_legacy=True,
    ),
}


def cells_of(form, text):
    """None if it does not parse."""
    try:
        return FORMS[form].read(text)
    except (*PARSE_ERRORS, AttributeError):  # The last is from a pattern that did not match.
        return None
