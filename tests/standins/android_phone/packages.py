"""The package manager's commands. An "APK" is a JSON description of a build."""

import json
import time

from handset.phone import APP
from handset.shell import Call, Failure


def failure(phone, code, detail):
    return Failure(f"Failure [{code}: {detail}]") if phone.api >= 24 else Failure(f"Failure [{code}]", 0)


def replace(phone, build, splits=()):
    now = time.strftime("%Y-%m-%d %H:%M:%S")
    first = phone.package["first_install"] if phone.package else now
    phone.force_stop()
    phone.package = {**build, "first_install": first, "last_update": now, "splits": list(splits)}


def commit(phone, flags, files):
    try:
        builds = [json.loads(data) for data in files]
        bases = [build for build in builds if build["package"] and not build.get("split")]
    except (ValueError, LookupError, TypeError):
        raise failure(phone, "INSTALL_PARSE_FAILED_NOT_APK", "Failed to parse base.apk") from None
    if len(bases) != 1 or bases[0]["package"] != APP:
        raise failure(phone, "INSTALL_FAILED_INVALID_APK", "Full install must include one base package")
    new, old, splits = bases[0], phone.package, [build["split"] for build in builds if build.get("split")]
    if set(new.get("needs_splits", ())) - set(splits):
        raise failure(phone, "INSTALL_FAILED_MISSING_SPLIT", f"Missing split for {APP}")
    if phone.free_mb < 50:
        raise failure(phone, "INSTALL_FAILED_INSUFFICIENT_STORAGE", "Failed to free storage")
    if old and "-r" not in flags and phone.api < 28:
        raise failure(
            phone, "INSTALL_FAILED_ALREADY_EXISTS", f"Attempt to re-install {APP} without first uninstalling."
        )
    may_downgrade = old and "-d" in flags and (old["debuggable"] or phone.userdebug or phone.api < 24)
    if old and new["version_code"] < old["version_code"] and not may_downgrade:
        detail = f"Update version code {new['version_code']} is older than current {old['version_code']}"
        raise failure(phone, "INSTALL_FAILED_VERSION_DOWNGRADE", f"Downgrade detected: {detail}")
    if old and new["signature"] != old["signature"]:
        detail = f"Existing package {APP} signatures do not match newer version; ignoring!"
        raise failure(phone, "INSTALL_FAILED_UPDATE_INCOMPATIBLE", detail)
    replace(phone, new, splits)
    return "Success"


def install_flags(phone, call):
    flags = [word for word in call.args if word.startswith("-") and word != "-"]
    for flag in flags:
        if flag not in ["-r", "-t", "-d", "-S", "--user", *["-g"] * (phone.api >= 23)]:
            raise Failure(f"Error: Unknown option: {flag}", int(phone.api >= 24))
    return flags


def apk_bytes(phone, call):
    path = call.args[-1]
    if "-S" in call.args and not path.startswith("/"):
        return call.read(int(call.after("-S")))
    try:
        return phone.files.read(path)
    except OSError:
        if phone.api < 24:
            raise failure(phone, "INSTALL_FAILED_INVALID_URI", "") from None
        raise Failure(f"Error: Unable to open file: {path}", 255) from None


def in_session(phone, call, verb):
    if verb == "create":
        number = str(1_200_000_000 + len(phone.calls))
        phone.install_sessions[number] = (install_flags(phone, call), {})
        return f"Success: created install session [{number}]"
    number, *rest = call.args[3:] if call.args[1] == "-S" else call.args[1:]
    if number not in phone.install_sessions:
        raise Failure(f"java.lang.SecurityException: Caller has no access to session {number}", 255)
    if verb == "write":
        data = phone.install_sessions[number][1][rest[0]] = apk_bytes(phone, call)
        return f"Success: streamed {len(data)} bytes"
    flags, files = phone.install_sessions.pop(number)
    return commit(phone, flags, files.values()) if verb == "commit" else "Success"


def pm(phone, call):
    verb, known = call.args[0], phone.package and call.args[-1] == APP
    if verb == "install":
        flags = install_flags(phone, call)
        call.say(*[f"\tpkg: {call.args[-1]}"] * (phone.api < 24), stream=2)
        call.say(commit(phone, flags, [apk_bytes(phone, call)]))
    elif verb in ("install-create", "install-write", "install-commit", "install-abandon") and phone.api >= 21:
        call.say(in_session(phone, call, verb.removeprefix("install-")))
    elif verb in ("uninstall", "clear"):
        if not known:
            raise Failure("Failed" if verb == "clear" else "Failure [DELETE_FAILED_INTERNAL_ERROR]", phone.api >= 24)
        phone.uninstall() if verb == "uninstall" else phone.force_stop()
        call.say("Success")
    elif verb == "path":
        names = ["base", *(f"split_{name}" for name in phone.package["splits"])] if known else []
        call.say(*(f"package:/data/app/{APP}-1/{name}.apk" for name in names))
        return int(not known and phone.api >= 24)
    elif verb == "resolve-activity" and phone.api >= 24:
        match = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false"
        call.say(*([match, f"{APP}/.HomeActivity"] if known else ["No activity found"]))
    else:
        raise Failure(f"Unknown command: {verb}", 255) if phone.api >= 24 else Failure(
            f"Error: unknown command '{verb}'"
        )


def cmd(phone, call):
    tool = {"package": "pm", "activity": "am"}.get(call.args[0])
    if not tool:
        raise Failure(f"cmd: Can't find service: {call.args[0]}", 20)
    return phone.tool(tool)(phone, Call([tool, *call.args[1:]], call.streams))


TOOLS = {"pm": pm, "cmd": cmd}
