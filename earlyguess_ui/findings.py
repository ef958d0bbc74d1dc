"""What a guesser finds in a visitor's texts: shares, guesses, one dialect's rows, and markers."""

import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from earlyguess_core.analysis.filtering import kept_rows
from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.guesser.tabular import Guessed, with_guesses
from earlyguess_core.tables import GUARD_NOTE, Table, as_file, as_xlsx
from earlyguess_core.tables.writing import xlsx_misfit

from . import catalogue, vega
from .families import Varieties
from .layout import note, plain, section, text_table
from .tables import download, file_stem
from .uploads import PREVIEW_ROWS, headings, preview, remembered
from .visitors import Upload

_SHARES_DRAWN, _MARKERS_SHOWN = 13, 12


@dataclass
class Findings:
    upload: Upload
    table: Table
    text: int  # the column
    key: str  # the guesser's

    @property
    def guesser(self) -> Guesser:
        return catalogue.guesser(self.key)

    @property
    def title(self) -> str:
        return catalogue.title(self.key)

    def _once(self, slot: str, work: Callable[[], Any], *settings: Hashable) -> Any:
        """Each slot keeps its latest result with the upload."""
        source = weakref.ref(self.guesser), self.text, settings  # equal only while it lives
        if slot not in self.upload.found or self.upload.found[slot][0] != source:
            with st.spinner("Reading…"):
                self.upload.found[slot] = source, work()
        return self.upload.found[slot][1]

    def shares(self) -> None:
        section("How much of each dialect")
        found = self._once("shares", self._shares)
        if isinstance(found, str):
            note(f"{found} Check the guesser and the column.")
            return
        rows = found.reset_index()
        rows["row"] = rows["label"].map(self.guesser.card.name_of)
        drawn = rows.nlargest(_SHARES_DRAWN, "share")
        colours = dict(zip(rows["row"], Varieties.of(self.key, self.guesser).colours, strict=True))
        spec = vega.shares(drawn, "Estimated share of the texts", colours)
        vega.draw(spec, "shares", "Each dialect's estimated share, with its interval")
        text = (
            f"Of {found.attrs['texts']:,} texts, leaving out {found.attrs['und']:,} that are in "
            "none of its dialects. Counting its answers would pull every share toward even: this "
            "estimate and its 95% interval allow for the guesser's errors."
        )
        note(text if len(drawn) == len(rows) else f"{text} The largest {len(drawn)} are drawn.")
        download(found.reset_index(), "shares", {"guesser": self.title}, "Download the shares")

    def _shares(self) -> pd.DataFrame | str:
        """Or why there are none. Nobody asked for them, so that is no error."""
        try:
            return self.guesser.shares(self.table.column(self.text))
        except EarlyGuessError as error:
            return str(error)

    def guess(self) -> None:
        found = self._once("rows", partial(with_guesses, self.table, self.text, self.guesser))
        for remark in found.notes:
            st.warning(plain(remark))
        self._offer(found, "all guesses", "guesses")

    def keep(self) -> None:
        ask, guesser = partial(remembered, self.upload), self.guesser
        with st.container(horizontal=True, gap="medium"):
            label = ask(
                st.selectbox,
                "Dialect to keep",
                guesser.labels[0],
                options=guesser.labels,
                format_func=guesser.card.name_of,
            )
            percent = ask(st.slider, "Wanted precision (%)", 90, min_value=50, max_value=99)
        work = partial(kept_rows, self.table, self.text, guesser, label, percent / 100)
        found = self._once("rows", work, label, percent)
        note(
            f"{' '.join(found.notes)} Precision is the share of the kept rows that really are in "
            "it, estimated for this file's own mix. It is no promise, and asking more keeps fewer."
        )
        if found.rows:
            self._offer(found, "these rows", file_stem("kept", label, percent))

    def markers(self) -> None:
        found = self._once("markers", lambda: self.guesser.markers(self.table.column(self.text)))
        note("In this file, with each text counted for the dialect that the guesser gives it.")
        marker_table(found, self.guesser, self.title, self.upload.key)

    def _offer(self, found: Guessed, what: str, stem: str) -> None:
        columns, rows, added = found.columns, found.rows, len(self.table.columns)
        shown = [[row[self.text], *row[added:]] for row in rows[:PREVIEW_ROWS]]
        names = headings([self.table.columns[self.text], *columns[added:]])
        preview(names, shown, f"The first of {what}")
        # A download is written once it is clicked, which is too late to tell the visitor why not.
        misfit = xlsx_misfit(columns, rows)
        with st.container(horizontal=True):
            for suffix, write in (("xlsx", as_xlsx), ("CSV", as_file)):
                st.download_button(
                    f"Download {what} as {suffix}",
                    partial(write, columns, rows),
                    f"{stem}.{suffix.lower()}",
                    on_click="ignore",
                    icon=":material/download:",
                    disabled=write is as_xlsx and bool(misfit),
                )
        if misfit:
            st.warning(plain(f"{misfit} Download it as CSV."))
        note(GUARD_NOTE)


def marker_table(found: pd.DataFrame, guesser: Guesser, title: str, key: str) -> None:
    """``found`` is from ``Guesser.markers``."""
    if found.empty:
        note("No word is used often enough to mark a dialect.")
        return
    rows = [
        (guesser.card.name_of(label), "  ·  ".join(own["word"][:_MARKERS_SHOWN]))
        for label, own in found.groupby("label", sort=False)
    ]
    text_table(("Dialect", "Its markers, strongest first"), rows)
    note("They show what the guesser learned, which may be a topic or a name as well as a dialect.")
    download(found, "markers", {"guesser": title}, "Download the markers", key=key)
