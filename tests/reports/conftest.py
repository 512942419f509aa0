def pytest_terminal_summary(terminalreporter):
    for lack, need in (("no browser", "chromium and chromedriver on PATH"), ("no SARIF schema", "SARIF_SCHEMA")):
        if skipped := [report for report in terminalreporter.stats.get("skipped", []) if lack in str(report.longrepr)]:
            terminalreporter.write_line(f"SKIPPED {len(skipped)} tests that need {need}.")
