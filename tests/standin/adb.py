"""A stand-in adb server, for the real adb client to talk to."""

import queue
import re
import select
import shlex
import struct
import time

from tests.standin import android_shell
from tests.standin.serving import Http, Server, Stream

VIDEO = b"\0\0\0\x18ftypmp42\0\0\0\0isommp42"


class Adb:
    def __init__(self):
        self.phones = {}
        self.forwards = {}
        self._server = Server(_Client, self)
        self.port = self._server.port

    def close(self):
        for _, server in self.forwards.values():
            server.close()
        self._server.close()


class _Client(Stream):
    phone = None

    def handle(self):
        while self._serve(self.take(int(self.take(4), 16)).decode()):
            pass

    def _okay(self, text=None):
        self.wfile.write(b"OKAY" + (b"" if text is None else b"%04x" % len(text) + text.encode()))

    def _fail(self, text):
        self.wfile.write(b"FAIL%04x" % len(text) + text.encode())

    def _serve(self, request):
        """True if the connection goes on to carry a phone's own service."""
        adb = self.server.owner
        attached = {name: one for name, one in adb.phones.items() if one.plugged}
        match request.split(":"):
            case ["host", "version"]:
                self._okay("0029")
            case ["host", "devices"]:
                self._okay("".join(f"{name}\t{one.state}\n" for name, one in attached.items()))
            case ["host", "devices-l"]:
                self._okay("".join(_long_line(one) for one in attached.values()))
            case ["host", "features" | "host-features"]:
                self._okay("shell_v2,cmd")
            case ["host-serial", serial, *_] | ["host", "tport", "serial", serial] if (
                serial not in attached or attached[serial].state != "device"
            ):
                self._fail(
                    f"device {attached[serial].state}"
                    if serial in attached
                    else f"device '{serial}' not found"
                )
            case ["host-serial", _, "features"]:
                self._okay("shell_v2,cmd")
            case ["host-serial", _, waiting] if waiting.startswith("wait-for"):
                self.wfile.write(b"OKAYOKAY")
            case ["host", "tport", "serial", serial]:
                self.phone = attached[serial]
                self.wfile.write(b"OKAY" + struct.pack("<Q", 1))
                return True
            case _:
                self._on_phone(adb, request)
        return False

    def _on_phone(self, adb, request):
        service, _, rest = request.removeprefix("host:").partition(":")
        if service.startswith("shell"):
            self._okay()
            self._shell(rest)
        elif service == "exec":
            self._okay()
            words = shlex.split(rest)
            apk = self.take(int(words[words.index("-S") + 1])) if "-S" in words else b""
            with self.phone.lock:
                said = android_shell.package_manager(self.phone, words[2:], apk)
            self.wfile.write(f"{said}\n".encode())
        elif service == "sync":
            self._okay()
            self._sync()
        elif service in ("forward", "killforward"):
            self._forward(adb, service, int(rest.split(";")[0].split(":")[-1]))
        elif request == "reverse:list-forward":
            self._okay("".join(f"host-19 {a} {b}\n" for a, b in self.phone.reverses.items()))
        elif service == "reverse":
            verb, _, ports = rest.partition(":")
            on_phone, _, here = ports.partition(";")
            self.phone.reverses.pop(on_phone, None)
            self.phone.reverses |= {on_phone: here} if verb == "forward" else {}
            self.wfile.write(b"OKAYOKAY")
        else:
            self._fail(f"unknown host service {request}")

    def _forward(self, adb, service, port):
        if port in adb.forwards:
            adb.forwards.pop(port)[1].close()
        if service == "forward":
            adb.forwards[port] = (self.phone, Server(Http, self.phone.agent, port))
        self.wfile.write(b"OKAYOKAY")

    def _packet(self, stream, data):
        if data:
            self.wfile.write(struct.pack("<BI", stream, len(data)) + data)

    def _shell(self, line):
        status = 0
        if "logcat" in line and "-c" not in line:
            self._logcat(re.findall(r"(\w+):S\b", line))
        elif line.startswith("am instrument"):
            self._packet(1, b"INSTRUMENTATION_STATUS_CODE: 1\n")
            while self._lasts():
                time.sleep(0.1)
        elif line.startswith("screenrecord"):
            self.phone.files[line.split()[-1]] = VIDEO
            self.phone.processes["screenrecord"] = 900
            while "screenrecord" in self.phone.processes and self._lasts():
                time.sleep(0.02)
        else:
            output, errors, status = android_shell.run(self.phone, line)
            self._packet(1, output.encode())
            self._packet(2, errors.encode())
        self._packet(3, bytes([status]))
        # Closing with the client's input unread would reset the connection and lose the output.
        self.connection.settimeout(5)
        self.connection.shutdown(1)
        self.rfile.read()

    def _lasts(self):
        """While the cable is in and the client is there."""
        hung_up = select.select([self.connection], [], [], 0)[0] and not self.connection.recv(4096)
        return self.phone.plugged and not hung_up

    def _logcat(self, silenced):
        def send(*batch):
            heard = (one for one in batch if not any(f" {tag:8}: " in one for tag in silenced))
            self._packet(1, "".join(heard).encode())

        lines = queue.SimpleQueue()
        with self.phone.lock:
            send("--------- beginning of main\n", *self.phone.history)
            self.phone.listeners.append(lines)
        try:
            while self._lasts():
                try:
                    send(lines.get(timeout=0.2))
                except queue.Empty:
                    continue
        finally:
            self.phone.listeners.remove(lines)

    def _sync(self):
        files = self.phone.files
        while True:
            verb, size = struct.unpack("<4sI", self.take(8))
            path = self.take(size).decode()
            if verb == b"STAT":
                mode = 0o100644 if path in files else 0
                self.wfile.write(b"STAT" + struct.pack("<3I", mode, len(files.get(path, b"")), 0))
            elif verb == b"SEND":
                content = b""
                while (header := struct.unpack("<4sI", self.take(8)))[0] == b"DATA":
                    content += self.take(header[1])
                files[path.rpartition(",")[0]] = content
                self.wfile.write(b"OKAY\0\0\0\0")
            elif verb == b"RECV":
                content = files[path]
                self.wfile.write(
                    b"DATA" + struct.pack("<I", len(content)) + content + b"DONE\0\0\0\0"
                )
            else:
                return


def _long_line(phone):
    model = f"product:standin model:{phone.model.replace(' ', '_')} device:standin "
    known = model if phone.state == "device" else ""
    return f"{phone.serial:22} {phone.state} usb:1-1 {known}transport_id:1\n"
