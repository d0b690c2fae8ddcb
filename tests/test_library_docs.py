import re
from pathlib import Path


def test_the_library_examples_run(tmp_path, monkeypatch):
    text = (Path(__file__).parents[1] / "docs" / "library.md").read_text()
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    assert names["model"].error_.beats_baseline
    assert names["model"].predict(names["X_new"]).tolist() == list(names["new"].columns["class"])
    assert names["result"].options.sizes == (5, 20)
