"""A Muster agent that counts words, written against docs/reference/wire.md with pyzmq alone.

    pip install pyzmq
    python agent.py INVITATION [KEY_FILE]
"""

import base64
import hashlib
import json
import os
import secrets
import sys
import time
from datetime import datetime, timezone
from typing import Any, Iterator

import zmq

Json = dict[str, Any]

SKILL = {"name": "count_words", "description": "Counts the words in `text`."}


class Ended(Exception):
    def __init__(self, problem: Json) -> None:
        super().__init__(problem["message"])
        self.retryable: bool = problem["retryable"]


def pass_of(secret_key: str) -> str:
    return hashlib.sha256(f"muster-pass:{secret_key}".encode()).hexdigest()


class Session:
    """Numbers frames and keeps them until they are confirmed, so that a broken connection loses none."""

    def __init__(self, invitation: Json, secret_key: str) -> None:
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        self.socket.routing_id = f"{pass_of(secret_key)}:{secrets.token_hex(8)}".encode()
        self.socket.curve_serverkey = invitation["server_key"].encode()
        self.socket.curve_secretkey = secret_key.encode()
        self.socket.curve_publickey = zmq.curve_public(secret_key.encode())
        self.socket.linger = 200
        self.socket.immediate = 1
        self.socket.tcp_maxrt = 6000
        self.socket.ipv6 = ":" in invitation["host"]
        self.refusals = self.socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_AUTH)
        host = f"[{invitation['host']}]" if self.socket.ipv6 else invitation["host"]
        self.socket.connect(f"tcp://{host}:{invitation['port']}")
        self.unconfirmed: list[Json] = []
        self.sent = self.received = 0

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.transmit({"type": "end", "problem": {"code": "cancelled", "message": "It left.", "retryable": False}})
        self.socket.disable_monitor()
        self.refusals.close()
        self.socket.close()

    def transmit(self, packet: Json) -> None:
        try:
            self.socket.send_json(packet, zmq.NOBLOCK)
        except zmq.Again:
            pass  # The next beat shows the gap, and the packet is sent again.

    def read(self, until: float) -> Json | None:
        if self.refusals.poll(0):
            raise Ended({"message": "The team does not know this key.", "retryable": False})
        if not self.socket.poll(max(0, until - time.monotonic()) * 1000):
            return None
        packet: Json = json.loads(self.socket.recv())
        if packet["type"] == "end":
            raise Ended(packet["problem"])
        return packet

    def greet(self, hello: Json) -> Json:
        while True:
            self.socket.poll(1000, zmq.POLLOUT)
            self.transmit({"type": "hello", "version": 1, "hello": hello})
            packet = self.read(time.monotonic() + 1)
            if packet and packet["type"] == "welcome":
                return dict(packet["welcome"])

    def send(self, frame: Json) -> None:
        self.sent += 1
        self.unconfirmed.append({"type": "data", "seq": self.sent, "frame": frame})
        self.transmit(self.unconfirmed[-1])

    def frames(self) -> Iterator[Json]:
        missing, next_beat = False, time.monotonic()
        while True:
            if time.monotonic() >= next_beat:
                self.transmit({"type": "beat", "sent": self.sent, "received": self.received, "resend": missing})
                missing, next_beat = False, time.monotonic() + 1
            packet = self.read(next_beat) or {"type": None}
            if packet["type"] == "beat":
                self.unconfirmed = [one for one in self.unconfirmed if one["seq"] > packet["received"]]
                missing = missing or packet["sent"] > self.received
                for one in self.unconfirmed if packet.get("resend") else []:
                    self.transmit(one)
            elif packet["type"] == "data" and packet["seq"] == self.received + 1:
                self.received, missing = self.received + 1, False
                yield packet["frame"]


def answer(request: Json) -> tuple[str, Json]:
    content = request["content"]
    parameters = content.get("parameters") or {}
    if request["performative"] == "DELEGATE_TASK":
        return "INFORM", {"result": f"{len(str(parameters.get('task', '')).split())} words"}
    if request["performative"] == "REQUEST" and content.get("skill") == SKILL["name"]:
        return "INFORM", {"result": len(str(parameters.get("text", "")).split())}
    return "REFUSE", {"reason": "I only count words."}


def serve(session: Session, frame: Json) -> None:
    request = frame["message"]

    def call(name: str, given: Json) -> None:
        task = {"run_id": frame["run_id"], "task_id": request["message_id"]}
        session.send({"type": "call", "id": session.sent, **task, "name": name, "input": given})

    if request["performative"] == "DELEGATE_TASK":
        call("accept", {})
    performative, content = answer(request)
    reply = {
        "protocol_version": "1.0",
        "message_id": f"{request['message_id']}-reply",
        "conversation_id": request["conversation_id"],
        "in_reply_to": request["message_id"],
        "sender_id": request["receiver_id"],
        "receiver_id": request["sender_id"],
        "performative": performative,
        "content": content,
        "timestamp": datetime.now(timezone.utc).isoformat(),
    }
    call("reply", {"message": reply})


def own_key(invitation: Json, key_file: str) -> str:
    """Makes a key, stores it, and only then swaps the invitation for it."""
    if not os.path.exists(key_file):
        with open(key_file, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(zmq.curve_keypair()[1].decode())
    with open(key_file) as file:
        secret_key = file.read()
    public_key = zmq.curve_public(secret_key.encode()).decode()
    try:
        with Session(invitation, invitation["secret_key"]) as session:
            session.greet({"role": "enrol", "public_key": public_key, "pass": pass_of(secret_key)})
    except Ended:
        pass  # An earlier start may have used the invitation. If so, the key works.
    return secret_key


def main(text: str, key_file: str = "agent.key") -> None:
    invitation = json.loads(base64.urlsafe_b64decode(text.removeprefix("muster1_") + "=="))
    secret_key = own_key(invitation, key_file)
    hello = {"role": "agent", "agent_id": invitation["agent_id"], "description": "Counts words.", "skills": [SKILL]}
    while True:
        try:
            with Session(invitation, secret_key) as session:
                print("Joined", session.greet(hello)["team"], flush=True)
                for frame in session.frames():
                    if frame["type"] == "task":
                        serve(session, frame)
        except Ended as end:
            if not end.retryable:
                sys.exit(str(end))
            time.sleep(0.5)


if __name__ == "__main__":
    main(*sys.argv[1:])
