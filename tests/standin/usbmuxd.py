"""A stand-in usbmuxd, and behind it each iPhone's lockdown, syslog, file and install services."""

import plistlib
import queue
import socket
import ssl
import struct
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.standin.builds import Build
from tests.standin.serving import Server, Stream

_LOCKDOWN = 62078
_SERVICES = [
    "com.apple.syslog_relay",
    "com.apple.mobile.installation_proxy",
    "com.apple.afc",
    "com.apple.mobile.notification_proxy",
]
_STATUS, _OPEN, _OPENED, _WRITE = 0x01, 0x0D, 0x0E, 0x10


class Usbmuxd:
    def __init__(self, folder: Path):
        self.phones = []
        self._folder = folder
        # Outside Windows, Appium 2 takes only a socket file, or else goes to the computer's own
        # usbmuxd. pytest's folders are too deep for one.
        self._shallow = TemporaryDirectory()
        file = "" if sys.platform == "win32" else f"{self._shallow.name}/usbmuxd"
        self._server = Server(_Client, self, unix_socket=file)
        self.address = file or self._server.url.removeprefix("http://")

    def close(self):
        self._server.close()
        self._shallow.cleanup()

    @cached_property
    def pairing(self):
        """A throwaway key and certificate, as PEM, and the phone's side of TLS."""
        from cryptography import x509
        from cryptography.hazmat.primitives import hashes, serialization
        from cryptography.hazmat.primitives.asymmetric import ec

        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        name = x509.Name.from_rfc4514_string("CN=stand-in")
        builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
        pem = serialization.Encoding.PEM
        certificate = builder.sign(key, hashes.SHA256()).public_bytes(pem)
        private = key.private_bytes(
            pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        (self._folder / "pairing.pem").write_bytes(private + certificate)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._folder / "pairing.pem")
        return private, certificate, context


class _Client(Stream):
    disable_nagle_algorithm = False

    def handle(self):
        mux = self.server.owner
        while True:
            size, _, _, tag = struct.unpack("<4I", self.take(16))
            request = plistlib.loads(self.take(size - 16))
            answer = plistlib.dumps(self._answer(mux, request))
            self.wfile.write(struct.pack("<4I", 16 + len(answer), 1, 8, tag) + answer)
            if request["MessageType"] == "Connect":
                self.phone = mux.phones[request["DeviceID"]]
                port = int.from_bytes(request["PortNumber"].to_bytes(2, "little"), "big")
                services = (self._syslog, self._installer, self._files, self._notifications)
                return self._lockdown() if port == _LOCKDOWN else services[port - 1]()

    def finish(self):
        """Closing with input unread would reset the connection, which ends the whole of Appium."""
        with suppress(OSError):
            self.request.shutdown(socket.SHUT_WR)
            self.request.settimeout(10)
            while self.request.recv(4096):
                pass
        super().finish()

    def _answer(self, mux, request):
        if request["MessageType"] == "ListDevices":
            attached = [
                {"DeviceID": n, "SerialNumber": phone.serial, "ConnectionType": "USB"}
                for n, phone in enumerate(mux.phones)
                if phone.plugged
            ]
            return {
                "DeviceList": [{"DeviceID": it["DeviceID"], "Properties": it} for it in attached]
            }
        if request["MessageType"] == "ReadPairRecord":
            key, certificate, _ = mux.pairing
            record = {"HostID": "A", "SystemBUID": "B", "DeviceCertificate": certificate}
            record |= {"HostPrivateKey": key, "HostCertificate": certificate}
            return {"PairRecordData": plistlib.dumps(record)}
        return {"MessageType": "Result", "Number": 0}

    def _receive(self):
        return plistlib.loads(self.take(int.from_bytes(self.take(4), "big")))

    def _send(self, answer):
        data = plistlib.dumps(answer)
        self.connection.sendall(len(data).to_bytes(4, "big") + data)

    def _lockdown(self):
        while True:
            request = self._receive()
            answer = {"Request": request["Request"]}
            if request["Request"] == "StartSession":
                self._send(answer | {"SessionID": "C", "EnableSessionSSL": True})
                context = self.server.owner.pairing[2]
                with context.wrap_socket(
                    self.connection.dup(), server_side=True
                ) as self.connection:
                    self.rfile = self.connection.makefile("rb")
                    return self._lockdown()
            if request["Request"] == "StartService":
                self._send(answer | {"Port": _SERVICES.index(request["Service"]) + 1})
                continue
            values = {"ProductType": "iPhone15,4", "ProductVersion": self.phone.version}
            values |= {"TimeIntervalSince1970": self.phone.now(), "TimeZone": "UTC"}
            values |= {"TimeZoneOffsetFromUTC": 0.0}
            self._send(answer | {"Value": values.get(request.get("Key"), values)})

    def _syslog(self):
        lines = queue.SimpleQueue()
        self.phone.listeners.append(lines)
        try:
            while self.phone.plugged:
                with suppress(queue.Empty):
                    self.wfile.write(lines.get(timeout=0.5).encode())
                self.wfile.write(b"\0")
        finally:
            self.phone.listeners.remove(lines)

    def _installer(self):
        while True:
            request, answer = self._receive(), {"Status": "Complete"}
            with self.phone.lock:
                apps = {
                    bundle: one.build.info
                    | {"Entitlements": {"get-task-allow": one.build.debuggable}}
                    for bundle, one in self.phone.apps.items()
                }
                if request["Command"] == "Uninstall":
                    self.phone.wipe(request["ApplicationIdentifier"], uninstall=True)
                elif request["Command"] in ("Install", "Upgrade"):
                    self.phone.install(Build.read(self.phone.files.pop(request["PackagePath"])))
                else:
                    answer |= {"CurrentList": list(apps.values()), "LookupResult": apps}
            self._send(answer)

    def _files(self):
        path = None
        while True:
            magic, size, head, number, verb = struct.unpack("<8s4Q", self.take(40))
            header, content = self.take(head - 40), self.take(size - head)
            if verb == _OPEN:
                path = header[8:].decode().rstrip("\0")
                self.phone.files[path] = b""
            elif verb == _WRITE:
                self.phone.files[path] += content
            answer = (_OPENED, 1) if verb == _OPEN else (_STATUS, 0)
            self.wfile.write(struct.pack("<8s5Q", magic, 48, 48, number, *answer))

    def _notifications(self):
        while name := self._receive().get("Name"):
            self._send({"Command": "RelayNotification", "Name": name})
