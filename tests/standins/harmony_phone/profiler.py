"""hiprofiler_cmd's native hook. The addresses and the mapping are those of a library that is really loaded here."""

import ctypes
import re
import struct
import subprocess
import time
from pathlib import Path

from handset.phone import APP
from handset.shell import Failure

GLOBAL, LOCAL = "RES_ARK_GLOBAL_HANDLE", "RES_ARK_LOCAL_HANDLE"
FUNCTIONS = ("keep_player", "draw_cover", "cache_class")
SYSTEM_START, SCRIPT_FRAME = 0x7F00_0000, 0xFFFFFE0000000000


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(fields):
    parts = []
    for number, value in fields.items():
        value = message(value) if isinstance(value, dict) else value.encode() if isinstance(value, str) else value
        is_number = isinstance(value, int)
        parts += (
            [varint(number << 3), varint(value)] if is_number else [varint(number << 3 | 2), varint(len(value)), value]
        )
    return b"".join(parts)


def definitions(library, pid):
    """Stacks 1 to 3 go through the library's functions, and stack 4 only through the system."""
    loaded, content = ctypes.CDLL(str(library)), library.read_bytes()
    maps = Path("/proc/self/maps").read_text()
    place = re.search(rf"^(\w+)-(\w+) r-xp (\w+) .*{re.escape(str(library))}$", maps, re.M)
    start, end, offset = (int(word, 16) for word in place.groups())
    headers = struct.iter_unpack("IIQQ32x", content[64 : 64 + 56 * struct.unpack_from("H", content, 56)[0]])
    text_offset, text_address = next((at, address) for kind, flags, at, address in headers if kind == 1 and flags & 1)
    table = library.with_suffix(".dynsym")
    subprocess.run(["objcopy", "-O", "binary", "-j", ".dynsym", library, table], check=True, timeout=60)
    yield {8: {1: 1, 2: "/data/storage/el1/bundle/libs/arm64/libentry.so", 3: pid}}
    yield {12: {1: 1, 2: text_address, 3: text_offset, 4: 24, 5: table.read_bytes(), 7: pid}}
    yield {11: {1: pid, 2: start, 3: end, 4: offset, 5: 1}}
    yield {8: {1: 2, 2: "/system/lib64/platformsdk/libace_napi.z.so", 3: pid}}
    yield {11: {1: pid, 2: SYSTEM_START, 3: SYSTEM_START + 4096, 5: 2}}
    yield {8: {1: 3, 2: "entry/src/main/ets/pages/Player.ets", 3: pid}}
    yield {9: {1: 1, 2: "aboutToAppear", 3: pid}}
    yield {13: {1: 7, 2: {7: 1, 8: 3}, 3: pid}}
    for number, name in enumerate([*FUNCTIONS, None], 1):
        entries = [SYSTEM_START + 64]
        if name:
            entries += [ctypes.CFUNCTYPE(ctypes.c_void_p)((name, loaded))(), SCRIPT_FRAME | 7]
        yield {14: {1: number, 3: b"".join(map(varint, entries)), 4: pid}}


def logged_stack(library):
    """draw_cover's call, as the runtime writes a stack to the log."""
    listing = subprocess.check_output(["objdump", "--disassemble=draw_cover", library], text=True, timeout=60)
    notes = subprocess.check_output(["readelf", "-n", library], text=True, timeout=60)
    call, build_id = re.search(r"(\w+):.*\t(?:call|bl)", listing)[1], re.search(r"Build ID: (\w+)", notes)[1]
    return [
        "[ecmascript] LOCAL_HANDLE_LEAK #00 pc 0000000000063e1c /system/lib64/platformsdk/libace_napi.z.so(0a1b)",
        f"#01 pc {call:0>16} /data/storage/el1/bundle/libs/arm64/libentry.so(draw_cover+4)({build_id})",
    ]


class Recording:
    def __init__(self, path, configuration):
        self.path, self.tags = path, re.findall(r'restrace_tag: "(\w+)"', configuration)
        self.awaits_app = f'process_name: "{APP}"' in configuration and "startup_mode: true" in configuration
        self.pid, self.records = None, []

    def attach(self, library, pid):
        if self.awaits_app and not self.pid:
            self.pid, self.records = pid, list(definitions(library, pid))
            self.note(GLOBAL, 0x4000, "cache_class")

    def note(self, tag, address, function=None, is_deleted=False, size=8):
        seconds, nanoseconds = divmod(time.time_ns(), 10**9)
        event = {1: self.pid, 3: address, 5: tag}
        if not is_deleted:
            event |= {6: size, 9: [*FUNCTIONS, None].index(function) + 1}
        if self.pid and tag in self.tags:
            self.records.append({1: seconds, 2: nanoseconds, 17 if is_deleted else 16: event})

    def trace(self):
        packets = [message({1: "nativehook", 3: message({1: record})}) for record in self.records]
        body = b"".join(struct.pack("I", len(packet)) + packet for packet in packets)
        return struct.pack("8sQI", b"OHOSPROF", 1024 + len(body), 1 << 16).ljust(1024, b"\0") + body


def hiprofiler_cmd(phone, call):
    if call.args[0] == "start":
        phone.recording = Recording(call.after("-o"), call.read().decode())
        return call.say("Profiling started with session ID: 1", "Maximum duration: 3600 seconds")
    if not phone.recording:
        raise Failure("Failed to stop profiling session or session not found", 0)
    phone.files.write(phone.recording.path, phone.spoil_trace(phone.recording.trace()))
    phone.recording = None
    call.say("Stopping profiling session 0...", "Profiling session stopped successfully")


def date(phone, call):
    call.say(call.args[0][1:].replace("%s.%N", "{}.{:09}".format(*divmod(time.time_ns(), 10**9))))
