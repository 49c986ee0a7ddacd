"""metaviews doctor"""

import typer

from extraction.cli import flags

_STYLES = {"ok": "green", "warn": "yellow", "error": "red"}


def command(
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    checker_model: flags.CheckerModel = None,
    config: flags.Config = None,
    no_pictures: flags.NoPictures = False,
    as_json: flags.AsJson = False,
) -> None:
    """Try a model on made-up samples, and say what works."""
    import json
    from dataclasses import asdict

    from extraction.cli.progress import showing_progress
    from extraction.cli.terminal import say, styled
    from extraction.core.errors import UsageError
    from extraction.models import notice
    from extraction.operations.doctor import diagnose
    from extraction.operations.session import Options

    endpoints = Options(model, base_url, checker_model, config, pictures=not no_pictures).endpoints()
    if not endpoints:
        raise UsageError("--model none has no model to try. Name one, or leave the option out for the embedded model.")
    with showing_progress() as progress:
        for warning in notice.warnings(endpoints):
            progress.notice(warning)
        found = {endpoint.destination: diagnose(endpoint, progress.update) for endpoint in endpoints}
    if as_json:
        print(json.dumps([{"model": name, **asdict(one)} for name, each in found.items() for one in each], indent=2))
    else:
        for name, findings in found.items():
            say(name, "bold")
            for finding in findings:
                level = styled(finding.level.ljust(7), _STYLES[finding.level])
                say(level + styled(f"{finding.check:13}{finding.message}", "default"))
    if any(finding.level == "error" for findings in found.values() for finding in findings):
        raise typer.Exit(1)
