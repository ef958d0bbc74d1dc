"""The texts behind a shipped run, which the run itself does not hold."""

from ..base.inputs import digest
from ..errors import EarlyGuessError
from ..runs.run import Run
from . import corpora


def run_texts(corpus: str, run: Run) -> list[str]:
    """One for each text of a test run. The corpus must have been fetched."""
    texts = corpora.read(corpus, "test").texts
    if digest(texts) != run.provenance.get("texts_sha256"):
        raise EarlyGuessError(
            f"The test file of {corpus} is not the one that this run scored. Delete it and run "
            f"`earlyguess data fetch {corpus}`."
        )
    if not run.sampling:
        return texts
    return [texts[text] for text in run.sampling.among_texts(texts)]
