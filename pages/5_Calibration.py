"""Appendix C of the 2022 paper: can the confidence be trusted?"""

import pandas as pd
import streamlit as st

from earlyguess_core.analysis import calibration
from earlyguess_ui import charts, figures, url, vega
from earlyguess_ui.controls import Choice, filters, pick_run, set_up
from earlyguess_ui.layout import fragment, lead, note, page, section
from earlyguess_ui.look import MUTED
from earlyguess_ui.tables import download, table

BINS = range(5, 31)
HOVER = "%{x:.0%} sure, %{y:.0%} right: %{customdata:,} prefixes"


@fragment
def diagram(choice: Choice) -> None:
    count = url.number(st.slider, "Bins in the diagram", "bins", BINS[0], BINS[-1], 10)
    tables = choice.results.of(calibration.reliability_tables, BINS)
    bins = tables[tables["bins"] == count].drop(columns="bins")
    series = [
        charts.line("Perfect", [0, 1], [0, 1], MUTED, "dot", hovertemplate=None, hoverinfo="skip")
    ]
    for when, colour in figures.SCALINGS.items():
        rows = bins[bins["scaling"] == when]
        hover: charts.Series = {"customdata": rows["prefixes"].tolist(), "hovertemplate": HOVER}
        series.append(
            charts.dotted(
                f"{when.title()} scaling", rows["confidence"], rows["accuracy"], colour, **hover
            )
        )
    charts.plot(
        series,
        "reliability",
        "Confidence",
        "Accuracy",
        x={"tickformat": ".0%", "range": [0, 1.02]},
        y={"range": [0, 1.02]},
        has_slider=True,
    )
    download(bins, "reliability", choice.about | {"bins": count})


with page("Calibration", "Does 80% sure mean 80% right?"):
    with filters():
        choice = pick_run()
    errors = choice.results.of(calibration.errors)
    lead(
        f"On {choice.title}, confidence is off by {errors['after'] * 100:.1f} points on average "
        f"after scaling, and by {errors['before'] * 100:.1f} before."
    )
    left, right = st.columns(2, gap="large")
    with left:
        section("Reliability", "Below the diagonal, the guesser is too sure of itself.")
        diagram(choice)
    with right:
        section("By prefix length", "Expected calibration error (ECE): the gap from the diagonal.")
        vega.draw(choice.results.of(figures.errors_by_length), "by-length", "ECE by prefix length")
        download(choice.results.of(calibration.errors_by_length), "ece-by-length", choice.about)
    section("The error in one figure")
    power = f" × words^{errors['length_power']:.2f}" if errors["length_power"] else ""
    rows = [{"source": "This run", **errors, "temperature": f"{errors['temperature']:.2f}{power}"}]
    if paper := choice.paper:
        figures_of_paper = {
            "before": paper.ece[0] / 100,
            "after": paper.ece[1] / 100,
            "temperature": str(paper.temperature),
        }
        rows.append({"source": f"Published ({paper.model})", **figures_of_paper})
    note(
        "Expected calibration error (ECE) sorts all prefixes into 10 bins by confidence, and "
        "averages the gap between each bin's confidence and its accuracy. Scaling divides the "
        "scores by a temperature chosen on dev: above 1, it "
        "makes a guesser less sure. The n-gram scorer is itself fitted on held-out prefixes, so "
        "it has little to correct."
    )
    table(
        pd.DataFrame(rows),
        "ece",
        {
            "source": "Source",
            "before": "ECE before %",
            "after": "ECE after %",
            "temperature": "Temperature",
        },
        choice.about,
    )
    set_up(choice)
