"""A stand-in for VRChat that serves real HTTP, UDP and mDNS, with the quirks reported of the game."""

import contextlib
import http.client
import json
import secrets
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pythonosc.osc_message import OscMessage

from tests.rigs import namespace
from tests.rigs.app import datagram

QUERY_TYPE = "_oscjson._tcp.local."
_GROUP = "224.0.0.251", 5353
_TAGS = {float: "f", int: "i", bool: "T"}


def spelt(name):
    """As the game spells a name in an address."""
    return "".join(letter if letter.isascii() else json.dumps(letter)[1:-1] for letter in name)


def tree_of(values, avatar_id=""):
    root = {"FULL_PATH": "/", "ACCESS": 0}
    leaves = {"/avatar/change": avatar_id} | {f"/avatar/parameters/{n}": v for n, v in values.items()}
    for path, value in leaves.items():
        node, walked = root, ""
        for segment in path.split("/")[1:]:
            walked += f"/{segment}"
            node = node.setdefault("CONTENTS", {}).setdefault(segment, {"FULL_PATH": walked, "ACCESS": 3})
        node |= {"TYPE": _TAGS.get(type(value), "s"), "VALUE": [value]}
    return root


class VRChat:
    """`values` is its tree. It sends to each address in `targets`, from a socket for each."""

    def __init__(self, values=None, avatar_id="avtr_first", host="127.0.0.1", http_port=0):
        self.name = f"VRChat-Client-{secrets.token_hex(3).upper()}"
        self.values = {"VelocityX": 0.0, "AFK": False, **(values or {})}
        self.avatar_id = avatar_id
        self.targets = []
        self.asked = []
        # How the real tree spells names is not known. Unescaped ones cut its replies short.
        self.spell_in_tree = spelt
        # Clear it to hold back replies about the tree, which then tell of the time they were asked for.
        self.tree_gate = threading.Event()
        self.tree_gate.set()
        self._host = host
        self._closed = False
        self._stack = contextlib.ExitStack()
        self._senders = [self._udp() for _ in range(3)]
        self._input = self._udp()
        self._input.setblocking(False)
        self.port = self._input.getsockname()[1]
        self._written = []
        self._http = ThreadingHTTPServer((host, http_port), _handler(self))
        self.http_port = self._http.server_port
        self.url = f"http://{host}:{self.http_port}"
        threading.Thread(target=self._http.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.crash()

    def crash(self):
        """With no closing zero and no goodbye."""
        if not self._closed:
            self._closed = True
            self.tree_gate.set()
            self._http.shutdown()
            self._http.server_close()
            self._stack.close()

    def send_to(self, port, host="127.0.0.1"):
        self.targets.append((host, port))

    def send(self, name, value):
        if not name.startswith("/"):
            self.values[name] = value
        for sender, target in zip(self._senders, list(self.targets), strict=False):
            sender.sendto(datagram(spelt(name), value), target)

    def set(self, values):
        for name, value in values.items():
            self.send(name, value)

    def lose(self, name, value):
        """It changes, but the datagram never arrives."""
        self.values[name] = value

    def load(self, avatar_id, values=None, sent_early=None):
        self.avatar_id, self.values = avatar_id, {"VelocityX": 0.0, **(values or {})}
        self.set(sent_early or {})
        self.send("/avatar/change", avatar_id)

    def written(self):
        with contextlib.suppress(BlockingIOError):
            while True:
                message = OscMessage(self._input.recv(65535))
                self._written.append((message.address.removeprefix("/avatar/parameters/"), message.params[0]))
        return list(self._written)

    def use_mdns(self, interface, claimed_address="127.0.0.1", finds_programs=True):
        """Announces itself, and finds programs as old builds do: by the additional section alone."""
        from zeroconf import DNSIncoming

        assert namespace.is_inside()
        udp = self._stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        for option in (socket.SO_REUSEADDR, socket.SO_REUSEPORT):
            udp.setsockopt(socket.SOL_SOCKET, option, 1)
        udp.bind(("", _GROUP[1]))
        membership = socket.inet_aton(_GROUP[0]) + socket.inet_aton(interface)
        udp.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
        udp.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(interface))
        udp.settimeout(0.05)
        self.programs, self.goodbyes = {}, set()
        question, announcement = _mdns_packets(self.name, claimed_address, self.http_port)

        def listen():
            while not self._closed:
                with contextlib.suppress(OSError):
                    packet = DNSIncoming(udp.recv(9000))
                    if any(asked.name == QUERY_TYPE for asked in packet.questions):
                        udp.sendto(announcement, _GROUP)
                    elif finds_programs and packet.is_response():
                        self._discover(packet)

        for packet in (question, announcement):
            udp.sendto(packet, _GROUP)
        threading.Thread(target=listen, daemon=True).start()

    def _discover(self, packet):
        records = packet.answers()
        self.goodbyes |= {record.alias for record in records if hasattr(record, "alias") and not record.ttl}
        additional = records[packet.num_answers :]
        hosts = [socket.inet_ntoa(record.address) for record in additional if record.type == 1]
        for service in (r for r in additional if hasattr(r, "port") and r.name.endswith(QUERY_TYPE)):
            # A program that announces loopback can be reached from its own computer only.
            if hosts and service.name not in self.programs and not service.name.startswith("VRChat"):
                info = _get_json(hosts[0], service.port, "/?HOST_INFO")
                if "avatar" in _get_json(hosts[0], service.port, "/")["CONTENTS"]:
                    self.programs[service.name] = info
                    self.send_to(info["OSC_PORT"], info["OSC_IP"])

    def _udp(self):
        udp = self._stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("" if namespace.is_inside() else self._host, 0))
        return udp


def _get_json(host, port, path):
    with contextlib.closing(http.client.HTTPConnection(host, port, timeout=10)) as connection:
        connection.request("GET", path)
        return json.load(connection.getresponse())


def _mdns_packets(name, address, port):
    from zeroconf import DNSOutgoing, DNSQuestion, ServiceInfo

    info = ServiceInfo(
        QUERY_TYPE, f"{name}.{QUERY_TYPE}", port, server=f"{name}.local.", parsed_addresses=[address]
    )
    question, announcement = DNSOutgoing(0), DNSOutgoing(0x8400)
    question.add_question(DNSQuestion(QUERY_TYPE, 12, 1))
    announcement.add_answer_at_time(info.dns_pointer(), 0)
    for record in (info.dns_service(), info.dns_text(), *info.dns_addresses()):
        announcement.add_additional_answer(record)
    return question.packets()[0], announcement.packets()[0]


def _handler(game):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/?HOST_INFO":
                node = {"NAME": game.name, "OSC_IP": "127.0.0.1", "OSC_PORT": game.port}
            else:
                node = tree_of(
                    {game.spell_in_tree(n): v for n, v in dict(game.values).items()}, game.avatar_id
                )
                for segment in filter(None, self.path.split("/")):
                    node = node and node.get("CONTENTS", {}).get(segment)
            game.asked.append(self.path)
            if "HOST_INFO" not in self.path:
                game.tree_gate.wait(60)
            text = json.dumps(node, ensure_ascii=False)
            with contextlib.suppress(OSError):
                self.send_response(200 if node else 404)
                # The game counts characters, so a name that is not ASCII cuts the reply short.
                self.send_header("Content-Length", str(len(text)))
                self.end_headers()
                self.wfile.write(text.encode()[: len(text)])

        def log_message(self, *details):
            pass

    return Handler


def write_avatar_file(data_folder, avatar_id, name, parameters):
    path = data_folder / "OSC" / "usr_1" / "Avatars" / f"{avatar_id}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    listed = [
        {"name": n, "output": {"address": f"/avatar/parameters/{spelt(n)}", "type": "Float"}}
        for n in parameters
    ]
    path.write_text(json.dumps({"id": avatar_id, "name": name, "parameters": listed}), encoding="utf-8-sig")
    return path
