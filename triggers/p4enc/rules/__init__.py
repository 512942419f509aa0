"""One module a rule. Its docstring is its manual page."""

from p4enc.rules import (
    backslash_trail,
    bad_utf16,
    bidi_control,
    engine_misread,
    invalid_encoding,
    missing_bom,
    non_ascii,
    outside_bmp,
    swallowed_byte,
    swallowed_newline,
    undrawable_text,
    unlocked_binary,
    unwanted_bom,
    utf16_source,
    wrong_type,
)

# The more specific come first: where two find the same byte, the first one speaks.
RULES = {
    module.RULE.name: module.RULE
    for module in (
        wrong_type,
        bad_utf16,
        unlocked_binary,
        utf16_source,
        missing_bom,
        unwanted_bom,
        backslash_trail,
        swallowed_byte,
        swallowed_newline,
        bidi_control,
        engine_misread,
        outside_bmp,
        undrawable_text,
        invalid_encoding,
        non_ascii,
    )
}
