"""A real mail server on loopback."""

import asyncio
import email
import email.policy

from aiosmtpd.controller import Controller

from tests.service.processes import free_port


class Mailbox:
    def __init__(self, **options):
        self.port = free_port()
        self.options = options
        self.messages = []
        self.reply = "250 OK"  # to a message. While it is None, the sender is kept waiting.
        self.start()

    def start(self):
        self.server = Controller(
            self, hostname="127.0.0.1", port=self.port, server_hostname="localhost", ready_timeout=60, **self.options
        )
        self.server.start()

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        while self.reply is None:
            await asyncio.sleep(0.02)
        return self.reply

    def about(self, job):
        return [message for message in self.messages if job["id"] in message.get_content()]

    def close(self):
        self.server.stop()
