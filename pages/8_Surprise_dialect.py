"""Table 7 of the 2018 paper: a fifth dialect that no training text had."""

import pandas as pd
import streamlit as st

from earlyguess_core.analysis import published, study_tables
from earlyguess_ui import charts, url
from earlyguess_ui.controls import download, table
from earlyguess_ui.layout import lead, note, page, section
from earlyguess_ui.look import ACCENT, MUTED, PALETTE

RULES = {
    "only four dialects": ("Never says new", MUTED),
    "rejected by all": ("No dialect's SVM accepts the text", PALETTE[4]),
    "accepted by several": ("More than one accepts it", PALETTE[6]),
    "rejected or multi-accepted": ("Either of those", PALETTE[12]),
    "standard deviation": ("The fifth with the most alike scores", PALETTE[8]),
    "difference": ("The fifth with the closest top two", PALETTE[5]),
    "our detector": ("The n-grams' least confident texts", ACCENT),
    "our detector, adapted": ("The same, after adapting to this text", PALETTE[9]),
}
MEASURES = {"f1": "Macro F1", "new_found": "New dialect found"}


@url.fragment
def as_words_arrive(results: pd.DataFrame) -> None:
    measure = url.one(
        st.segmented_control, "Measure", "measure", MEASURES, format_func=MEASURES.get
    )
    series = []
    for rule, (_, colour) in RULES.items():
        own = results[results["rule"] == rule]
        words = ["all" if pd.isna(count) else f"{count:.0f}" for count in own["words"]]
        series.append(
            charts.dotted(
                rule.capitalize(),
                words,
                own[measure],
                colour,
                "solid" if "our" in rule.split() else "dot",
            )
        )
    charts.plot(
        series,
        "surprise",
        "Words read, at most",
        MEASURES[measure],
        height=460,
        x={"type": "category"},
    )
    download(results, "surprise-by-words")


with page("Surprise", "A dialect it has never seen"):
    results, sizes = study_tables.surprise()
    whole = results[results["words"].isna()].set_index("rule")
    lead(
        f"With an unseen dialect in {sizes['new']:,} of {sizes['texts']:,} Swiss German test "
        f"texts, the 2018 paper's best rule scores an F1 of {whole['f1']['rejected by all']:.1%} "
        f"here ({published.SURPRISE['rejected by all'][3]} published), "
        f"and our detector {whole['f1']['our detector']:.1%}."
    )
    note(
        "F1 is averaged over the four known dialects and the new one, XY, on the paper's own "
        f"data. Our detector calls the least confident {sizes['share']:.0%} of texts new: a share "
        "set by leaving each known dialect out in turn, never on XY. "
        "The adapted one has first learned from these test texts, without their labels."
    )
    rows = whole.reset_index()
    rows["meaning"] = [RULES[rule][0] for rule in rows["rule"]]
    rows["paper"] = [
        "{3} ({0:,} called new)".format(*published.SURPRISE[rule])
        if rule in published.SURPRISE
        else None
        for rule in rows["rule"]
    ]
    headings = {
        "rule": "Rule",
        "meaning": "Says new when",
        "called_new": "Called new",
        "precision": "Precision %",
        "recall": "Recall %",
        "f1": "F1 %",
        "paper": "Published F1",
    }
    table(rows, "table-7", headings)
    section(
        "As the words arrive",
        "“New dialect found” is the share of XY texts that are called new. Doubt is all that "
        "these rules see, and every text is doubtful at first.",
    )
    as_words_arrive(results)
