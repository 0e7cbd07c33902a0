import json

import pytest


@pytest.mark.parametrize(
    ("text", "hint", "options", "expected"),
    [
        (
            "user,item,rating\nAnn,a,4\nAnn,b,four\n",
            "--skip-bad-cells",
            ["--skip-bad-cells"],
            {"Ann": {"a": 4, "b": None}},
        ),
        (',a\nAnn,"1,500"\n', "--decimal", ["--decimal", "comma"], {"Ann": {"a": 1.5}}),
        ("user,item,rating\nAnn,a,Good\n", "--word", ["--word", "good=4"], {"Ann": {"a": 4}}),
        (
            "x~y~z\nAnn~a~4\n",
            "separator",
            ["--separator", "~", "--name-column", "y", "--item-column", "1"],
            {"a": {"Ann": 4}},
        ),
    ],
)
def test_a_refusal_names_the_option_that_answers_it(cintel, tmp_path, text, hint, options, expected):
    source, target = tmp_path / "in.csv", tmp_path / "out.json"
    source.write_text(text)
    refused = cintel("convert", source, target)
    assert refused.status and hint in refused.err
    assert cintel("convert", source, target, *options).status == 0
    assert json.loads(target.read_text()) == expected
