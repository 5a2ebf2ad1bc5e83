from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from memorysite.runtime import roster
from memorysite.runtime.home import Home, write_private
from tenants import authentication, directory, secret_keys
from tenants.actions.rekey import rekey
from tenants.errors import Conflict
from tenants.management.base import Report, ReportingCommand

_OLD_KEYS = "MEMORYSITE_OLD_SECRET_KEYS"
_WAITING = 3


class Command(ReportingCommand):
    help = "Replace the secret key: `start`, restart the service, and then `finish`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("step", choices=["start", "finish"])
        parser.add_argument(
            "--force", action="store_true", help="finish though unused API keys will stop working"
        )
        super().add_arguments(parser)

    def report(self, **options: Any) -> Report:
        home = Home(settings.CONFIG.home)
        return _start(home) if options["step"] == "start" else _finish(home, options["force"])


def _start(home: Home) -> Report:
    old = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    if old != [home.read_secret_key(), *home.read_old_secret_keys()]:
        raise Conflict(
            f"The secret key comes from the environment. Add it to {_OLD_KEYS}, put a new one in "
            "MEMORYSITE_SECRET_KEY, restart the service, and run `memorysite rotatesecret finish`."
        )
    write_private(home.old_secret_keys, "\n".join(old) + "\n")
    home.create_secret_key()
    return Report(
        "There is a new secret key. Restart the service, and run `memorysite rotatesecret finish`.",
        {"old_keys": len(old)},
    )


def _finish(home: Home, force: bool) -> Report:
    if not settings.SECRET_KEY_FALLBACKS:
        raise Conflict("There is no old secret key. Begin with `memorysite rotatesecret start`.")
    if (running := roster.read(home)) and running.secret_mark != secret_keys.mark():
        raise Conflict("The service still has the old secret key. Restart it first.")
    done = {
        tenant.slug: rekey(actor=authentication.operator(tenant.slug))
        for tenant in directory.all_tenants()
    }
    encrypted = sum(each.encrypted for each in done.values())
    unreadable = [slug for slug, each in done.items() if each.unreadable]
    waiting = {slug: each.waiting for slug, each in done.items() if each.waiting}
    is_finished = force or not (waiting or unreadable)
    lines = [f"Secrets that are now encrypted under the new key: {encrypted:,}."]
    if unreadable:
        lines.append(f"No key opens some secrets of {', '.join(unreadable)}. Set those anew.")
    if waiting:
        lines.append("These API keys have not been used since, and depend on an old secret key:")
        lines += [f"  {slug}: {' '.join(prefixes)}" for slug, prefixes in waiting.items()]
    if not is_finished:
        lines.append("Use, rotate or revoke what is listed and run this again, or add --force.")
    elif home.read_old_secret_keys() == settings.SECRET_KEY_FALLBACKS:
        home.old_secret_keys.unlink()
        lines.append("The old secret key is deleted. Restart the service, and make a new backup.")
    else:
        lines.append(f"Now unset {_OLD_KEYS}, restart the service, and make a new backup.")
    fields = {
        "finished": is_finished,
        "encrypted": encrypted,
        "unreadable": unreadable,
        "waiting": waiting,
    }
    return Report("\n".join(lines), fields, 0 if is_finished else _WAITING)
