import pytest

from p4enc.model.errors import PolicyError
from p4enc.model.file import File
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import load_policy, parse_policy, read_local_file
from p4enc.policy.model import settings_from
from p4enc.reading.traits import ServerTraits

CLEAN = """\
extends: cjk-source
contact: ビルド班
paths:
  - match: ["//depot/ゲーム/....cpp", "-//depot/ゲーム/Gen/..."]
    encoding: cp932
    compiler-code-pages: [932]
    inherited: warning
    rules:
      bidi-control: off
      utf16-source: error
  - match: ["//depot/ThirdParty/..."]
    skip: true
"""
PATHS = ["//depot/ゲーム/a.cpp", "//depot/ゲーム/Gen/a.cpp", "//depot/ThirdParty/a.c", "//depot/a.txt"]


def parse(text):
    return parse_policy(text.encode() if isinstance(text, str) else text, "p.yaml", read_local_file)


def settings(text, path, ignore_case=False):
    return settings_from(Checklists(parse(text), ServerTraits(ignore_case)).assignments(path.encode()))


def test_later_entries_and_exclusions_win():
    game, generated, third_party, other = (settings(CLEAN, path) for path in PATHS)
    assert (game.encoding, game.compiler_code_pages, game.inherited) == ("cp932", (932,), "warning")
    assert [game.rules[rule] for rule in ("non-ascii", "bidi-control", "utf16-source")] == ["off", "off", "error"]
    assert (generated.encoding, generated.rules["bidi-control"]) == (None, "error")
    assert (third_party.skip, other.skip, other.rules["non-ascii"]) == (True, False, "error")


def test_a_later_pattern_or_entry_takes_files_back():
    text = "paths: [{match: [//d/..., -//d/a/..., //d/a/b/...], skip: true}, {match: //d/z.c, skip: false}]"
    assert [settings(text, f"//d/{name}").skip for name in ("x.c", "a/x.c", "a/b/x.c", "z.c")] == [
        True,
        False,
        True,
        False,
    ]


def test_the_servers_case_mode():
    assert not settings(CLEAN, "//DEPOT/thirdparty/a.c").skip
    assert settings(CLEAN, "//DEPOT/thirdparty/a.c", ignore_case=True).skip


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.replace("\n", "  \r\n").rstrip(),
        CLEAN.replace("error", "Error").replace("off", "OFF").replace("cjk-source", "CJK-Source"),
        CLEAN.replace("off", "false").replace("true", "Yes").replace("warning", "warn"),
        CLEAN.replace("encoding: cp932", "Encoding: SHIFT-jis"),
        CLEAN.replace("encoding: cp932", "encoding: 932"),
        CLEAN.replace("[932]", "CP932"),
        CLEAN.replace("compiler-code-pages: [932]", "compiler_code_pages: ['932', sjis]"),
        CLEAN.replace('["//depot/ThirdParty/..."]', "//depot/ThirdParty/..."),
        CLEAN.replace("    inherited: warning\n", "    <<: {inherited: warning, encoding: gbk}\n"),
    ],
    ids=range(12),
)
def test_as_people_save_and_type_it(saved):
    assert [settings(saved, path) for path in PATHS] == [settings(CLEAN, path) for path in PATHS]
    assert parse(saved).contact == "ビルド班"


@pytest.mark.parametrize("text", ["", "# Nothing yet\n", "paths:\n", "extends: default\npaths: []"])
def test_an_empty_policy_is_the_default_preset(text):
    assert settings(text, "//d/a").rules["non-ascii"] == "error"


def entry(body):
    return f"paths:\n  - match: //d/...\n    {body}\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pahts: []", "p.yaml:1:1: unknown key: 'pahts'. Did you mean 'paths'?"),
        ("extends: ue4", "p.yaml:1:10: unknown preset: 'ue4'. Did you mean 'ue5'?"),
        (entry("encodng: x"), "p.yaml:3:5: unknown key: 'encodng'. Did you mean 'encoding'?"),
        (entry("rules: {nonascii: off}"), "p.yaml:3:13: unknown rule: 'nonascii'. Did you mean 'non-ascii'?"),
        (
            entry("rules: {non-ascii: eror}"),
            "p.yaml:3:24: unknown value for 'non-ascii': 'eror'. Did you mean 'error'?",
        ),
        (entry("encoding: shift-jsi"), "p.yaml:3:15: unknown encoding: 'shift-jsi'. Did you mean 'shift-jis'?"),
        *(
            (entry(f"encoding: {name}"), "unknown encoding")
            for name in ("rot13", "hex", "utf-7", "cp037", "iso2022_jp", "idna")
        ),
        (entry("compiler-code-pages: 9322"), "unknown code page: '9322'. Did you mean '932'?"),
        (entry("compiler-code-pages: 932, 936"), "as a list: [932, 936]"),
        (entry("compiler-code-pages: []"), "at least one code page"),
        (entry("language: shaders"), "unknown value for 'language': 'shaders'. Did you mean 'shader'?"),
        (entry("inherited: off"), "unknown value for 'inherited'"),
        (entry("rules: [non-ascii]"), "takes lines of the form key: value"),
        (entry("rules: {missing-bom: error, unwanted-bom: warning}"), "no file could pass"),
        (entry("font: 0"), "from 1 to 32768 glyphs"),
        (entry("skip:"), "'skip' has no value"),
        (entry("skip: true\n    skip: false"), "p.yaml:4:5: duplicate key 'skip': it is also at p.yaml:3"),
        ("paths:\n\t- match: //d/...\n", "p.yaml:2:1: this line has a tab"),
        ("paths:\n\t- match: //d/...\n".encode("utf-16"), "p.yaml:2:1: this line has a tab"),
        ("extends:\xa0 utf8  # All.\n# More.\n\npaths:\n", "p.yaml:1:1: this line has a no-break space"),
        ("paths: [{skip: true}]", "needs 'match', 'language' or 'kind'"),
        ("paths: [{match: -//d/...}]", "not an exclusion"),
        (r"paths: [{match: '//depot\Game\...'}]", "forward slashes: write //depot/Game/..."),
        (r'paths: [{match: "//depot\Game\..."}]', "forward slashes"),
        ("paths: [{match: //depot/.../*.cpp}]", "misses the files directly in //depot/: write //depot/....cpp"),
        ("paths: [{match: '*.cpp'}]", "starts with //"),
        ("paths: [{match: //depot/**/a}]", "not a Perforce wildcard"),
        ("paths: [{match: //depot/Game/}]", "write //depot/Game/..."),
        ("paths: [{match: //depot/…}]", "ellipsis"),
        ("paths: [{match: //depot/a@2x/...}]", "written %40"),
        ("paths: [{match: '//a/..., //b/...'}]", "write them as a list"),
        ("extends:\xa0ue3\npaths: []", "p.yaml:1:1: this line has a no-break space"),
        ("extends\uff1aue3", "a full-width colon"),
        ("paths:\n\u3000- match: //d/...\n  skip: true", "a full-width space"),
        ("```yaml\nextends: ue3\n```", "a Markdown fence"),
        ("bypass: {tag: x}", "needs 'groups'"),
        ("contact: é".encode("cp1252"), "Save the policy as UTF-8"),
        ("a: 1\n---\nb: 2", "single document"),
        ("just words", "takes lines of the form key: value"),
    ],
)
def test_mistakes_name_the_place_and_the_cause(text, message):
    with pytest.raises(PolicyError) as error:
        parse(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * (1 << 20) + "\n", "at most 1 MiB"),
        ("paths: " + "[" * 17 + "]" * 17, "at most 16 levels"),
        ("paths: " + "[" * 500_000, "at most 16 levels|maximum nesting depth"),
        ("contact: &a x\nexempt-users: [" + "*a," * 1001 + "]", "at most 1000 YAML aliases"),
        ("paths: [{match: //d/" + "*a" * 11 + "}]", "at most 10 wildcards"),
        ("paths: [{match: //" + "d" * 3000 + "}]", "at most 2048 characters"),
        ("paths: [&e {match: [" + "//d/a," * 1000 + "]}" + ",*e" * 999 + "]", "at most 10000 patterns"),
        ("paths: &a [*a]", "takes lines of the form"),
    ],
    ids=range(8),
)
def test_limits(text, message):
    with pytest.raises(PolicyError, match=message):
        parse(text)


def test_a_preset_for_a_path_takes_the_place_of_what_came_before():
    text = """\
extends: ue5
paths:
  - {match: //..., inherited: warning}
  - {match: [//d/old/..., -//d/old/tools/...], extends: sci11, font: 300, rules: {bidi-control: off}}
  - {match: //d/old/a.txt, encoding: gbk}
"""
    old, tools, new = (settings(text, f"//d/{folder}/a.txt") for folder in ("old", "old/tools", "new"))
    assert (old.engine, old.inherited, old.font, old.encoding) == ("none", "error", 300, "gbk")
    assert [old.is_on(rule) for rule in ("undrawable-text", "engine-misread", "bidi-control")] == [True, False, False]
    assert not settings(text, "//d/old/a.ini").is_on("undrawable-text")
    assert tools == new
    assert (new.engine, new.inherited, new.is_on("undrawable-text")) == ("ue5", "warning", False)


@pytest.mark.parametrize("typed", ["localisation: [det, est]", "Localization: .DET", "localisation: 'est, *.det'"])
def test_more_extensions_for_a_language(typed):
    text = f"extends: ue3\nlanguages:\n  {typed}"
    assert [settings(text, f"//d/a.{name}").is_on("outside-bmp") for name in ("det", "Det", "int", "dat")] == [
        True
    ] * 3 + [False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("languages: {shaders: [a]}", "Did you mean 'shader'?"),
        ("languages: {shader: [a], config: [a]}", "given to two languages"),
        ("languages: {shader: [a.b]}", "is not an extension"),
        (entry("extends: ue4"), "unknown preset"),
    ],
)
def test_mistakes_in_languages_and_presets(text, message):
    with pytest.raises(PolicyError, match=message):
        parse(text)


@pytest.mark.parametrize(
    "name", ["a.cpp", "a.usf", "a.hlsl", "Src/a.txt", "Src/Gen/a.txt", "Lib/a", "x/Lib/a", "Old/a"]
)
def test_like_gives_a_folder_the_settings_of_another(name):
    text = """paths:
      - {match: //depot/rel/..., skip: true, font: 9}
      - {match: //depot/Game/..., extends: ue5}
      - {match: [//depot/*/main/Src/....txt, -//depot/.../Gen/...], encoding: gbk}
      - {match: //depot/.../Lib/..., skip: true}
      - {match: //depot/Game/main/Old/..., extends: sci11, inherited: warning}
      - {match: //depot/rel/*/..., like: //depot/Game/main/...}
      - {match: //other/..., like: //depot/rel/1/...}
    """
    checklists = Checklists(load_policy("//p.yaml", lambda _: text.encode()), ServerTraits())

    def settings(folder):
        return checklists.of(File(f"{folder}/{name}".encode(), b"text")).traits.settings

    assert settings("//depot/Game/main") == settings("//depot/rel/2") == settings("//other") != settings("//else")
