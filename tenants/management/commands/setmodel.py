import os
from argparse import ArgumentParser
from typing import Any

from tenants import authentication
from tenants.actions import language_models
from tenants.errors import Invalid
from tenants.management.base import Report, TenantCommand
from tenants.model_choice import ModelChoice


class Command(TenantCommand):
    help = "Give a tenant a language model of its own. This replaces all that was set before."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("model", nargs="?", default="", help="such as openai/gpt-4o-mini")
        parser.add_argument("--base-url", default="", help="a server with OpenAI's protocol")
        parser.add_argument("--instructions", default="", help="what to extract or leave out")
        # The key itself would be left in the shell's history and the list of processes.
        parser.add_argument(
            "--api-key-env", default="", metavar="VAR", help="the variable that holds the key"
        )
        parser.add_argument("--clear", action="store_true", help="use the installation's again")

    def report(self, **options: Any) -> Report:
        actor = authentication.operator(options["slug"])
        if options["clear"]:
            if any(options[name] for name in ("model", "base_url", "instructions", "api_key_env")):
                raise Invalid("Give --clear alone, with no model or other options.")
            language_models.clear_model(actor=actor)
            return Report("The tenant has no language model of its own.", {"model": None})
        if not options["model"]:
            raise Invalid("Name a model, or give --clear.")
        choice = ModelChoice(
            options["model"],
            base_url=options["base_url"],
            api_key=_key_in(options["api_key_env"]),
            instructions=options["instructions"],
        )
        language_models.set_model(choice, actor=actor)
        return Report(
            f"The tenant now uses {choice.model}.",
            {
                "model": choice.model,
                "base_url": choice.base_url or None,
                "has_key": bool(choice.api_key),
            },
        )


def _key_in(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if variable and not key:
        # Not named, in case the key itself was given by mistake.
        raise Invalid("That variable is empty or not exported.", field="--api-key-env")
    return key
