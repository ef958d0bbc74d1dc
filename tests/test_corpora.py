import http.server
import threading

import pytest

from earlyguess_core import EarlyGuessError, compare
from earlyguess_core.cli import main
from earlyguess_core.papers import corpora, fetching, others
from earlyguess_core.papers.rebuilding import rebuild
from earlyguess_core.papers.recipes import ENSEMBLES
from earlyguess_core.papers.run_texts import run_texts
from earlyguess_core.runs.shipped import open_run
from helpers import ENVIRONMENT, earlyguess, made_up

BODY = b"hoi du\tZH\n" * 20_000


@pytest.mark.parametrize(
    ("name", "split", "texts", "empty"),
    [
        ("gdi", "test", 4752, 0),
        ("ili", "test", 9692, 0),
        ("adi", "train", 14591, 785),
        ("aoc", "test", 10812, 108),
        ("en", "train", 1824, 0),
        ("dsl", "test", 13000, 0),
        ("swiss", "test", 2385, 0),
        ("arabic", "test", 1473, 0),
        ("spanish", "test", 8501, 0),
    ],
)
def test_sizes(corpus, name, split, texts, empty):
    found = corpus(name, split)
    assert (len(found.texts), sum(not text.split() for text in found.texts)) == (texts, empty)
    assert set(found.labels) == set(corpora.CORPORA[name].label_names)


@pytest.mark.parametrize("name", ["swiss", "arabic"])
def test_no_test_text_trains(corpus, name):
    assert not set(corpus(name, "test").texts) & set(corpus(name, "train").texts)


def test_other_languages_and_probes(corpus, tmp_path):
    languages = others.other_languages()
    assert len(languages["de"]) == 1000 + 701 and len(languages["ary"]) == 701
    (tmp_path / "probes").mkdir()
    for row in corpora.sources("probes"):
        (tmp_path / "probes" / row["file"]).write_text("".join(f"{n}\r\n" for n in range(700)))
    assert others.probes(tmp_path)["gsw-BE"] == list(map(str, range(600)))


@pytest.mark.parametrize(
    ("name", "files"), [("adi", 2), ("swiss", 1), ("arabic", 1), ("spanish", 30)]
)
def test_one_split_needs_only_its_own_files(name, files):
    assert len(corpora.sources(name, "test")) == files < len(corpora.sources(name))


def test_a_missing_corpus_says_how_to_get_it(tmp_path):
    with pytest.raises(EarlyGuessError, match="earlyguess data fetch adi"):
        corpora.read("adi", "test", tmp_path)


@pytest.fixture
def models(tmp_path, monkeypatch):
    """A folder to rebuild into, from a made-up ILI."""
    monkeypatch.setenv("EARLYGUESS_DATA", str(tmp_path))
    monkeypatch.setitem(ENSEMBLES, "ili", ("ngram", "svm"))
    monkeypatch.setattr("earlyguess_core.papers.rebuilding.neighbours", lambda _: {})
    (tmp_path / "ili").mkdir()
    for seed, file in enumerate(("dev.txt", "gold.txt")):
        (tmp_path / "ili" / file).write_text(
            "".join(map("{}\t{}\n".format, *made_up(400, seed), strict=True))
        )
    return tmp_path / "models"


def test_rebuilding_runs_and_their_ensemble(models):
    built = [rebuild("ili", name, models, overwrite=False) for name in ("ngram", "svm", "ensemble")]
    assert open_run("ili", "ensemble", "test", models).fingerprint == built[2].test.fingerprint
    assert "dev file only" in built[0].test.provenance["trained_on"]
    rebuild("ili", "svm", models, overwrite=True, settings={"C": 0.01})
    with pytest.raises(EarlyGuessError, match="earlyguess rebuild ili --run ensemble"):
        open_run("ili", "ensemble", "test", models)


def test_a_run_of_a_sample_is_the_sample_of_the_whole_run(models):
    whole = rebuild("ili", "svm", models, overwrite=False).test
    assert main(f"rebuild ili --run svm --test-words 900 --overwrite --out {models}".split()) == 0
    part = open_run("ili", "svm", "test", models)
    assert len(part.trace) < len(whole.trace) / 2
    assert part.fingerprint == whole.sample(900).fingerprint
    assert [len(text.split()) for text in run_texts("ili", part)] == part.trace.lengths.tolist()
    for pair in ((part, whole), (whole, part)):
        assert not compare(*pair)[["difference", "low", "high"]].any(axis=None)
    rebuild("ili", "ngram", models, overwrite=False)
    with pytest.raises(EarlyGuessError, match="svm scored only a sample"):
        rebuild("ili", "ensemble", models, overwrite=False)


@pytest.fixture
def mirror(monkeypatch):
    """A server on loopback. What it does depends on the name of the file that is asked for."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.rpartition("/")[2]
            self.send_response(404 if name == "absent" else 200)
            self.send_header("Content-Length", str(len(BODY)))
            self.end_headers()
            self.wfile.write({"short": BODY[:999], "good": BODY}.get(name, BODY[::-1]))

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("EARLYGUESS_MIRROR", f"http://127.0.0.1:{server.server_port}")
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("second", "cause"), [("short", "cut off"), ("other", "hash"), ("absent", "404")]
)
def test_fetching_leaves_only_whole_files(mirror, monkeypatch, tmp_path, second, cause):
    row = {"github_repo": "a/b", "commit": "c", "git_blob_sha1": fetching.blob_hash(BODY)}
    rows = [row | {"file": name, "path": name} for name in ("kept", "good", second)]
    monkeypatch.setattr(fetching, "sources", lambda *_: rows)
    (tmp_path / "gdi").mkdir()
    (tmp_path / "gdi/kept").write_bytes(b"mine")
    shares = []
    with pytest.raises(EarlyGuessError, match=cause):
        fetching.fetch("gdi", tmp_path, progress=lambda _, done: shares.append(done))
    assert {file.name: file.read_bytes() for file in (tmp_path / "gdi").iterdir()} == {
        "kept": b"mine",
        "good": BODY,
    }
    assert shares[0] < 1 and 1 in shares


def test_the_command_checks_the_pinned_hashes(mirror, tmp_path):
    done = earlyguess(
        "data",
        "fetch",
        "en",
        env=ENVIRONMENT | {"EARLYGUESS_MIRROR": mirror, "EARLYGUESS_DATA": str(tmp_path)},
    )
    assert done.returncode == 1 and b"does not match its hash" in done.stderr
    assert not list(tmp_path.rglob("*.tsv"))


def test_the_pinned_hashes_are_those_of_the_corpora(corpus):
    for row in corpora.sources("gdi"):
        assert (
            fetching.blob_hash((corpora.data_folder() / "gdi" / row["file"]).read_bytes())
            == row["git_blob_sha1"]
        )
