"""The 2018 paper's studies: which n-grams matter, and the SVM against the RNN."""

import pandas as pd
import streamlit as st

from earlyguess_core.analysis import overview, published, study_tables
from earlyguess_ui import catalogue, charts, url
from earlyguess_ui.controls import filters, pick_corpus
from earlyguess_ui.layout import fragment, lead, note, page, problems, section
from earlyguess_ui.look import ACCENT, PALETTE, scorer_colour, scorer_title
from earlyguess_ui.tables import download, table

UNITS = ("characters", "words")
USES = {"alone": ("This size alone", PALETTE[8]), "combined": ("With all smaller sizes", ACCENT)}
AFTER = {
    "accuracy_after_1": "1 word",
    "accuracy_after_3": "3 words",
    "accuracy_after_5": "5 words",
    "accuracy": "Whole text",
}
SHADES = (PALETTE[5], PALETTE[0], ACCENT, PALETTE[9])


def about(corpus: str) -> dict[str, object]:
    return {"corpus": corpus, "scorer": "svm"}


def by_size(unit: str, series: list[charts.Series], key: str, measure: str) -> None:
    charts.plot(
        series,
        f"{key}-{unit}",
        f"N-gram size ({unit})",
        measure,
        height=340,
        x={"dtick": 1},
        y={"range": [0, 1.02]},
    )


def figure_2(corpus: str, features: pd.DataFrame) -> None:
    section(
        "Each size alone, and combined",
        "Figure 2. Macro F1 of the SVM, by five-fold cross-validation on train + dev, with C "
        "fixed at the paper's best.",
    )
    for column, unit in zip(st.columns(2), UNITS, strict=True):
        own = features[features["unit"] == unit]
        series = [
            charts.dotted(
                name, own["size"][own["use"] == use], own["f1"][own["use"] == use], colour
            )
            for use, (name, colour) in USES.items()
        ]
        series.append(
            charts.level(
                "Always the commonest", own["size"].tolist(), study_tables.majority_f1(corpus)
            )
        )
        with column:
            by_size(unit, series, "sizes", "Macro F1")
    drawn = features[features["unit"].isin(UNITS)]
    download(drawn[["unit", "use", "size", "f1"]], "ngram-sizes", about(corpus))


@fragment
def early_sizes(corpus: str, features: pd.DataFrame) -> None:
    section(
        "Which sizes matter early",
        "Beyond the paper: accuracy of the same SVMs on the first words of each held-out text.",
    )
    use = url.one(
        st.segmented_control, "N-grams", "use", USES, format_func=lambda use: USES[use][0]
    )
    for column, unit in zip(st.columns(2), UNITS, strict=True):
        own = features[(features["unit"] == unit) & (features["use"] == use)]
        series = [
            charts.dotted(name, own["size"], own[score], shade)
            for (score, name), shade in zip(AFTER.items(), SHADES, strict=True)
        ]
        with column:
            by_size(unit, series, "early", "Accuracy")
    drawn = features[features["unit"].isin(UNITS) & (features["use"] == use)]
    download(drawn[["unit", "size", *AFTER]], "early-sizes", about(corpus) | {"use": use})


def table_6(corpus: str, best: pd.DataFrame) -> None:
    section(
        "The best features",
        "Table 6. Our search goes up to 8 characters or 4 words, and tries a few pairs of both.",
    )
    paper = [
        "{} (characters {}, words {})".format(*published.BEST_FEATURES[corpus][unit])
        for unit in best["unit"]
    ]
    headings = {
        "unit": "Features",
        "f1": "F1 %",
        "c_ngmax": "Characters up to",
        "w_ngmax": "Words up to",
        "paper": "Published F1",
    }
    table(best.assign(paper=paper), "table-6", headings, about(corpus))


def table_4(corpus: str) -> None:
    section(
        "SVM against RNN", "Table 4. Macro scores on whole test texts, with the paper's settings."
    )
    rows = []
    for name, figures in published.SVM_AGAINST_RNN[corpus].items():
        row = {"scorer": scorer_title(name), "paper": "{} / {} / {}".format(*figures)}
        if name in catalogue.run_names(corpus):
            with problems():
                rows.append(row | catalogue.results(corpus, name).of(overview.scores, "full"))
        else:
            rows.append({**row, "scorer": f"{row['scorer']} (not run here)"})
    headings = {
        "scorer": "Scorer",
        "precision": "Precision %",
        "recall": "Recall %",
        "f1": "F1 %",
        "paper": "Published P / R / F1",
    }
    table(pd.DataFrame(rows), "table-4", headings, {"corpus": corpus})


def table_5(corpus: str, best: pd.DataFrame) -> None:
    section(
        "Cross-validation flatters",
        "Table 5. Folds share speakers and sources with the training text; dev and test do not.",
    )
    ours = [
        best["f1"].max(),
        *(
            catalogue.results(corpus, "svm", split).of(overview.scores, "full")["f1"]
            for split in ("dev", "test")
        ),
    ]
    if corpus == "ili":  # its dev file is our training set
        ours[1] = float("nan")
    rows = pd.DataFrame(
        {"split": ["Five folds", "Dev", "Test"], "f1": ours, "paper": published.SPLIT_GAP[corpus]}
    )
    table(
        rows,
        "table-5",
        {"split": "Scored on", "f1": "F1 %", "paper": "Published F1"},
        about(corpus),
    )


def figure_1() -> None:
    section(
        "How much the settings matter",
        "Figure 1, for Swiss German. Each dot is a random setting from the paper's table 2, "
        "scored on dev; the paper used five folds.",
    )
    searches = {name: study_tables.trials(f"gdi-{name}") for name in ("svm", "rnn")}
    boxes = [
        {
            "type": "box",
            "name": f"{scorer_title(name)}: {len(trials)} settings",
            "y": trials["f1"].tolist(),
            "boxpoints": "all",
            "pointpos": 0,
            "jitter": 0.6,
            "marker": {"color": scorer_colour(name), "size": 5},
            "showlegend": False,
        }
        for name, trials in searches.items()
    ]
    charts.plot(boxes, "settings", "Scorer", "Macro F1 on dev", height=340)
    rows = pd.concat(searches, names=["scorer"]).reset_index("scorer")
    download(rows, "searches", {"corpus": "gdi"})


with page("N-grams", "Which n-grams tell dialects apart"):
    with filters():
        corpus = pick_corpus(list(published.BEST_FEATURES))
    with problems():
        features = study_tables.features(corpus)
        best = study_tables.best_features(features)
        letters, words = (best.set_index("unit").loc[unit] for unit in UNITS)
        lead(
            f"Character n-grams up to size {letters['c_ngmax']:.0f} reach an F1 of "
            f"{letters['f1']:.1%}, and word n-grams {words['f1']:.1%}; the 2018 paper published "
            f"{published.BEST_FEATURES[corpus]['characters'][0]} and "
            f"{published.BEST_FEATURES[corpus]['words'][0]}."
        )
        note(
            "An n-gram is a run of n characters or words. "
            + {
                "ili": "We have only ILI's dev file to train on, an eighth of the paper's data.",
                "adi": "The paper's ADI test set has no public copy; ours is the 2017 one.",
            }.get(corpus, "The data is the paper's.")
        )
        figure_2(corpus, features)
        early_sizes(corpus, features)
        table_6(corpus, best)
        table_5(corpus, best)
    table_4(corpus)
    figure_1()
