"""Table 7 of the 2018 paper: a fifth dialect that no training text had."""

import pandas as pd
import streamlit as st

from earlyguess_core.analysis import published, study_tables
from earlyguess_core.analysis.chance import against_chance
from earlyguess_ui import charts, url, vega
from earlyguess_ui.layout import fragment, lead, note, page, section
from earlyguess_ui.look import ACCENT, MUTED, PALETTE
from earlyguess_ui.tables import download, table

RULES = {
    "only four dialects": ("Never says new", MUTED),
    "rejected by all": ("No dialect's SVM accepts the text", PALETTE[4]),
    "accepted by several": ("More than one accepts it", PALETTE[7]),
    "rejected or multi-accepted": ("Either of those", PALETTE[12]),
    "standard deviation": ("The fifth with the most alike scores", PALETTE[8]),
    "difference": ("The fifth with the closest top two", PALETTE[5]),
    "our detector": ("The n-grams' least confident texts", ACCENT),
    "our detector, adapted": ("The same, after adapting to this text", PALETTE[9]),
}
MEASURES = {"really_new": "Called new, and really new", "f1": "Macro F1"}
ABOUT = {"corpus": "gdi"}


@fragment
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
    if measure == "really_new":
        series = [each for each in series if pd.notna(each["y"]).any()]
        chance = [results["chance"].iloc[0]] * len(words)
        series.append(charts.line("Chance", words, chance, MUTED, "dash"))
    charts.plot(
        series,
        "surprise",
        "Words read, at most",
        MEASURES[measure],
        height=400,
        x={"type": "category"},
    )
    download(results[["rule", "words", measure, "chance"]], f"surprise-{measure}", ABOUT)


with page("Surprise", "A dialect it has never seen"):
    study, sizes = study_tables.surprise()
    results = against_chance(study, sizes)
    whole = results[results["words"].isna()].set_index("rule")
    ours, theirs = whole.loc["our detector"], whole.loc["rejected by all"]
    lead(
        f"Our detector finds the new dialect {ours['verdict']} chance: {ours['really_new']:.0%} of "
        f"the texts that it calls new really are, and so are {ours['chance']:.0%} of all texts. "
        f"The 2018 paper's best rule gets {theirs['really_new']:.0%}."
    )
    called = whole[whole["called_new"] > 0].reset_index()
    dots = called.assign(row=called["rule"].str.capitalize(), share=called["really_new"], group="")
    spec = vega.dots(dots, MEASURES["really_new"], {"": ACCENT}, ("Chance", ours["chance"]))
    vega.draw(spec, "chance", "How often each rule is right to call a text new, beside chance")
    note(
        f"A fifth dialect, XY, is in {sizes['new']:,} of the paper's {sizes['texts']:,} Swiss "
        f"German test texts. Our detector calls the least confident {sizes['share']:.0%} new: a "
        "share set by leaving each known dialect out in turn, never on XY. The adapted one has "
        "first learned from these test texts, without their labels. Bars are 95% intervals."
    )
    section(
        "The paper's table 7",
        "F1 is averaged over all five dialects, and it flatters: calling doubtful texts new earns "
        "a score for XY even by chance, and takes errors away from the other four.",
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
        "really_new": "Really new %",
        "f1": "F1 %",
        "paper": "Published F1",
        "called_new": "Called new",
        "new_found": "Of XY found %",
        "precision": "Precision %",
        "recall": "Recall %",
        "meaning": "Says new when",
    }
    table(rows, "table-7", headings, ABOUT)
    section(
        "As the words arrive",
        "Doubt is all that these rules see, and every text is doubtful at first.",
    )
    as_words_arrive(results)
