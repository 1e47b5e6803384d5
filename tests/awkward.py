"""Awkward Python files. Each holds exactly one faulty call, `CALL`."""

import codecs

IMPORT = "import numpy as np\n"
CALL = "np.split(np.arange(9), 2)"
FAULT = f"parts = {CALL}\n"
PLAIN = f"{IMPORT}\n{FAULT}"


def around(before="", after=""):
    return f"{IMPORT}\n{before}{FAULT}{after}"


def encoded(encoding, label):
    return f'# coding: {encoding}\n{IMPORT}\nparts = ("{label}", {CALL})\n'.encode(encoding)


def as_bytes(files):
    return {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}


ORDINARY = as_bytes(
    {
        "bom": codecs.BOM_UTF8 + PLAIN.encode(),
        "bom_one_line": f"\ufeffimport numpy as np; {FAULT}",
        "latin1": encoded("latin-1", "caf\xe9"),
        "shift_jis": encoded("shift_jis", "\u65e5\u672c\u8868"),
        "cp932_second_spelling": b"# coding: cp932\n# \x87\x90\n" + PLAIN.encode(),
        "wide_characters": encoded("utf-8", "\xe9\u65e5\U0001f600"),
        "crlf": around('doc = """a\nb"""\n').replace("\n", "\r\n"),
        "mixed_newlines": f"import numpy as np\r\n\nx = 1\r{FAULT}y = 2\r\n",
        "lone_cr": PLAIN.replace("\n", "\r"),
        "no_final_newline": PLAIN.rstrip(),
        "comment_ends_in_backslash": around(after="# C:\\\n"),
        "form_feed": around("\f"),
        "form_feed_in_block": f"{IMPORT}\nif True:\n    x = 1\n\f    {FAULT}",
        "unicode_separators": around('s = "a\u2028b\x85c\x1cd"\n'),
        "tabs": f"{IMPORT}\ndef f():\n\tif True:\n\t\treturn {CALL}\n",
        "space_before_colon": around("try:\n    pass\nexcept ValueError :\n    pass\n"),
        "backslash_crlf": f"{IMPORT}\nparts = \\\n    {CALL}\n".replace("\n", "\r\n"),
        "backslash_opens_block": f"{IMPORT}\nif True:\n    \\\n    {FAULT}",
        "semicolons": f"import numpy as np; x = 1 ; parts = {CALL};\n",
        "one_line_blocks": f"{IMPORT}\nif x: y = 1\nelse: {FAULT}",
        "f_string": f'{IMPORT}\ntext = f"{{{CALL}}}"\n',
        "bracketed_target": around("(x): int = 1\n"),
        "invalid_escape": around('pattern = "\\d+"\n'),
        "match": f"{IMPORT}\nmatch x:\n    case 1:\n        y = 1\n    case [z]:\n        {FAULT}",
        "except_star": around("try:\n    pass\nexcept* OSError:\n    pass\n"),
        "type_parameters": around("type A[T] = list[T]\ndef f[T = int](x: T): ...\n"),
        "nested_f_string": around('s = f"{"a" + f"{"b"}"}"\n'),
        "t_string": around('s = t"{1!r:>4}"\n'),
        "bare_except_tuple": around("try:\n    pass\nexcept OSError, ValueError:\n    pass\n"),
        "lazy_import": around("lazy import json\n"),
        "starred_comprehension": around("x = [*row for row in [[1]]]\ny = {**d for d in [{}]}\n"),
    }
)

_DEEP = {
    "sum": "x = " + " + ".join(["np"] * 990) + "\n",
    "long_sum": "x = " + " + ".join(["np"] * 30_000) + "\n",
    "signs": "x = " + "-" * 30_000 + "1\n",
    "elifs": "if np:\n    x = 1\n" + "elif np:\n    x = 2\n" * 500,
    "strings": "x = (\n" + '    "text"\n' * 3001 + ")\n",
    "brackets": "x = " + "(" * 199 + "1" + ")" * 199 + "\n",
    "chain": 'x = (\n    "text"\n' + "    .strip()\n" * 450 + ")\n",
    "long_list": "x = [\n" + "    1,\n" * 20_000 + "]\n",
}
# Once in a statement of its own, and once in the one that LibCST must read for the call.
EXTREME = as_bytes(
    {name: around(text) for name, text in _DEEP.items()}
    | {f"needed_{name}": f"{IMPORT}{text.rstrip()}, {CALL}\n" for name, text in _DEEP.items()}
    | {"huge": around("def f(x):\n    return x\n" * 200_000)}
)

# With the row that the finding must name.
BROKEN = {
    "nul": (around("# \0\n"), 3),
    "utf16": (PLAIN.encode("utf-16"), 1),
    "undeclared_latin1": (around("# caf\xe9\n").encode("latin-1"), 3),
    "unknown_encoding": (f"# coding: no-such-codec\n{PLAIN}", 1),
    "bom_with_latin1": (f"\ufeff# coding: latin-1\n{PLAIN}", 1),
    "print_statement": (around(after='print "done"\n'), 4),
    "old_octal": (around("mode = 0755\n"), 3),
    "old_inequality": (around("x = 1 <> 2\n"), 3),
    "unclosed": (around(after="x = (\n"), 4),
    "bytes_and_text": (around('x = b"a" "b"\n'), 3),
    "mixed_tabs": (around("if True:\n        x = 1\n\ty = 2\n"), 5),
    "merge_conflict": (around(after="<<<<<<< a\nx = 1\n=======\n>>>>>>> b\n"), 4),
    "magic": (around("%matplotlib inline\n"), 3),
    "crashes_libcst": (around("x = " + "[" * 20_000 + "]" * 20_000 + "\n"), 3),
}
