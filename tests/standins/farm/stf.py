"""DeviceFarmer STF's API over stand-in phones."""

import threading
import time

from android_phone import adbd
from farm.web import Refusal, Service
from handset.listener import spawn

USER = "lab@example.com"


def refusal(status, description):
    return Refusal(status, {"success": False, "description": description})


class Slot:
    """A phone's place in the farm."""

    def __init__(self, serial, phone):
        self.serial, self.phone, self.ready, self.owner = serial, phone, True, None
        self.tunnel, self.idle_seconds, self.last_active, self.had_app, self.retakes = None, 900, 0, False, False

    def describe(self, fields):
        phone, owner = self.phone, self.owner and {"email": self.owner, "name": self.owner.split("@")[0]}
        values = {"serial": self.serial, "present": phone.plugged.is_set(), "ready": self.ready, "owner": owner}
        values |= {"using": self.owner == USER, "status": 3 if phone.authorised else 2, "abi": "arm64-v8a"}
        values |= {"model": phone.model, "sdk": str(phone.api)}
        values["battery"] = {"level": phone.battery, "scale": 100, "temp": phone.temperature}
        return {name: value for name, value in values.items() if not fields or name in fields[0].split(",")}

    def has_adb(self):
        """An adb server closes its socket a moment after it has answered a request to disconnect."""
        deadline = time.monotonic() + 0.5
        while self.tunnel and self.tunnel.connections and time.monotonic() < deadline:
            time.sleep(0.01)
        return bool(self.tunnel and self.tunnel.connections)

    def close_tunnel(self):
        if self.tunnel:
            self.tunnel.close()
        self.tunnel, self.retakes = None, False


class Stf(Service):
    def __init__(self, phones, token, longest_idle):
        self.slots = {serial: Slot(serial, phone) for serial, phone in phones.items()}
        self.token, self.longest_idle, self.events, self.silences = token, longest_idle, [], []
        self.lock, self.closed = threading.RLock(), threading.Event()
        self.watcher = spawn(self.expire_idle)
        super().__init__()

    def close(self):
        super().close()
        self.closed.set()
        self.watcher.join(30)
        for slot in self.slots.values():
            slot.close_tunnel()

    def bad_request(self, why):
        return refusal(400, why)

    def expire_idle(self):
        while not self.closed.wait(0.1):
            with self.lock:
                for slot in self.slots.values():
                    limit = min(slot.idle_seconds, self.longest_idle or slot.idle_seconds)
                    if slot.owner == USER and time.monotonic() - slot.last_active > limit:
                        slot.close_tunnel()
                        self.free(slot, "expired")

    def take(self, slot, event):
        slot.owner, slot.last_active, slot.retakes = USER, time.monotonic(), False
        slot.had_app = bool(slot.phone.package)
        self.events.append((event, slot.serial))

    def free(self, slot, event):
        slot.owner = None
        if not slot.had_app:
            slot.phone.uninstall()
        self.events.append((event, slot.serial))

    def traffic(self, slot):
        slot.last_active = time.monotonic()
        if slot.retakes:
            with self.lock:
                if slot.retakes and not slot.owner:
                    self.take(slot, "retaken")

    def reserve(self, slot, body):
        if slot.owner or not (slot.ready and slot.phone.plugged.is_set() and slot.phone.authorised):
            raise refusal(403, "Device is being used or not available")
        slot.idle_seconds = (body.get("timeout") or 900_000) / 1000
        self.take(slot, "reserve")
        return {"description": "Device successfully added"}

    def connect(self, slot, _):
        slot.tunnel = slot.tunnel or adbd.listen(slot.phone, lambda: self.traffic(slot))
        self.events.append(("connect", slot.serial))
        return {"remoteConnectUrl": slot.tunnel.address}

    def disconnect(self, slot, _):
        self.events.append(("disconnect with adb connected" if slot.has_adb() else "disconnect", slot.serial))
        slot.close_tunnel()
        return {"description": "Device remote disconnected successfully"}

    def release(self, slot, _):
        if slot.has_adb():
            self.free(slot, "release with adb connected")
            slot.tunnel.drop_connections()
            slot.retakes = True
        else:
            slot.close_tunnel()
            self.free(slot, "release")
        return {"description": "Device successfully removed"}

    def slot(self, serial):
        if serial not in self.slots:
            raise refusal(404, "Device not found")
        return self.slots[serial]

    def act(self, action, serial, body):
        slot = self.slot(serial)
        if action != self.reserve and slot.owner != USER:
            raise refusal(403, "Device is not owned by you or is not available")
        for silence in self.silences:
            if silence[0] == action.__name__:
                self.silences.remove(silence)
                if silence[1]:
                    action(slot, body)
                self.events.append(("504", serial))
                raise refusal(504, "Device is not responding")
        return action(slot, body)

    def route(self, request, words, body):
        if words[1:3] != ["api", "v1"]:
            raise refusal(404, "Not Found")
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            raise refusal(401, "Bad Credentials")
        with self.lock:
            return {"success": True, **self.answer([words[0], *words[3:]], body, request.query.get("fields"))}

    def answer(self, words, body, fields):
        match words:
            case ["GET", "devices"]:
                return {"devices": [slot.describe(fields) for slot in self.slots.values()]}
            case ["GET", "devices", serial]:
                return {"device": self.slot(serial).describe(fields)}
            case ["GET", "user", "devices"]:
                return {"devices": [slot.describe(fields) for slot in self.slots.values() if slot.owner == USER]}
            case ["POST", "user", "adbPublicKeys"]:
                self.events.append(("key", body["publickey"]))
                return {"description": "Adb public key added"}
            case ["POST", "user", "devices"]:
                return self.act(self.reserve, body["serial"], body)
            case ["DELETE", "user", "devices", serial]:
                return self.act(self.release, serial, body)
            case ["POST" | "DELETE" as method, "user", "devices", serial, "remoteConnect"]:
                return self.act(self.connect if method == "POST" else self.disconnect, serial, body)
        raise refusal(404, "Not Found")
