"""The default plot of an experiment: a panel of bars for each column, with the published values marked."""

from matplotlib.figure import Figure

from whichone.lab.papers.experiments.setting import Figures, Summary
from whichone.lab.papers.experiments.tables import names_of


def bar_chart(title: str, summary: Summary, published: Figures) -> Figure:
    rows, columns = names_of(summary, published)
    figure = Figure(figsize=(3 + 2 * len(columns), 1.6 + 0.3 * len(rows)), layout="constrained")
    panels = figure.subplots(1, len(columns), sharey=True, squeeze=False)[0]
    marks = {}
    for panel, column in zip(panels, columns, strict=True):
        if ours := {rows.index(row): own[column] for row, own in summary.items() if column in own}:
            means, sds = zip(*ours.values(), strict=True)
            marks["measured here"] = panel.barh(list(ours), means, xerr=sds, color="#7fb2d9")
        if theirs := {rows.index(row): own[column] for row, own in published.items() if column in own}:
            marks["published"] = panel.scatter(list(theirs.values()), list(theirs), marker="D", color="#c0392b")
        panel.set_title(column, fontsize="medium")
        panel.set_xlim(left=0)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(rows)), rows)
    panels[0].invert_yaxis()
    figure.suptitle(title, wrap=True)
    figure.legend(marks.values(), marks.keys(), loc="outside lower center", ncols=2, frameon=False)
    return figure
