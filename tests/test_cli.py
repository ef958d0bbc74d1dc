import csv
import errno
import gzip
import json
import os
import resource
import select
import signal
import subprocess
import sys
import time
import tracemalloc
from datetime import datetime

import openpyxl
import pytest

import earlyguess_core as eg
from earlyguess_core.cli import main
from helpers import COMMAND, ENVIRONMENT, earlyguess, made_up, shifted, write_csv

BERNESE = "Mir hei geschter viu z lang gwartet"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """The command, in this process and in an empty folder: its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        try:
            code = main([str(each) for each in arguments])
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return command


def test_one_answer_for_each_line(shipped):
    lines = [BERNESE, "", "  ", "a\rb\x0bc\u2028d", "😀", BERNESE]
    done = earlyguess(
        "guess", "--model", "gdi", "--json", stdin="\r\n".join(lines).encode("utf-16")
    )
    for line, answer in zip(lines, done.stdout.splitlines(), strict=True):
        assert json.loads(answer) == pytest.approx(
            shipped("gdi").guess_one(line)._asdict(), abs=1e-4
        )


def test_a_pipe_is_answered_line_by_line_and_may_close():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*COMMAND, "guess", "-m", "gdi", "--json"], env=ENVIRONMENT, bufsize=0, **pipes
    ) as child:
        for line, label in (("", "und"), (BERNESE, "BE"), ("", "und")):
            child.stdin.write(line.encode() + b"\n")
            assert select.select([child.stdout], [], [], 90)[0]
            assert json.loads(child.stdout.readline())["label"] == label
        child.stdout.close()
        child.stdin.write(b"hoi\n")
        assert (child.wait(), child.stderr.read()) == (141, b"")


def test_from_a_file_to_a_guesser_and_its_results(run, tmp_path):
    write_csv(tmp_path / "train.csv", *made_up(400))
    write_csv(tmp_path / "more.csv", *made_up(1100, seed=1))
    assert run("train", "train.csv", "--out", "mine")[0] == 0
    assert "already exists" in run("train", "train.csv", "--out", "mine")[2]
    assert "accuracy" in run("report", "mine")[1]
    _, out, _ = run("evaluate", "more.csv", "--model", "mine", "--out", "run.zip", "--json")
    assert json.loads(out.splitlines()[0])["accuracy"] > 0.85
    assert len(eg.load_run("run.zip").gold) == 1100
    assert (
        "at most 2%"
        in run("calibrate", "more.csv", "-m", "mine", "--max-change", 0.02, "-o", "a.zip")[1]
    )
    (tmp_path / "new.txt").write_text("\n".join(shifted(made_up(1100, seed=2)[0])))
    assert run("adapt", "new.txt", "-m", "a.zip", "-o", "b")[0] == 0
    assert eg.load("a.zip").promise and not eg.load("b").promise
    code, _, message = run("adapt", "train.csv", "-m", "mine", "-o", "c")
    assert code == 1 and "Nothing was saved" in message and not (tmp_path / "c").exists()


def test_a_table_keeps_its_columns_and_runs_no_formula(run, tmp_path):
    (tmp_path / "in.csv").write_text(f"id;text;label\n-3;{BERNESE};=1+1\n007;;x\n")
    assert run("guess", "in.csv", "-m", "gdi", "-o", "out.csv")[0] == 0
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:4] for row in rows] == [
        ["id", "text", "label", "guess_label"],
        ["-3", BERNESE, "'=1+1", "BE"],
        ["007", "", "x", "und"],
    ]


def test_control_codes_stay_off_the_terminal(run, tmp_path):
    texts, labels = made_up(300)
    write_csv(tmp_path / "in.csv", texts, ["\x1b[2J" + label for label in labels])
    (tmp_path / "in.txt").write_text("kabek \x1b]0;x\x07 lomek\n")
    run("train", "in.csv", "-o", "mine")
    shown = [
        run("guess", "in.txt", "-m", "mine"),
        run("report", "mine", "--table", "confusion"),
        run("guess", "\x1b[2J", "-m", "mine"),
    ]
    for _, out, message in shown:
        assert "\\x1b[2J" in out + message and "\x1b" not in out + message


@pytest.mark.parametrize(
    "table", ["summary", "confusion", "curves", "rules", "upper-bound", "calibration"]
)
def test_reports(run, table):
    readable, as_json = (
        run("report", "gdi", "svm", "--table", table, *flag)[1].splitlines()
        for flag in ([], ["--json"])
    )
    assert readable[0].split() == list(json.loads(as_json[0])) and len(readable) == len(as_json) + 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("guess missing.txt -m gdi", "No such file"),
        ("guess . -m gdi", "Is a directory"),
        ("guess -m nowhere", "The shipped ones are"),
        ("guess -m gdi --rule p9", "Unknown rule"),
        ("guess -m gdi --min-words 0", "min_words"),
        ("guess -m gdi --max-words 0", "max_words"),
        ("guess -m gdi --expecting BE,XX", "Unknown label 'XX'"),
        ("guess latin.txt -m gdi", "Line 2 is not valid utf-8"),
        ("guess latin.txt -m gdi --encoding klingon", "Unknown encoding"),
        ("train latin.txt -o latin.txt/model", "not a folder"),
        ("evaluate -m gdi --split dev", "trained on the dev texts"),
        ("guess latin.txt -m gdi -o out.pdf", "must end in"),
        ("train missing.csv -o latin.txt --overwrite", "is a file"),
        ("tune missing.csv -o latin.txt", "already exists"),
        ("evaluate", "Give --model"),
        ("report gdi nothing", "earlyguess rebuild gdi"),
        ("rebuild gdi", "already exists"),
        ("data fetch xx", "Unknown corpus"),
        ("study xx", "Unknown study"),
        ("app nowhere", "no guesser"),
    ],
)
def test_a_mistake_gets_one_line_and_exit_code_1(run, tmp_path, arguments, cause):
    (tmp_path / "latin.txt").write_bytes("hoi\ngrüezi\n".encode("cp1252"))
    code, _, message = run(*arguments.split())
    assert code == 1 and cause in message and message.count("\n") == 1


def test_a_search_feeds_train(run, tmp_path):
    write_csv(tmp_path / "in.csv", *made_up(300))
    search = (
        "tune",
        "in.csv",
        "-o",
        "found.json",
        "--vary",
        "c_ngmax=1,4",
        "--set",
        "w_ngmax=0",
        "--folds",
        2,
        "--workers",
        1,
    )
    assert run(*search)[0] == run("train", "in.csv", "--search", "found.json", "-o", "mine")[0] == 0
    best = json.loads((tmp_path / "found.json").read_text())["best"]["settings"]
    assert best.items() | {("scorer", "svm")} <= eg.load("mine").card.settings.items()
    assert "already exists" in run(*search, "--seed", 1)[2]


@pytest.mark.parametrize(
    ("arguments", "flag"),
    [
        ("guess -m gdi -m en", "-m"),
        ("guess -m gdi --rule p1 --rule p2", "--rule"),
        ("guess -m gdi --header --no-header", "--header"),
        ("guess -m gdi --overwrite", "--overwrite"),
        ("guess -m gdi --follow --max-words 3", "--max-words"),
        ("guess -m gdi --follow --workers 2", "--workers"),
        ("guess -m gdi --segments --probabilities", "--probabilities"),
        ("guess -m gdi --segments --follow", "--follow"),
        ("guess -m gdi --expecting BE=1,BE=2", "--expecting"),
        ("guess -m gdi --expecting BE=1,LU", "--expecting"),
        ("guess -m gdi --lines --text-column a", "--text-column"),
        ("guess -m gdi --json -o a.csv", "--json"),
        ("guess -m gdi --workers 2 --scheduler unused", "--workers"),
        ("guess in.csv -m gdi --sheet a", "--sheet"),
        ("guess in.jsonl -m gdi --header-row 2", "--header-row"),
        ("guess in.csv in.csv -m gdi --delimiter ;", "--delimiter"),
        ("train in.csv -o a --sheet a", "--sheet"),
        ("train in.csv -o a --set epochs=1 --set epochs=2", "epochs"),
        ("evaluate in.csv -m gdi --split dev", "--split"),
        ("evaluate -m gdi --text-column a", "--text-column"),
        ("evaluate -m gdi --set epochs=1", "--set"),
        ("evaluate --corpus gdi --scorer svm --split dev --workers 2", "--workers"),
        ("report gdi --table curves --rule p4", "--rule"),
        ("report gdi --table calibration --min-words 2", "--min-words"),
        ("report gdi --table confusion --published", "--published"),
        ("report run.zip --split dev", "--split"),
        ("report run.zip svm", "svm"),
        ("calibrate in.csv -m gdi -o a --max-change 0.1 --label-column a", "--label-column"),
        ("adapt in.csv -m gdi -o a --sheet a", "--sheet"),
        ("tune in.csv -o a --grid --trials 3", "--trials"),
        ("tune in.csv -o a --dev in.csv --group-column a", "--group-column"),
        ("tune in.csv -o a --set C=1 --vary C=1,2", "--vary"),
        ("tune --corpus gdi -o a --encoding cp1252", "--encoding"),
        ("study gdi-svm --workers 2", "--workers"),
        ("rebuild gdi --run ensemble --set C=1", "--set"),
        ("rebuild any --test-words 900", "--test-words"),
    ],
)
def test_no_option_is_ignored(run, tmp_path, arguments, flag):
    write_csv(tmp_path / "in.csv", *made_up(9))
    (tmp_path / "in.jsonl").write_text('{"text": "hoi"}\n')
    code, out, message = run(*arguments.split())
    assert (code, out) == (2, "") and flag in message.splitlines()[-1]


@pytest.mark.parametrize("table", ["summary", "rules"])
def test_a_report_counts_the_rule_as_published(run, table):
    asked = f"report gdi bert-base-cased --rule p4 --min-words 4 --json --table {table}".split()
    deployed, published = (
        json.loads(run(*asked, *flag)[1].splitlines()[-1]) for flag in ([], ["--published"])
    )
    assert published["rule"] == "p4" and published["accuracy"] == pytest.approx(0.529, abs=6e-4)
    assert deployed["accuracy"] > published["accuracy"]


def test_json_keeps_every_key_and_value(run, tmp_path):
    records = [
        {"id": 7, "ID": "A-9", "ok": False, "x": None, "tags": ["a"], "text": BERNESE},
        {"text": None, "late": {"n": 1.0}},
    ]
    text = "".join(json.dumps(record) + "\n" for record in records)
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    found = map(json.loads, run("guess", "in.jsonl.gz", "-m", "gdi", "--json")[1].splitlines())
    for record, answered, label in zip(records, found, ("BE", "und"), strict=True):
        assert json.dumps(answered).startswith(json.dumps(record | {"label": label})[:-1])
    assert run("guess", "in.jsonl.gz", "-m", "gdi")[1].startswith("id,ID,ok,x,tags,text,late,label")


def test_a_pipe_of_json_lines_is_answered_line_by_line():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*COMMAND, "guess", "-m", "gdi", "--text-column", "said"]
    with subprocess.Popen(command, env=ENVIRONMENT, bufsize=0, **pipes) as child:
        for record, answer in (
            ({"id": 1, "said": BERNESE}, {"label": "BE"}),
            ({"other": [2]}, {"label": "und"}),
            ({"said": BERNESE, "label": "mine"}, {"guess_label": "BE"}),
        ):
            child.stdin.write(json.dumps(record).encode() + b"\n")
            assert select.select([child.stdout], [], [], 90)[0]
            found = json.loads(child.stdout.readline())
            assert found == found | record | answer
        child.stdin.close()
        assert child.wait() == 0


def test_a_workbook_comes_back_as_it_came(run, tmp_path):
    rows = [(None, "text", "when"), (0, BERNESE, datetime(2026, 1, 2)), (1, "@anna", " 007")]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    assert "apostrophe" not in run("guess", "in.xlsx", "-m", "gdi", "-o", "out.xlsx")[2]
    found = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert [row[:3] for row in found] == rows and found[1][3] == "BE"
    assert sorted(os.listdir(tmp_path)) == ["in.xlsx", "out.xlsx"]
    _, out, message = run("guess", "in.xlsx", "-m", "gdi")
    assert ",2026-01-02,BE" in out and "apostrophe" in message and "header on line 1" in message


def test_a_longer_table_takes_no_more_memory(run, tmp_path):
    def peak(rows):
        (tmp_path / "in.csv").write_text("id,text\n" + f"{'1' * 1000},hoi\n" * rows)
        tracemalloc.start()
        run("guess", "in.csv", "-m", "gdi", "-o", f"{rows}.csv", "--workers", 1)
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert len((tmp_path / f"{rows}.csv").read_bytes().splitlines()) == rows + 1
        return found

    peak(9000)  # loads the compiled kernels
    assert peak(40_000) - peak(10_000) < 10_000_000  # the extra rows hold 30 MB


def test_more_columns_reach_every_kind_of_output(run, toy, tmp_path):
    toy.save("toy")
    texts = [*made_up(5)[0], ""]
    (tmp_path / "in.txt").write_text("\n".join(texts) + "\n")
    write_csv(tmp_path / "in.csv", texts, "abcdef")
    wanted = toy.guess(texts, coverage=0.9, probabilities=True)
    sets, asked = (
        list(map(list, wanted.candidates)),
        ("-m", "toy", "--coverage", 0.9, "--probabilities"),
    )
    lines = [json.loads(line) for line in run("guess", "in.txt", "--json", *asked)[1].splitlines()]
    assert [line["candidates"] for line in lines] == sets and list(lines[0]) == list(wanted)
    assert lines[0]["p_north"] == pytest.approx(wanted.p_north[0], abs=1e-4)
    rows = csv.DictReader(run("guess", "in.csv", *asked)[1].splitlines())
    assert [json.loads(row["guess_candidates"]) for row in rows] == sets
    assert json.dumps(sets[0]) in run("guess", "in.txt", *asked)[1]


def test_what_the_caller_knows(run, toy, tmp_path):
    toy.save("toy")
    texts = made_up(60, seed=3)[0]
    (tmp_path / "in.txt").write_text("\n".join(texts))
    for flag, known in (
        ("north, west", ["north", "west"]),
        ("north=9,west=1", {"north": 9, "west": 1}),
    ):
        out = run("guess", "in.txt", "-m", "toy", "--json", "--max-words", 2, "--expecting", flag)[
            1
        ]
        wanted = toy.expecting(known).guess(texts, max_words=2).to_dict("records")
        for line, answer in zip(out.splitlines(), wanted, strict=True):
            assert json.loads(line) == pytest.approx(answer, abs=1e-4)


@pytest.fixture
def talk(toy, tmp_path):
    """Two speakers, as lines and as a table."""
    toy.save(tmp_path / "toy")
    lines = ["", *made_up(8, labels=["north"])[0], *made_up(8, labels=["west"])[0]]
    (tmp_path / "talk.txt").write_text("\n".join(lines))
    write_csv(tmp_path / "talk.csv", lines, range(len(lines)))
    return lines


def test_follow_answers_each_line_of_one_conversation(run, toy, talk):
    wanted = list(map(toy.follow().push, talk))
    out = run("guess", "talk.txt", "talk.txt", "-m", "toy", "--follow", "--json")[1]
    for line, now in zip(out.splitlines(), wanted + wanted, strict=True):
        assert json.loads(line) == pytest.approx(now._asdict(), abs=1e-4)
    rows = csv.DictReader(run("guess", "talk.csv", "-m", "toy", "--follow")[1].splitlines())
    assert [row["guess_label"] for row in rows] == [now.label for now in wanted]
    last = run("guess", "talk.txt", "-m", "toy", "--follow")[1].splitlines()[-1]
    assert last.startswith("west") and f"{wanted[-1].since} of {wanted[-1].words_total}" in last


@pytest.mark.parametrize("name", ["talk.txt", "talk.csv"])
def test_segments_are_the_turns(run, toy, talk, tmp_path, name):
    asked, wanted = ("guess", name, "-m", "toy", "--segments"), toy.segments(" ".join(talk))
    turns = [json.loads(line) for line in run(*asked, "--json")[1].splitlines()]
    assert turns == [pytest.approx(turn, abs=1e-4) for turn in wanted.to_dict("records")]
    assert [line.split()[0] for line in run(*asked)[1].splitlines()] == ["north", "west"]
    run(*asked, "-o", "turns.csv")
    rows = csv.DictReader((tmp_path / "turns.csv").read_text("utf-8-sig").splitlines())
    assert " ".join(row["text"] for row in rows) == " ".join(talk).strip()
    assert (
        "without keeping"
        in run("guess", "talk.csv", *asked[2:], "-o", "talk.csv", "--overwrite")[2]
    )


def test_train_takes_words_to_ignore(run, toy, tmp_path):
    write_csv(tmp_path / "in.csv", *made_up(300))
    (tmp_path / "names.txt").write_text("Kabek\nlomao\n")
    assert run("train", "in.csv", "-o", "a", "--ignore", "names.txt")[0] == 0
    words = ["kabek", "lomao", "lomek"]
    assert list(eg.load("a").guess(words).label) == ["und", "und", "north"]
    assert "und" not in set(toy.guess(words).label)


def test_nearly_all_und_is_remarked_on(run, tmp_path):
    (tmp_path / "a.txt").write_text("صباح الخير\n" * 5)
    (tmp_path / "b.txt").write_text(BERNESE + "\n" * 20)
    assert "5 of 5 texts are und" in run("guess", "a.txt", "-m", "gdi")[2]
    assert run("guess", "b.txt", "-m", "gdi")[2] == ""


def test_evaluate_can_skip_bad_labels(run, tmp_path):
    write_csv(tmp_path / "in.csv", [BERNESE] * 4, ["BE\u200f", "XX", '"BE,ZH"', "BE"])
    assert "--skip-bad-labels" in run("evaluate", "in.csv", "-m", "gdi")[2]
    _, out, message = run("evaluate", "in.csv", "-m", "gdi", "--skip-bad-labels", "--json")
    assert "Skipped 2 rows" in message and json.loads(out.splitlines()[0])["accuracy"] == 1


def test_speakers_are_the_groups_by_default(run, tmp_path):
    texts, labels = made_up(300)
    rows = "".join(f"{texts[n]},{labels[n]},{n % 30}\n" for n in range(300))
    (tmp_path / "in.csv").write_text("text,label,speaker\n" + rows)
    assert "Speaker column: 'speaker'" in run("train", "in.csv", "-o", "a")[2]
    assert "Speaker column" not in run("train", "in.csv", "-o", "b", "--no-groups")[2]
    assert eg.load("b").held_out.caveat and not eg.load("a").held_out.caveat


def test_train_takes_texts_to_refuse(run, tmp_path):
    write_csv(tmp_path / "in.csv", *made_up(300))
    others = [text.replace("a ", "uli ") for text in made_up(300, seed=1, marked=0, noise=0)[0]]
    (tmp_path / "others.txt").write_text("\n".join(others[:200]))
    run("train", "in.csv", "-o", "a")
    run("train", "in.csv", "-o", "b", "--others", "others.txt", "--text-column", "text")
    without, given = ((eg.load(name).guess(others[200:]).label == "und").mean() for name in "ab")
    assert given > without


def test_adapting_and_calibrating_in_one_step(run, toy, tmp_path):
    toy.save("toy")
    (tmp_path / "new.txt").write_text("\n".join(shifted(made_up(1900, seed=2)[0])))
    _, out, _ = run("calibrate", "new.txt", "-m", "toy", "--adapt", "--max-change", 0.05, "-o", "a")
    saved = eg.load("a")
    assert saved.card.data["adapted_on_texts"] and f"Promise after: {saved.promise}" in out
    assert f"{saved.card.change.before.mean_words:.2f}" in out


def test_a_shipped_name_does_not_hide_ones_own_guesser(run, toy, tmp_path):
    toy.save("en")
    (tmp_path / "gdi").mkdir()
    (tmp_path / "in.txt").write_text("kabek lomek\n")
    assert "./en" in run("guess", "in.txt", "-m", "en")[2]
    assert run("guess", "in.txt", "-m", "./en")[1].startswith("north")
    assert run("guess", "in.txt", "-m", "gdi")[0] == 0


@pytest.mark.parametrize(
    "arguments",
    [
        "evaluate in.csv -m toy -o toy",
        "evaluate in.csv -m toy -o toy.zip",
        "guess in.csv -m toy --json -o toy.zip",
        "guess in.csv -m toy -o toy/card.json",
        "tune in.csv -o toy.zip",
        "tune in.csv -o in.csv",
        "guess in.csv -m toy --json -o in.csv.txt",
        "guess in.csv -m toy --lines -o in.csv",
        "guess titled.csv -m toy -o titled.csv",
        "guess formula.csv -m toy -o formula.csv",
    ],
)
def test_even_overwrite_loses_no_work(run, toy, tmp_path, arguments):
    toy.save("toy")
    toy.save("toy.zip")
    table = write_csv(tmp_path / "in.csv", *made_up(30)).read_text()
    (tmp_path / "in.csv.txt").symlink_to("in.csv")
    (tmp_path / "titled.csv").write_text("Survey\n" + table)
    (tmp_path / "formula.csv").write_text(table + "=1+1,west\n")

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    code, _, message = run(*arguments.split(), "--overwrite")
    assert code == 1 and "Choose another path" in message and files() == before


def test_a_table_may_gain_its_own_answers(run, tmp_path):
    (tmp_path / "in.csv").write_text(f"id,text\n1,{BERNESE}\n")
    assert run("guess", "in.csv", "-m", "gdi", "-o", "in.csv", "--overwrite")[0] == 0
    assert f"1,{BERNESE},BE" in (tmp_path / "in.csv").read_text()


def test_a_stop_leaves_no_part(tmp_path):
    command = [*COMMAND, "guess", "-m", "gdi", "-o", tmp_path / "out.xlsx"]
    with subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.PIPE) as child:
        while len(os.listdir(tmp_path)) < 2 and child.poll() is None:
            time.sleep(0.05)
        child.terminate()
        assert child.wait() == -signal.SIGTERM
    assert not os.listdir(tmp_path)


def test_a_short_write_fails_even_when_unbuffered(tmp_path):
    (tmp_path / "in.txt").write_text("hoi\n" * 3000)
    with (tmp_path / "out").open("wb") as out:
        done = earlyguess(
            *("guess", tmp_path / "in.txt", "-m", "gdi", "--json"),
            env=ENVIRONMENT | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
            capture_output=False,
            stdout=out,
            stderr=subprocess.PIPE,
        )
    assert (done.returncode, done.stderr) == (1, b"earlyguess: File too large.\n")


@pytest.mark.parametrize(("platform", "code"), [("win32", 141), ("linux", 1)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(run, monkeypatch, platform, code):
    def closed(_):
        monkeypatch.setattr(sys, "platform", platform)
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("earlyguess_core.cli.results.report", closed)
    assert run("report", "gdi")[0] == code
