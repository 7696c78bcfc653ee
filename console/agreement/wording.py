"""An agreement in words and tables, the same for the terminal, the screen and the report. Headings come first."""

from typing import Any

from console.agreement.compare import Agreement, Difference
from console.agreement.kappa import INTERVALS, NOTHING, Confusion, kappa, share
from console.basics.wording import clock_text, counted
from console.learning.intervals import Estimate

DIFFERENCES = ["Time", "What", "First coder", "Second coder"]
MATCHING = "onsets of the same code, paired one to one within {:g} s"


def text(estimate: Estimate | None) -> str:
    return f"{estimate.value:.2f} [{estimate.low:.2f}, {estimate.high:.2f}]" if estimate else "undefined"


def figures(agreement: Agreement) -> list[list[str]]:
    a = agreement
    units = counted(a.confusion.total(), a.unit)
    unknown = f"; left out as unknown to a coder: {a.unknown_steps}" if a.unknown_steps else ""
    rows = [
        ["Figure", "Value", "Method"],
        [f"Cohen’s kappa per {a.unit}", text(kappa(a.confusion)), a.method],
        [f"Agreement per {a.unit}", text(share(a.confusion)), f"the share that are alike, of those {units}{unknown}"],
    ]
    if a.as_timed is not None:
        rows.append(["Kappa per step, as timed", text(kappa(a.as_timed)), "the same, with the lag left in"])
    return [
        *rows,
        ["Onsets matched", str(a.matched), MATCHING.format(a.tolerance)],
        ["Only the first, only the second", f"{a.only_a}, {a.only_b}", "onsets that this leaves without a partner"],
        ["Second coder’s lag", "undefined" if a.lag is None else f"{a.lag:+.2f} s", "the median over matched onsets"],
    ]


def matrix(confusion: Confusion) -> list[list[str]]:
    codes = sorted({code for cell in confusion for code in cell}, key=lambda code: (code == NOTHING, code))
    rows = ([_name(a), *(str(confusion[a, b]) for b in codes)] for a in codes)
    return [["First \\ second", *map(_name, codes)], *rows]


def difference_row(each: Difference) -> list[str]:
    what = "onset" if each.step is None else f"step {each.step}"
    return [clock_text(each.t, tenths=True), what, _name(each.first), _name(each.second)]


def as_data(agreement: Agreement) -> dict[str, Any]:
    a = agreement
    estimates = {"kappa": kappa(a.confusion), "agreement": share(a.confusion)}
    if a.as_timed is not None:
        estimates["kappa_as_timed"] = kappa(a.as_timed)
    return {
        "matched": a.matched,
        "only_a": a.only_a,
        "only_b": a.only_b,
        **{name: each.value if each else None for name, each in estimates.items()},
        **{f"{name}_interval": [each.low, each.high] if each else None for name, each in estimates.items()},
        "unit": a.unit,
        "units": a.confusion.total(),
        "unknown_steps": a.unknown_steps,
        "tolerance": a.tolerance,
        "lag": a.lag,
        "methods": {"kappa": a.method, "matched": MATCHING.format(a.tolerance), "intervals": INTERVALS},
        "confusion": [{"a": x or None, "b": y or None, "count": n} for (x, y), n in sorted(a.confusion.items())],
        "disagreements": [
            {"time": d.t, "step": d.step, "a": d.first or None, "b": d.second or None} for d in a.differences
        ],
    }


def _name(code: str) -> str:
    return code or "(nothing)"
