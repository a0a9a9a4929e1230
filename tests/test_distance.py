import math

import pytest

KEYS = ["x", "y", "f_x", "f_y", "f_xy", "m", "pmi", "ngd", "mu1", "mu2", "pming"]


def test_the_printed_figures_give_the_printed_distance(cli):
    near, pruned, _ = cli(
        "distance", "Storms", "thunder", "spreadsheet", "--rho", 0.4, "--format", "jsonl"
    ).lines
    assert list(near) == KEYS
    assert (near["x"], near["y"]) == ("Storms", "thunder")
    high, low = sorted((near["f_x"], near["f_y"]), reverse=True)
    assert near["pmi"] == pytest.approx(math.log(near["f_xy"] * near["m"] / (high * low)))
    assert near["ngd"] == pytest.approx(math.log(high / near["f_xy"]) / math.log(near["m"] / low))
    assert near["pming"] == pytest.approx(
        0.4 * (1 - near["pmi"] / near["mu1"]) + 0.6 * near["ngd"] / near["mu2"]
    )
    assert (pruned["f_xy"], pruned["pmi"]) == (None, 0)
    assert pruned["pming"] > near["pming"]


def test_pairs_keep_their_order_and_every_one_gets_a_number(cli, tmp_path):
    text = "zorblet\tzorblet\r\n\r\ndog\tzorblet\r\ncolour\tcolor\r\n!!\t??\r\nice cream\tdessert\r\n"
    (tmp_path / "pairs.tsv").write_bytes(text.encode("utf-16"))
    lines = cli("distance", "--pairs", "pairs.tsv", "--format", "jsonl").lines
    assert [line["pming"] for line in lines[:4]] == [0, 1, 0, 1]
    assert lines[1]["pmi"] is None
    assert lines[4]["pming"] < 0.8


def test_a_given_context_takes_its_scale_from_the_pairs(cli):
    lines = cli("distance", "storm", "thunder", "rain", "--context", "given", "--format", "jsonl").lines
    assert {line["mu1"] for line in lines} == {max(line["pmi"] for line in lines)}
    assert {line["mu2"] for line in lines} == {max(line["ngd"] for line in lines)}


@pytest.mark.parametrize(
    "arguments", [["storm"], [], ["storm", "rain", "--context", "given"], ["storm", "rain", "--rho", "2"]]
)
def test_wrong_usage(cli, arguments):
    assert cli("distance", *arguments, status=2).stdout == ""


def test_a_line_without_a_pair_is_named(cli, tmp_path):
    (tmp_path / "pairs.tsv").write_text("dog\tcat\ndog cat\n")
    assert "pairs.tsv: line 2" in cli("distance", "--pairs", "pairs.tsv", status=1).stderr
