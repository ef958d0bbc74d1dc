import contextlib
import csv
import gzip
import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earlyguess_core import EarlyGuessError, EarlyGuessWarning
from earlyguess_core.tables import Limits, Question, as_xlsx, read_table
from earlyguess_core.tables.text import line_batches

ROWS = [
    ("grüezi mitenand, wie gohts", "ZH"),
    ('"hoi" het er gseit; tschüss', "NA"),
    ("null", "ZH"),
    ("मैं घर जा रहा हूँ", "NA"),
    ("#hoi zäme do isch es", "ZH"),
    ("NA", "NA"),
]
HEADED = [("text", "label"), *ROWS]


def delimited(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def read(data, *columns, **options):
    table = read_table(
        data if isinstance(data, bytes) else data.encode(), columns=columns, **options
    )
    return list(zip(*table.labelled(*columns)[:2], strict=True))


SAVED = {
    "csv": delimited(HEADED),
    "semicolons": "sep=;\n" + delimited(HEADED, delimiter=";"),
    "tsv where quotes are text": "".join(f"{text}\t{label}\n" for text, label in ROWS),
    "excel's unicode text": delimited(HEADED, delimiter="\t").encode("utf-16"),
    "byte-order mark": delimited(HEADED).encode("utf-8-sig"),
    "old mac": delimited(HEADED, lineterminator="\r"),
    "no header, label first": delimited([row[::-1] for row in ROWS]),
    "unknown header": delimited([("Eingabe", "Ort"), *ROWS]),
    "title and empty rows": delimited(
        [("Survey, 2026",), (), ("by", "us"), *HEADED[:3], ("", ""), *HEADED[3:], ()]
    ),
    "other columns": delimited(
        [(n or "", f" {b.upper()} ", a if n else "Text") for n, (a, b) in enumerate(HEADED)]
    ),
    "two files joined": delimited([*HEADED[:3], HEADED[0], *HEADED[3:]]),
    "json lines": "\n\n".join(json.dumps({"Label": label, "text": text}) for text, label in ROWS),
    "json array": json.dumps([{"text": text, "label": label} for text, label in ROWS], indent=1),
    "fasttext": "".join(f"__label__{label} {text}\r\n" for text, label in ROWS),
    "gzip": gzip.compress(delimited(HEADED).encode(), mtime=0),
    "parquet": pd.DataFrame(ROWS, columns=["text", "label"]).to_parquet(),
    "a space after each comma": "".join(
        f"{delimited([row[:1]]).rstrip()}, {row[1]}\n" for row in HEADED
    ),
    "a long question as a header": delimited(
        [("Zeit", "Wie würden Sie das sagen?", "Ort")]
        + [(f"2026-01-02 10:0{n}", *row) for n, row in enumerate(ROWS)]
    ),
    "a title of two cells": workbook(
        [("Fieldwork 2026", "Updated 3 Jan"), ("Nr", "Eingabe", "Ort")]
        + [(n, *row) for n, row in enumerate(ROWS)]
    ),
    "xlsx": workbook([("Read me first",)], [("Survey",), (), *HEADED]),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_reads_as_the_clean_file(form):
    assert read(SAVED[form]) == ROWS


@given(
    st.lists(
        st.tuples(st.text('ab ,;"\nü', min_size=1).map(lambda t: f"x{t}"), st.sampled_from("AB")),
        min_size=1,
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_a_spreadsheet_writes_comes_back(rows, delimiter, encoding):
    assert read(delimited([HEADED[0], *rows], delimiter=delimiter).encode(encoding)) == rows


def test_quotes_in_a_corpus_swallow_no_rows():
    rows = [('"one two', "A"), ("three four", "B"), ('five six"', "A"), ("seven", "B")]
    assert read("".join(f"{text}\t{label}\n" for text, label in rows)) == rows


def test_what_is_passed_over_is_reported():
    assert read_table(SAVED["title and empty rows"].encode()).notes == [
        f"Line {line} was read as a title, and left out." for line in (1, 3)
    ]


def test_numbers_in_a_workbook_are_plain_labels():
    assert read(workbook([HEADED[0], ("a b", 1.0), ("c d", 2)])) == [("a b", "1"), ("c d", "2")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (delimited(HEADED[:3]).encode("cp1252"), "Line 2 is not valid utf-8.*--encoding"),
        (delimited(HEADED[:1] * 9).encode("utf-16-le"), "--encoding utf-16-le"),
        ("text,label\nhoi, du,ZH\n", "Line 2 has 3 cells"),
        ('text,label\n"hoi,ZH\nsali,BS\n', "Line 2 has a quotation mark"),
        ("text,label\nhoi,ZH\nsali,\n", "Line 3 has no label"),
        ("".join(f"word {n} more,{n % 2},{n % 3}\n" for n in range(12)), "--label-column"),
        ("text,text,label\na,b,c\n", "--text-column"),
        ("__label__a __label__b hoi\n", "2 labels"),
        ('{"text": "a", "label": "b"}\n{"text": \n', "Line 2 is not a JSON object"),
        (workbook(HEADED, HEADED), "--sheet"),
        (workbook(HEADED)[:900], "not a workbook"),
        ("\n\n", "empty"),
        ("text,label\n", "no rows"),
    ],
)
def test_an_ambiguous_file_names_the_cause(data, cause):
    with pytest.raises(EarlyGuessError, match=cause):
        read(data)


def test_options_settle_it():
    assert read(delimited(HEADED[:3]).encode("cp1252"), encoding="cp1252") == ROWS[:2]
    assert read(workbook([("x",)], HEADED), sheet="Sheet2") == ROWS
    assert read(delimited([("a", "b", "c"), *((x, x, y) for x, y in ROWS)]), "B", "3") == ROWS


@pytest.mark.parametrize("data", [SAVED["csv"], SAVED["json lines"], SAVED["xlsx"]])
@pytest.mark.parametrize("limits", [Limits(size=100), Limits(rows=3), Limits(cells=5)])
def test_limits(data, limits):
    with pytest.raises(EarlyGuessError, match="limit"):
        read(data, limits=limits)


@given(
    st.sampled_from(sorted(SAVED)),
    st.integers(0, 5000),
    st.integers(0, 30),
    st.binary(max_size=4) | st.text('"\n,\t{[').map(str.encode),
)
def test_a_mangled_file_is_read_or_refused(form, place, cut, inserted):
    data = SAVED[form] if isinstance(SAVED[form], bytes) else SAVED[form].encode()
    place %= len(data)
    with contextlib.suppress(EarlyGuessError):
        assert all(
            isinstance(text, str) and label
            for text, label in read(data[:place] + inserted + data[place + cut :])
        )


@given(
    st.lists(st.text("aü😀 \r\x0b\x85\u2028"), min_size=1),
    st.integers(1, 9),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_lines_survive_any_blocks(lines, size, encoding):
    data = "".join(line + "\n" for line in lines).encode(encoding)
    blocks = [data[start : start + size] for start in range(0, len(data), size)]
    assert [line for batch in line_batches(blocks) for line in batch] == lines


A, B, C = "das geit scho u de", "dänn hät sie mir alles", "das goot jo no halt"


@pytest.mark.parametrize(
    ("name", "data", "texts"),
    [
        ("a.csv", f"id,Aussage,comment\n1,{A},\n2,{B},check\n", [A, B]),
        ("a.csv", f"id,Antwort\n0,{A}\n1,text\n2,{B}\n", [A, "text", B]),
        ("a.csv", f",text\n0,{A}\n1,\n,\n2,  {B}\n", [A, "", "", f"  {B}"]),
        ("a.csv", f",{A}\n1,{B}\n2,{C}\n", [A, B, C]),
        ("a.csv", 'text\n"mir\r\nhei"\n""\n\n"ja, das"\n\n', ["mir\r\nhei", "", "", "ja, das"]),
        ("a.tsv", f'"{A}\tBE\n{B}\tZH\n{C}"\tBS\n{A}\tBE\t\n', [f'"{A}', B, f'{C}"', A]),
        ("a.tsv", f'id\ttext\n1\t"{A}\n{B}"\n2\t"a\tb"\n', [f"{A}\n{B}", "a\tb"]),
        ("a.tsv", f'text\tid\n"{A}"\t1\nsie "so"\t2\n', [f'"{A}"', 'sie "so"']),
        ("a.txt", f"Nr\tAntwort\r\n0\t{A}\r\n1\t{B}\r\n".encode("utf-16"), [A, B]),
        ("a.txt", f"{A}, {B}\n\n\t{C}\n", [f"{A}, {B}", "", f"\t{C}"]),
        ("a.txt", "BM isch es\nMZ au\n", ["BM isch es", "MZ au"]),
        ("a.xlsx", workbook([("id", "text"), (1, A), (), (3,), (4, B), ()]), [A, "", "", B]),
    ],
    ids=lambda value: value if value in ("a.csv", "a.tsv", "a.txt", "a.xlsx") else "",
)
def test_every_text_is_read_as_it_came(name, data, texts):
    data = data if isinstance(data, bytes) else data.encode()
    table = read_table(data, name=name, plain_lines=True)
    assert table.column(table.text_column()) == texts


def test_quotes_far_into_a_corpus_swallow_no_rows():
    rows = [(A, "A"), (B, "B")] * 6000 + [(f'"{A}', "A"), (B, "B"), (f'{C}"', "A")]
    assert read("".join(f"{text}\t{label}\n" for text, label in rows)) == rows


@pytest.mark.parametrize(
    ("data", "option", "choices"),
    [
        (f"text,lang,region\n{A},de,BE\n{B},gsw,ZH\n", "label_column", ["lang", "region"]),
        (f"id,Aussage,comment\n1,{A},{B}\n2,{B},{C}\n", "text_column", ["Aussage", "comment"]),
        (f"Aussage\n{A}\n{B}\n", "header_row", ["1"]),
        (f"{A}\n{B}\ncomment\n{C}\n", "header_row", ["3", "1"]),
        (delimited([("Umfrage", "Mai"), ("Eingabe", "Ort"), *ROWS * 4]), "header_row", ["1", "2"]),
        (workbook(HEADED, [("Eingabe", "Ort"), *ROWS]), "sheet", ["Sheet1", "Sheet2"]),
        ("text,label\nسلام,A\n".encode("cp1256"), "encoding", []),
        (f"text,label\n{A},BE\n{B},#N/A\n", "skip_bad_labels", []),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_a_question_has_its_choices_apart_from_any_flag(data, option, choices):
    with pytest.raises(Question) as caught:
        read(data)
    asked = caught.value
    assert (asked.option, asked.choices) == (option, choices)
    assert "--" not in asked.problem and f"--{option.replace('_', '-')}" in str(asked)


def test_a_header_row_settles_any_title():
    data = delimited([("text", "label"), *[("note", n) for n in range(30)], ("a", "b"), *ROWS])
    assert read(data, "a", "b", header_row=32) == ROWS
    assert read(data, header_row=33, header=False) == ROWS


def test_it_says_what_it_read():
    rows = [(f"S{n % 4}", *row) for n, row in enumerate(ROWS * 2)]
    data = workbook([("Read me",)], [("Survey",), ("Speaker ID", *HEADED[0]), *rows, ("S1", A)])
    table = read_table(data)
    chosen = table.choose()
    found = table.labelled_by(*chosen, skip_bad_labels=True)
    assert found.groups == [row[0] for row in rows]
    assert table.describe(chosen, found) == [
        "Read 13 rows of xlsx from sheet 'Sheet2', with the header on line 2.",
        "Columns: 'Speaker ID', 'text', 'label'.",
        "Text column: 'text'.",
        "Label column: 'label'.",
        "Speaker column: 'Speaker ID'.",
        "2 labels: ZH (6), NA (6).",
        "Skipped 1 row with a bad label.",
        "Sheets that were not read: 'Sheet1'.",
        "Line 1 was read as a title, and left out.",
    ]


def test_one_speaker_for_a_dialect_stops_only_those_who_asked_for_speakers():
    table = read_table(
        delimited([(*row, row[1].replace("label", "speaker")) for row in HEADED]).encode()
    )
    with pytest.warns(EarlyGuessWarning, match="speaker column 'speaker' has only one"):
        assert table.labelled().groups is None
    with pytest.raises(Question, match="only one speaker for 'NA', 'ZH'"):
        table.labelled(group="speaker")


def labels_of(cells, **options):
    table = read_table(delimited([HEADED[0], *((A, cell) for cell in cells)]).encode())
    return table.labelled_by(0, 1, **options).labels


def test_labels_that_look_alike_are_one():
    alike = ["Zü ri", "Zu\u0308\xa0 ri\u200f", "\ufeffZü ri ", "1", "1.0", '["1"]', "Bern, Stadt"]
    assert labels_of(alike) == ["Zü ri"] * 3 + ["1"] * 3 + ["Bern, Stadt"]
    assert labels_of(["1", "2.0"], known=["1.0", "2"]) == ["1.0", "2"]


@pytest.mark.parametrize("bad", ["A,B", "A; B", "A,C", '["A", "B"]', "['A', 'B']", "[]", "#REF!"])
def test_a_bad_label_is_refused_or_skipped(bad):
    with pytest.raises(Question, match="Line 4 has"):
        labels_of(["A", "B", bad])
    assert labels_of(["A", "B", bad], skip_bad_labels=True) == ["A", "B"]


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n%\xe2\xe3\n", r"\.pdf file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", r"\.png file"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), r"\.ods file"),
        (zipped({"[Content_Types].xml": "x", "word/document.xml": "x"}), r"\.docx file"),
        (zipped({"a.csv": "text"}), "zip archive"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "old Excel"),
        (SAVED["gzip"][:-20], "cut short"),
        (SAVED["parquet"][:-20], "not a Parquet file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_named(data, cause):
    with pytest.raises(EarlyGuessError, match=cause):
        read_table(data, name="a.txt", plain_lines=True)


def test_a_packed_file_is_limited_by_what_it_holds():
    with pytest.raises(EarlyGuessError, match="limit"):
        read_table(gzip.compress(b"text\n" + b"a b\n" * 500_000), limits=Limits(size=10**6))


def test_a_workbook_that_is_written_keeps_every_value():
    row = ["=1+1", "{=A1}", " 007", "a\x1bb", "http://a.ch", 7, 0.5, True, datetime(2026, 1, 2)]
    table = read_table(as_xlsx(["text", *"bcdefghij"], [[*row, 2**60]]))
    assert table.rows[0].values(table.columns) == [*row, str(2**60)]
    with pytest.raises(EarlyGuessError, match="does not fit"):
        as_xlsx(["text"], [["a" * 40_000]])
