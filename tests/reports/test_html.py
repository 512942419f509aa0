"""The page, in a real browser."""

import os
import shutil
from pathlib import Path

import pytest

CHROMIUM, DRIVER = shutil.which("chromium") or shutil.which("google-chrome"), shutil.which("chromedriver")
NO_BROWSER = "no browser: put chromium and chromedriver on PATH"
MARKUP = "</script><img src=x onerror=document.title=1><!--"


@pytest.fixture(scope="module")
def browser():
    if not (CHROMIUM and DRIVER):
        pytest.skip(NO_BROWSER)
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    for flag in ["--headless", "--disable-gpu", "--no-first-run", *quiet, *["--no-sandbox"] * is_root]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


class Page:
    def __init__(self, browser, html):
        self.browser = browser
        Path("report.html").write_text(html, "ascii")
        browser.get(Path("report.html").absolute().as_uri())

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return [found.text for found in self.all(selector)]

    def click(self, selector, index=0):
        self.all(selector)[index].click()
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0], 50))")


@pytest.fixture
def report(browser, p4enc):
    def open_page(files, *flags):
        for name, content in files.items():
            Path("Game", name).parent.mkdir(parents=True, exist_ok=True)
            Path("Game", name).write_bytes(content)
        return Page(browser, p4enc("check", "--format", "html", *flags, "Game").out)

    yield open_page
    assert browser.get_log("browser") == []


def test_from_the_charts_down_to_a_line(report):
    quote, wide = "// it’s\n".encode(), "int a;\n".encode("utf-16")
    page = report({"Ui/Menu/a.cpp": quote * 3, "Ui/b.cpp": quote, "Ui/w.h": wide, "Net/c.cpp": quote, "ok.h": b""})
    assert page.texts(".figures b") == ["5", "4", "5", "1"]
    assert page.texts("#folders .row") == ["Ui/\n3 files, 5 findings", "Net/\n1 file, 1 finding"]
    first, second = (
        sum(part.size["width"] for part in bar.find_elements("tag name", "span")) for bar in page.all("#folders .bar")
    )
    assert first / second == pytest.approx(3, abs=0.05)
    page.click("#folders a")
    page.click("#rules a")
    assert page.texts("#list summary") == ["3 errors, 0 warnings\nMenu/a.cpp", "1 error, 0 warnings\nb.cpp"]
    page.click("#list summary", 1)
    assert (page.texts("article code"), page.texts("article mark")) == (["// it’s", "// it's"], ["’", "'"])
    page.click("#trail a")
    page.all("#search")[0].send_keys("NET")
    assert page.texts("#list summary") == ["1 error, 0 warnings\nc.cpp"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
def test_text_from_files_stays_text(report):
    page = report({"<img src=x>&amp;.cpp": f"// it’s {MARKUP}\x07\n".encode()}, "--type", "text", "--", MARKUP)
    page.click("#list summary")
    assert page.texts("article code")[0] == f"// it’s {MARKUP}\\x07"
    assert "<img src=x>&amp;.cpp" in page.texts("#list summary")[0]
    assert "The check is incomplete" in page.texts("#verdict")[0] and MARKUP in page.texts("#verdict")[0]
    assert page.all("img") == []


def test_only_what_is_in_view_is_drawn(report):
    page = report({f"{number}.txt": b"\xe9\n" * 120 for number in range(60)})
    assert (len(page.all("#list details")), page.all("article")) == (50, [])
    page.click("#list > button")
    page.click("#list summary")
    assert (len(page.all("#list details")), len(page.all("article"))) == (60, 50)
    assert page.texts("#list details > p") == ["20 more findings counted, but not listed."]


def test_a_copy_is_listed_with_its_original(browser, ws, p4enc):
    ws.commit({"Main/a.cpp": "// it’s\n".encode(), "Rel/a.cpp": "// it’s\n".encode()})
    page = Page(browser, p4enc("audit", "//depot/...", "--format", "html", *ws.flags).out)
    assert page.texts("#list summary") == ["1 error, 0 warnings\nMain/a.cpp and 1 with the same content"]
    page.click("#folders a", 1)
    page.click("#list summary")
    assert page.texts("article code") == ["// it’s", "// it's"]


def test_a_clean_report(report):
    assert report({"a.txt": b"ok\n"}).texts("#verdict") == ["No errors. 1 file checked, 0 skipped: no findings."]
