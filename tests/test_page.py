import shutil

from playwright.sync_api import sync_playwright

from tetradauto import discover, simulate

NAMES = ["<script>alert(1)</script>", "=1+1", '"><img src=x onerror=alert(2)>', "R&D", "</svg>", "a\\n"]


def test_the_report_works_offline_and_names_stay_text(tmp_path):
    frame = simulate(nodes=6, degree=3, rows=120, weakest=0.1).data.set_axis(NAMES, axis=1)
    result = discover(frame, trials=4, out=tmp_path)
    assert shutil.which("chromium"), "Install Chromium."
    with sync_playwright() as driver:
        page, events = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        for event in ("dialog", "pageerror", "request"):
            page.on(event, lambda what: events.append(what))
        page.goto((tmp_path / "report.html").as_uri())
        assert len(events) == 1 and page.locator("img").count() == 0 and page.locator("script").count() == 1
        assert all(name in page.inner_text("body") for name in NAMES) and "</svg>" in page.text_content("#drawing")
        assert page.locator("#drawing .edge").count() == len(result.edges)
        page.locator("#least").fill("0.99")
        sure = sum(round(edge.presence, 2) >= 0.99 for edge in result.edges)
        assert 0 < page.locator("#drawing .edge:not(.faint)").count() == sure < len(result.edges)
        page.locator("#least").fill("0")
        page.locator("#weakest").fill("0.4")
        strong = sum(round(edge.strength, 2) >= 0.4 for edge in result.edges)
        assert 0 < page.locator("#drawing .edge:not(.faint)").count() == strong < len(result.edges)
        page.locator("#e0").dispatch_event("click")
        assert page.inner_text("#detail").startswith(f"{result.graph.edges[0]}: present with probability")
        assert f"Strength {result.edges[0].strength:.2f}" in page.inner_text("#detail")
