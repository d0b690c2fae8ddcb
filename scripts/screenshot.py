"""Retake docs/images/result.png: the top of the example's report, with default options. Needs Chromium on the PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from predictor import example

IMAGE = Path(__file__).parents[1] / "docs" / "images" / "result.png"


def main() -> None:
    prophet = Path(sys.executable).with_name("prophet")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([prophet, "train", example.TRAIN, "--gene-map", example.GENE_MAP, "--out", folder], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 925})
        page.goto((Path(folder) / "report.html").as_uri())
        page.screenshot(path=IMAGE)
        browser.close()


if __name__ == "__main__":
    main()
