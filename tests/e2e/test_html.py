"""`-o html`, in a real Chromium."""
import os
import shutil

import pytest
import yaml
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from support.command import Workspace
from support.workloads import container, deployment

HOSTILE = "<img src=x onerror=document.title=1></script>&amp;\""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--window-size=1280,1000",
                 f"--user-data-dir={tmp_path_factory.mktemp('chromium')}", *(["--no-sandbox"] * (os.geteuid() == 0))]:
        options.add_argument(flag)
    with webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver"))) as started:
        yield started


@pytest.fixture
def page(browser, tmp_path):
    def show(*documents):
        shell = Workspace(tmp_path)
        shell.write("all.yaml", *documents)
        browser.get(shell.write("page.html", shell.run("check", "all.yaml", "-o", "html").stdout).as_uri())
        return browser

    return show


def shown(browser):
    return browser.execute_script("return Array.from(document.querySelector('tbody').rows)"
                                  ".filter(row => row.offsetHeight).map(row => row.cells[0].innerText.split('\\n')[0])")


def test_opens_with_totals_and_a_plot_and_sorts_filters_and_copies(page):
    browser = page(deployment(container(cpu="10", memory="16Gi"), name="large"), deployment(container(), name="small"),
                   deployment(container(cpu="2", memory="2Gi"), name=HOSTILE))
    assert browser.find_element(By.CLASS_NAME, "tiles").text.split("\n")[:4] == ["3", "JVMs", "1", "on Serial"]
    assert browser.execute_script("""return Array.from(document.querySelectorAll('circle'), circle => {
        const {e, f} = circle.parentNode.transform.baseVal[0].matrix;
        const isShaded = document.querySelector('path.region').isPointInFill(new DOMPoint(e, f));
        return isShaded === circle.matches('.serial'); })""") == [True] * 3
    assert shown(browser)[0] == "Deployment/small" and f"Deployment/{HOSTILE}" in shown(browser)
    assert browser.title == "ergoguard: 3 JVMs" and browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []

    cpu = browser.find_element(By.XPATH, "//th/button[.='CPU']")
    for first in ("small", "large"):
        cpu.click()
        assert shown(browser)[0] == f"Deployment/{first}"
    browser.find_element(By.ID, "faulty").click()
    assert shown(browser) == ["Deployment/small"]
    browser.find_element(By.CSS_SELECTOR, "tr:not([hidden]) td button").click()
    field = browser.find_element(By.ID, "filter")
    field.send_keys(Keys.CONTROL, "v")
    assert field.get_attribute("value").startswith("set -XX:+UseG1GC in JAVA_TOOL_OPTIONS")
    field.send_keys(" nothing")
    assert shown(browser) == []


def test_lays_out_one_page_of_5000_rows_and_prints_all_that_match(page):
    text = yaml.safe_dump(deployment(container(), name="app-@"))
    browser = page(*(text.replace("app-@", f"app-{index}") for index in range(5000)))
    assert len(shown(browser)) == 100
    browser.find_element(By.ID, "filter").send_keys("app-4")
    assert browser.find_element(By.ID, "count").text == "1111 of 5000"

    def background(media, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})
        return browser.find_element(By.TAG_NAME, "body").value_of_css_property("background-color")

    assert background("screen", "dark") != background("screen", "light") == background("print", "dark")
    assert len(shown(browser)) == 1111
    background("screen", "light")
